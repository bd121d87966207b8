// Package anthropic speaks Anthropic's Messages protocol.
package anthropic

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/openclaw-go/openclaw/plugins/internal/modelapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Register offers the protocol.
func Register(api *plugin.API) error {
	api.Provider(plugin.Provider{ID: "anthropic-messages", Complete: client{http: api.HTTP}.complete})
	return nil
}

type client struct{ http *http.Client }

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"input_schema"`
}

func (c client) complete(ctx context.Context, request plugin.ModelRequest, stream func(plugin.Delta)) (plugin.Message, error) {
	send := func(withThinking bool) (plugin.Message, error) {
		decoder := &decoder{Reply: modelapi.Reply{Stream: stream}, blocks: map[int]*modelapi.Draft{}}
		if err := c.call(request, withThinking).Stream(ctx, decoder); err != nil {
			return plugin.Message{}, err
		}
		return decoder.Message(request.Model)
	}
	message, err := send(true)
	// A signature can go stale, as after a compaction, and would then fail every turn.
	if failure, ok := errors.AsType[*plugin.ModelError](err); ok && failure.Status == http.StatusBadRequest && modelapi.Mentions(err, "thinking", "signature") {
		return send(false)
	}
	return message, err
}

func (c client) call(request plugin.ModelRequest, withThinking bool) modelapi.Call {
	call := modelapi.Call{
		Client: c.http, Model: request.Model, Version: "/v1", Path: "/messages", KeyHeader: "X-Api-Key",
		Headers: map[string]string{"Anthropic-Version": "2023-06-01"},
		Body:    func() modelapi.Object { return requestBody(request, withThinking) },
	}
	if bindsThinking(request.Model, modelapi.ParamsOf(request.Model).Thinking(request)) {
		call.Headers["Anthropic-Beta"] = "thinking-binding-controls-2026-08-01"
	}
	return call
}

func requestBody(request plugin.ModelRequest, withThinking bool) modelapi.Object {
	model, params := request.Model, modelapi.ParamsOf(request.Model)
	history, cache := modelapi.History(request, modelapi.PlainID), cacheControl(params)
	if !withThinking {
		modelapi.DropThinking(history)
	}
	budgetAllowed := withThinking && turnAllowsBudget(history)
	body := modelapi.Object{"model": model.ID, "max_tokens": params.MaxTokens(model), "stream": true, "messages": messages(history, cache)}
	if request.System != "" {
		body["system"] = []block{{Type: "text", Text: request.System, CacheControl: cache}}
	}
	if modelapi.OffersTools(request) {
		tools := make([]tool, len(request.Tools))
		for i, spec := range request.Tools {
			tools[i] = tool{Name: spec.Name, Description: spec.Description, InputSchema: modelapi.Schema(spec)}
		}
		body["tools"] = tools
	}
	if thinks := addThinking(body, model, params.Thinking(request), params.MaxTokens(model), budgetAllowed); !thinks && generation(model) < 407 {
		params.Copy(body, "temperature", "top_p", "top_k")
	}
	params.CopyStop(body, "stop_sequences")
	params.Copy(body, "service_tier")
	return params.Override(body)
}

// cacheControl returns the mark that ends a cached prefix, or nil when caching is off.
func cacheControl(params modelapi.Params) json.RawMessage {
	switch retention := params.Text("cacheRetention"); {
	case retention == "none":
		return nil
	case retention == "long", retention == "" && params.Text("cacheControlTtl") == "1h":
		return json.RawMessage(`{"type":"ephemeral","ttl":"1h"}`)
	}
	return json.RawMessage(`{"type":"ephemeral"}`)
}
