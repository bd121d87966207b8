package compression

import (
	"bytes"
	"compress/gzip"
	"testing"
	"testing/synctest"
)

// The bubble also fails the test if closing leaves the decoder's goroutine behind.
func TestASmallInputGivesItsOutputInBoundedPieces(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(make([]byte, 8*outputLimit)); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		d := newDecoder(settings{Format: "gzip", Decode: true})
		defer d.Close()
		out, err := d.feed(piece{Data: packed.Bytes(), Last: true})
		if err != nil || !out.More || len(out.Data) < outputLimit || len(out.Data) >= 2*outputLimit {
			t.Errorf("got %d bytes, more %v, error %v", len(out.Data), out.More, err)
		}
	})
}
