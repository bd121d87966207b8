package modelapi

import (
	"bytes"
	"encoding/json"
	"io"
)

// Object is a JSON object whose keys depend on the config.
type Object map[string]any

// Fixed returns a [Call.Body] for an object that is small enough to keep.
func Fixed(body Object) func() Object { return func() Object { return body } }

// upload is a request's body. It lets go of its bytes once they are read, since the request lives as long as its answer.
type upload struct{ unsent []byte }

func encode(body Object) (*upload, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(body)
	return &upload{text.Bytes()}, err
}

func (u *upload) Read(buffer []byte) (int, error) {
	n := copy(buffer, u.unsent)
	if u.unsent = u.unsent[n:]; len(u.unsent) > 0 {
		return n, nil
	}
	u.unsent = nil
	return n, io.EOF
}

// Close does nothing, since it may come during a Read.
func (u *upload) Close() error { return nil }
