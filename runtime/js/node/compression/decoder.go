package compression

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// outputLimit is how much one call returns at most, so that a small input cannot fill Go's memory.
const outputLimit = 256 << 10

// decoder turns Go's readers, which pull their input, into a stream that is fed. The reader runs on a goroutine of
// its own, and only while feed waits for it.
type decoder struct {
	settings
	pieces  chan piece
	outputs chan output
	closed  chan struct{}
	close   sync.Once
	// finished is closed after err is set.
	finished chan struct{}
	err      error

	// These belong to the goroutine.
	input, made []byte
	last        bool
}

func newDecoder(s settings) *decoder {
	d := &decoder{settings: s, pieces: make(chan piece), outputs: make(chan output), closed: make(chan struct{}), finished: make(chan struct{})}
	go func() {
		defer close(d.finished)
		defer func() {
			// The input is anybody's, and the engine contains a panic only on its own goroutines.
			if fault := recover(); fault != nil {
				d.err = d.explain(fmt.Errorf("%v", fault))
			}
		}()
		if d.err = d.receive(); d.err == nil {
			d.err = d.explain(d.decode(bufio.NewReader(d)))
		}
	}()
	return d
}

// Close ends the goroutine.
func (d *decoder) Close() error {
	d.close.Do(func() { close(d.closed) })
	return nil
}

func (d *decoder) feed(in piece) (output, error) {
	select {
	case d.pieces <- in:
	case <-d.finished:
		return output{Ended: true}, d.err
	}
	select {
	case out := <-d.outputs:
		return out, nil
	case <-d.finished:
		return output{Data: d.made, Ended: true}, d.err
	}
}

func (d *decoder) receive() error {
	select {
	case in := <-d.pieces:
		d.input, d.last = append(d.input, in.Data...), d.last || in.Last
		return nil
	case <-d.closed:
		return io.ErrClosedPipe
	}
}

// pause answers the waiting call with what has been made, and waits for the next.
func (d *decoder) pause(more bool) error {
	d.outputs <- output{Data: d.made, More: more}
	d.made = nil
	return d.receive()
}

// Read gives the decompressor its input.
func (d *decoder) Read(buffer []byte) (int, error) {
	for len(d.input) == 0 {
		if d.last {
			return 0, io.EOF
		}
		if err := d.pause(false); err != nil {
			return 0, err
		}
	}
	n := copy(buffer, d.input)
	d.input = d.input[n:]
	return n, nil
}

// Write takes the decompressor's output.
func (d *decoder) Write(data []byte) (int, error) {
	if d.made = append(d.made, data...); len(d.made) >= outputLimit {
		return len(data), d.pause(true)
	}
	return len(data), nil
}

func (d *decoder) decode(source *bufio.Reader) (err error) {
	var reader io.Reader
	switch {
	case d.Format == "gzip" || d.Format == "either" && startsGzip(source):
		return d.decodeMembers(source)
	case d.Format == "raw":
		reader = flate.NewReaderDict(source, d.Dictionary)
	case d.Format == "brotli":
		reader = brotli.NewReader(source)
	default:
		if reader, err = zlib.NewReaderDict(source, d.Dictionary); err != nil {
			return err
		}
	}
	_, err = io.Copy(d, reader)
	return err
}

func startsGzip(source *bufio.Reader) bool {
	magic, _ := source.Peek(2)
	return string(magic) == "\x1f\x8b"
}

// decodeMembers reads gzip files that follow each other, and like Node ignores zeros that pad the last.
func (d *decoder) decodeMembers(source *bufio.Reader) error {
	for {
		if magic, _ := source.Peek(2); len(magic) == 2 && !startsGzip(source) {
			return gzip.ErrHeader
		}
		member, err := gzip.NewReader(source)
		if err != nil {
			return err
		}
		member.Multistream(false)
		if _, err := io.Copy(d, member); err != nil {
			return err
		}
		if next, _ := source.Peek(1); len(next) == 0 || next[0] == 0 {
			return nil
		}
	}
}

// explain gives an error zlib's code and words.
func (d *decoder) explain(err error) error {
	fault := &engine.Error{Code: "Z_DATA_ERROR", Errno: -3, Message: "invalid compressed data"}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		if d.Lenient {
			return nil
		}
		fault.Code, fault.Errno, fault.Message = "Z_BUF_ERROR", -5, "unexpected end of file"
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, zlib.ErrHeader):
		fault.Message = "incorrect header check"
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, zlib.ErrChecksum):
		fault.Message = "incorrect data check"
	case errors.Is(err, zlib.ErrDictionary):
		fault.Code, fault.Errno, fault.Message = "Z_NEED_DICT", 2, "Missing dictionary"
	case d.Format == "brotli":
		fault.Message = "Decompression failed"
	}
	return fault
}
