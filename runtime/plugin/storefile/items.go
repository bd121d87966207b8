package storefile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// The letters that start items.
const (
	kindLastID  = 'i'
	kindEvent   = 'e'
	kindSession = 's'
	kindEntry   = 't'
	kindRecord  = 'r'
	kindEnd     = '.'
)

type encoder []byte

func (e encoder) number(n int64) encoder { return binary.AppendVarint(e, n) }
func (e encoder) text(s string) encoder  { return append(e.number(int64(len(s))), s...) }
func (e encoder) bytes(b []byte) encoder { return append(e.number(int64(len(b))), b...) }
func (e encoder) time(t time.Time) encoder {
	if t.IsZero() {
		return e.number(0)
	}
	return e.number(t.UnixMilli())
}

func appendItem(to []byte, item plugin.StoreItem) []byte {
	start := func(kind byte) encoder { return append(to, kind) }
	switch {
	case item.Event != nil:
		e := item.Event
		return start(kindEvent).number(e.ID).text(e.Queue).text(e.Lane).text(e.Key).bytes(e.Payload).
			text(string(e.State)).number(int64(e.Attempts)).time(e.Due).bytes(e.Result).time(e.Created)
	case item.Session != nil:
		s := item.Session
		return start(kindSession).text(s.Key).text(s.ID).text(s.AgentID).time(s.Updated).bytes(s.Data)
	case item.Entry != nil:
		return start(kindEntry).text(item.Entry.SessionID).number(item.Entry.Seq).bytes(item.Entry.Data)
	case item.Record != nil:
		r := item.Record
		return start(kindRecord).text(r.Space).text(r.Key).bytes(r.Value).number(r.Version)
	}
	return start(kindLastID).number(item.LastEventID)
}

// decoder reads zeros after its first error.
type decoder struct {
	in  *bufio.Reader
	err error
}

// item reports false at the end mark, or after an error.
func (d *decoder) item() (item plugin.StoreItem, more bool) {
	switch string(d.next(1)) {
	case string(kindLastID):
		item.LastEventID = d.number()
	case string(kindEvent):
		item.Event = &plugin.Event{
			ID: d.number(), Queue: d.text(), Lane: d.text(), Key: d.text(), Payload: d.bytes(),
			State: plugin.EventState(d.text()), Attempts: int(d.number()), Due: d.time(), Result: d.bytes(), Created: d.time(),
		}
	case string(kindSession):
		item.Session = &plugin.Session{Key: d.text(), ID: d.text(), AgentID: d.text(), Updated: d.time(), Data: d.bytes()}
	case string(kindEntry):
		item.Entry = &plugin.Entry{SessionID: d.text(), Seq: d.number(), Data: d.bytes()}
	case string(kindRecord):
		item.Record = &plugin.Record{Space: d.text(), Key: d.text(), Value: d.bytes(), Version: d.number()}
	case string(kindEnd), "":
		return item, false
	default:
		d.err = errors.New("an item is of no known kind")
	}
	return item, d.err == nil
}

func (d *decoder) number() (n int64) {
	if d.err == nil {
		n, d.err = binary.ReadVarint(d.in)
	}
	return n
}

// next takes memory as the bytes arrive, so that a damaged length costs nothing.
func (d *decoder) next(length int64) (data []byte) {
	if d.err != nil || length == 0 {
		return nil
	}
	if length < 0 || length > math.MaxInt32 {
		d.err = errors.New("a length is impossible")
		return nil
	}
	if data, d.err = io.ReadAll(io.LimitReader(d.in, length)); d.err == nil && int64(len(data)) < length {
		d.err = io.ErrUnexpectedEOF
	}
	return data
}

func (d *decoder) bytes() []byte { return d.next(d.number()) }
func (d *decoder) text() string  { return string(d.bytes()) }

func (d *decoder) time() time.Time {
	if millis := d.number(); millis != 0 {
		return time.UnixMilli(millis)
	}
	return time.Time{}
}
