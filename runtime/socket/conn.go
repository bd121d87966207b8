package socket

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

type requestFrame struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	rpc.Request
}

type responseFrame struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	rpc.Response
}

// frame is a message that waits for one client. An event's data is shared by all who get it, and lacks its number and closing brace.
type frame struct {
	data []byte
	seq  int
}

func eventHead(name string, payload json.RawMessage) []byte {
	return fmt.Appendf(nil, `{"type":"event","event":%q,"payload":%s,"seq":`, name, payload)
}

// conn is one client. What is sent to it waits in its own queue, so a slow reader holds up nobody.
type conn struct {
	address netip.Addr
	// local is true for a program on this machine, which a web page is not.
	local bool
	// ctx ends with the connection, and abandon ends it at once.
	ctx     context.Context
	abandon context.CancelFunc
	// login is set before the connection joins the hub.
	login login
	// calls counts the requests that have no final response yet.
	calls   atomic.Int32
	retired atomic.Bool
	wake    chan struct{}

	mu       sync.Mutex
	queue    []frame
	buffered int
	limit    int
	seq      int
	// farewell, once set, closes the connection after the queue.
	farewell *websocket.CloseError
}

func (c *conn) respond(id string, response rpc.Response) {
	c.send(rpc.Encode(responseFrame{"res", id, response}))
}

func (c *conn) send(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.push(frame{data: data})
	c.signal()
}

// addEvent leaves it to the caller to wake the writer.
func (c *conn) addEvent(head []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.retired.Load() {
		c.seq++
		c.push(frame{head, c.seq})
	}
}

func (c *conn) push(next frame) {
	switch {
	case c.farewell != nil:
	case c.buffered > 0 && c.buffered+len(next.data) > c.limit, len(c.queue) >= maxBufferedFrames:
		c.queue, c.farewell = nil, &websocket.CloseError{Code: websocket.StatusPolicyViolation, Reason: slowConsumer}
		// The writer is most likely stuck, and would never come to the farewell.
		time.AfterFunc(time.Second, c.abandon)
	default:
		c.queue, c.buffered = append(c.queue, next), c.buffered+len(next.data)
	}
}

func (c *conn) signal() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *conn) close(code websocket.StatusCode, reason string) {
	const longestReason = 123 // of a close frame, in bytes
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(reason) > longestReason {
		reason = "refused"
	}
	if c.farewell == nil {
		c.farewell = &websocket.CloseError{Code: code, Reason: reason}
	}
	c.signal()
}

// retire takes the connection's rights away at once. It may be the caller of the method that does so, and still gets that answer.
func (c *conn) retire() {
	c.retired.Store(true)
	go c.closeWhenAnswered(websocket.StatusPolicyViolation, "device access was withdrawn", time.Second)
}

func (c *conn) closeWhenAnswered(code websocket.StatusCode, reason string, patience time.Duration) {
	const pause = 5 * time.Millisecond
	for patience > 0 && c.calls.Load() > 0 && queue.Sleep(c.ctx, pause) {
		patience -= pause
	}
	c.close(code, reason)
}

// write sends the queue until the connection ends.
func (c *conn) write(ws *websocket.Conn, batch *batcher) {
	defer c.abandon()
	for {
		frames, farewell := c.next()
		switch {
		case len(frames) > 0:
			if c.writeFrames(ws, batch, frames) != nil {
				return
			}
		case farewell != nil:
			_ = ws.Close(farewell.Code, farewell.Reason) // the client may have gone
			return
		default:
			select {
			case <-c.wake:
			case <-c.ctx.Done():
				return
			}
		}
	}
}

// next takes about one batch of frames from the queue.
func (c *conn) next() (frames []frame, farewell *websocket.CloseError) {
	c.mu.Lock()
	defer c.mu.Unlock()
	count := 0
	for size := 0; count < len(c.queue) && size < batchBytes; count++ {
		size += len(c.queue[count].data)
	}
	if frames, c.queue = c.queue[:count:count], c.queue[count:]; len(c.queue) == 0 {
		c.queue = nil
	}
	return frames, c.farewell
}

func (c *conn) writeFrames(ws *websocket.Conn, batch *batcher, frames []frame) (err error) {
	// Abandoning closes the socket, which ends a stuck write at less cost than a context for each frame.
	defer time.AfterFunc(writeTimeout, func() {
		c.close(websocket.StatusPolicyViolation, slowConsumer)
		c.abandon()
	}).Stop()
	batch.hold()
	var size int
	var numbered []byte
	for i := 0; i < len(frames) && err == nil; i++ {
		data := frames[i].data
		if size += len(data); frames[i].seq > 0 {
			numbered = append(strconv.AppendInt(append(numbered[:0], data...), int64(frames[i].seq), 10), '}')
			data = numbered
		}
		err = ws.Write(context.Background(), websocket.MessageText, data)
	}
	clear(frames)
	err = cmp.Or(batch.flush(), err)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.buffered -= size
	return err
}

func (c *conn) wasSlow() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.farewell != nil && c.farewell.Reason == slowConsumer
}
