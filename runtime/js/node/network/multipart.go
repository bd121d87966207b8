package network

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"mime/multipart"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

type formBody struct {
	Type string `json:"type"`
	Data []byte `json:"data"`
}

type formPart struct {
	Name     string  `json:"name"`
	Filename *string `json:"filename"`
	Type     string  `json:"type"`
	Data     []byte  `json:"data"`
}

func parseMultipart(_ context.Context, _ *engine.Host, in formBody) ([]formPart, error) {
	malformed := &engine.Error{Name: "TypeError", Message: "Failed to parse body as FormData."}
	_, parameters, _ := mime.ParseMediaType(in.Type)
	reader := multipart.NewReader(bytes.NewReader(in.Data), parameters["boundary"])
	parts := []formPart{}
	for {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a body cut short.
			return parts, nil
		}
		if err != nil {
			return nil, malformed
		}
		found := formPart{Name: part.FormName(), Type: cmp.Or(part.Header.Get("Content-Type"), "text/plain")}
		if found.Data, err = io.ReadAll(part); err != nil {
			return nil, malformed
		}
		// Part.FileName would cut the folders off the name.
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		if name, ok := disposition["filename"]; ok {
			found.Filename = &name
		}
		parts = append(parts, found)
	}
}
