// Package compression is the Go side of Node's zlib module. A stream is a handle that is fed one piece at a time.
package compression

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"hash/crc32"
	"io"
	"sync"

	"github.com/andybalholm/brotli"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// Ops returns the operations of zlib.
func Ops() engine.Ops {
	return engine.Ops{"zlib.open": engine.Pure(open), "zlib.feed": engine.Pure(feed), "zlib.close": engine.Pure(release), "zlib.crc32": engine.Pure(checksum)}
}

type settings struct {
	// Format is "gzip", "zlib", "raw" or "brotli", or for a decoder "either" of the first two.
	Format     string
	Decode     bool
	Level      int
	Dictionary []byte
	// Lenient accepts an input that ends early.
	Lenient bool
}

type piece struct {
	Handle      int
	Data        []byte
	Flush, Last bool
}

type output struct {
	Data []byte `json:"data"`
	// More asks for an empty piece, to fetch the rest. Ended says that the compressed stream is over.
	More  bool `json:"more"`
	Ended bool `json:"ended"`
}

type stream interface {
	io.Closer
	feed(piece) (output, error)
}

func open(_ context.Context, host *engine.Host, in settings) (int, error) {
	if in.Decode {
		return host.Add(newDecoder(in)), nil
	}
	e := &encoder{}
	var err error
	switch in.Format {
	case "gzip":
		e.writer, err = gzip.NewWriterLevel(&e.made, in.Level)
	case "zlib":
		e.writer, err = zlib.NewWriterLevelDict(&e.made, in.Level, in.Dictionary)
	case "raw":
		e.writer, err = flate.NewWriterDict(&e.made, in.Level, in.Dictionary)
	default:
		e.writer = brotli.NewWriterLevel(&e.made, in.Level)
	}
	if err != nil {
		return 0, err
	}
	return host.Add(e), nil
}

func feed(_ context.Context, host *engine.Host, in piece) (output, error) {
	s, err := engine.Handle[stream](host, in.Handle)
	if err != nil {
		return output{}, err
	}
	return s.feed(in)
}

func release(_ context.Context, host *engine.Host, in piece) (engine.None, error) {
	return engine.None{}, host.Release(in.Handle)
}

type checksumRequest struct {
	Data  []byte
	Value uint32
}

func checksum(_ context.Context, _ *engine.Host, in checksumRequest) (uint32, error) {
	return crc32.Update(in.Value, crc32.IEEETable, in.Data), nil
}

type encoder struct {
	mutex  sync.Mutex
	made   bytes.Buffer
	writer interface {
		io.WriteCloser
		Flush() error
	}
}

func (e *encoder) feed(in piece) (output, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	_, err := e.writer.Write(in.Data)
	if err == nil && in.Last {
		err = e.writer.Close()
	} else if err == nil && in.Flush {
		err = e.writer.Flush()
	}
	return output{Data: bytes.Clone(e.made.Next(e.made.Len())), Ended: in.Last}, err
}

// Close has nothing to free: an encoder is only memory.
func (e *encoder) Close() error { return nil }
