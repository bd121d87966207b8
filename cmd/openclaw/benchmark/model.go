package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

const answer = "pong"

// model answers every chat completion at once, so that the times are the gateway's own.
type model struct {
	*httptest.Server
	calls atomic.Int64
}

func startModel() *model {
	m := &model{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil || r.URL.Path != "/v1/chat/completions" {
			http.NotFound(w, r)
			return
		}
		m.calls.Add(1)
		w.Header().Set("Content-Type", "text/event-stream")
		const chunk = `data: {"id":"1","object":"chat.completion.chunk","model":"quick","choices":[{"index":0,"delta":%s,"finish_reason":%s}]}` + "\n\n"
		fmt.Fprintf(w, chunk+chunk+"data: [DONE]\n\n", `{"role":"assistant","content":"`+answer+`"}`, "null", "{}", `"stop"`)
	}))
	return m
}
