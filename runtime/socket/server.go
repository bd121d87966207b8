// Package socket speaks OpenClaw's WebSocket protocol: it logs clients in, runs their calls and sends them events.
package socket

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/openclaw-go/openclaw/runtime/devices"
	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

// Protocol is the version that is spoken.
const Protocol = 4

const (
	firstMethod  = "connect"
	slowConsumer = "slow consumer"
)

const (
	maxConnectBytes  = 64 << 10
	maxBufferedBytes = 50 << 20
	// maxBufferedFrames has room for the events of 5,000 runs that begin and end at once.
	maxBufferedFrames = 32_768
	maxCalls          = 256
	maxSockets        = 4096
	// maxStrangers is how many connections one address may hold open without logging in.
	maxStrangers   = 32
	connectTimeout = 15 * time.Second
	tickInterval   = 30 * time.Second
	writeTimeout   = 2 * time.Minute
)

// Server takes WebSocket upgrades.
type Server struct {
	Hub     *Hub
	Guard   *httpapi.Guard
	Table   *rpc.Table
	Devices *devices.Registry
	Version string
	Started time.Time
	// Events names those that others publish.
	Events   []string
	Sessions SessionDefaults
	Log      *slog.Logger

	buffers sync.Pool
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	caller := httpapi.CallerOf(r)
	c := &conn{address: caller.Address, local: caller.Local && r.Header.Get("Origin") == "", limit: maxBufferedBytes, wake: make(chan struct{}, 1)}
	c.ctx, c.abandon = context.WithCancel(context.Background())
	defer c.abandon()
	if err := s.Hub.add(c); errors.Is(err, queue.ErrShutdown) {
		httpapi.WriteError(w, http.StatusServiceUnavailable, "unavailable", "The gateway is stopping.")
		return
	} else if err != nil {
		httpapi.TooMany(w, plugin.BusyPause, err.Error())
		return
	}
	defer s.leave(c)
	batch := &batcher{ResponseWriter: w, buffers: &s.buffers}
	// The origin is checked at connect, where a page can be told why it is refused.
	ws, err := websocket.Accept(batch, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	defer ws.CloseNow() //nolint:errcheck // it has mostly been closed already
	context.AfterFunc(c.ctx, batch.cut)
	go c.write(ws, batch)
	if !s.handshake(c, ws, r) {
		<-c.ctx.Done()
		return
	}
	ws.SetReadLimit(rpc.MaxRequestBytes)
	s.tick(c)
	for {
		_, data, err := ws.Read(c.ctx)
		if err != nil {
			return
		}
		s.dispatch(c, data)
	}
}

func (s *Server) leave(c *conn) {
	if c.wasSlow() {
		s.Log.Warn("a client was dropped, since it did not read its events", "from", c.address)
	}
	s.Hub.remove(c)
}

func (s *Server) handshake(c *conn, ws *websocket.Conn, r *http.Request) bool {
	nonce := rand.Text()
	c.send(fmt.Appendf(nil, `{"type":"event","event":"connect.challenge","payload":{"nonce":%q,"ts":%d}}`, nonce, time.Now().UnixMilli()))
	ws.SetReadLimit(maxConnectBytes)
	late := time.AfterFunc(connectTimeout, func() { c.close(websocket.StatusPolicyViolation, "handshake timeout") })
	_, data, err := ws.Read(c.ctx)
	if late.Stop(); err != nil {
		c.abandon()
		return false
	}
	frame, err := decodeRequest(data)
	var refusal *rpc.Error
	if err != nil || frame.Method != firstMethod {
		refusal = &rpc.Error{Code: rpc.CodeInvalid, Message: "invalid handshake: first request must be connect"}
	} else if c.login, refusal = s.connect(c.ctx, r, frame.Params, nonce); refusal == nil {
		s.greet(c, frame.ID)
		return true
	}
	s.Log.Info("a client was refused", "from", c.address, "cause", refusal.Message)
	c.respond(frame.ID, rpc.Response{Error: refusal})
	if refusal.Details.ExpectedProtocol != 0 {
		c.close(websocket.StatusProtocolError, refusal.Message)
	}
	c.close(websocket.StatusPolicyViolation, refusal.Message)
	return false
}

func decodeRequest(data []byte) (requestFrame, error) {
	frame, err := httpapi.Decode[requestFrame](data)
	if err == nil && (frame.Type != "req" || frame.ID == "" || frame.Method == "") {
		err = fmt.Errorf("it needs the type %q, an id and a method", "req")
	}
	frame.ID = cmp.Or(frame.ID, "invalid")
	return frame, err
}

// tick sends the event of that name until the connection ends, with no goroutine in between.
func (s *Server) tick(c *conn) {
	time.AfterFunc(tickInterval, func() {
		if c.ctx.Err() == nil {
			c.addEvent(eventHead("tick", fmt.Appendf(nil, `{"ts":%d}`, time.Now().UnixMilli())))
			c.signal()
			s.tick(c)
		}
	})
}

// dispatch runs a request beside the connection's others.
func (s *Server) dispatch(c *conn, data []byte) {
	frame, err := decodeRequest(data)
	refuse := func(code, message string) {
		c.respond(frame.ID, rpc.Response{Error: &rpc.Error{Code: code, Message: message}})
	}
	switch {
	case err != nil:
		refuse(rpc.CodeInvalid, "invalid request frame: "+err.Error())
	case c.retired.Load():
		refuse(rpc.CodeForbidden, "device access was withdrawn")
	case frame.Method == firstMethod:
		refuse(rpc.CodeInvalid, "connect is only valid as the first request")
	case c.calls.Load() >= maxCalls:
		c.respond(frame.ID, rpc.Response{Error: rpc.Busy(fmt.Sprintf("this connection has %d unanswered requests", maxCalls))})
	default:
		s.call(c, frame)
	}
}

func (s *Server) call(c *conn, frame requestFrame) {
	answered := make(chan struct{})
	release := sync.OnceFunc(func() { close(answered) })
	respond := func(response rpc.Response) {
		c.respond(frame.ID, response)
		release()
	}
	caller := rpc.Caller{Scopes: c.login.scopes, DeviceID: c.login.deviceID, Interim: func(payload json.RawMessage) {
		respond(rpc.Response{OK: true, Payload: payload})
	}}
	c.calls.Add(1)
	go func() {
		defer c.calls.Add(-1)
		respond(s.Table.Call(c.ctx, caller, frame.Request))
	}()
	// A message is stored before the next request is read, so messages keep their order and an abort finds its run.
	if frame.Method == "chat.send" || frame.Method == "agent" {
		<-answered
	}
}
