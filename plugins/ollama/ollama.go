// Package ollama speaks Ollama's own chat and embedding protocols. Unlike its
// OpenAI-compatible ones, they can set the size of the context.
package ollama

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/plugins/internal/modelapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Register offers the protocol.
func Register(api *plugin.API) error {
	c := client{http: api.HTTP}
	api.Provider(plugin.Provider{ID: "ollama", Complete: c.complete, Embed: c.embed})
	return nil
}

type client struct{ http *http.Client }

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Thinking   string     `json:"thinking,omitempty"`
	Images     [][]byte   `json:"images,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolName   string     `json:"tool_name,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

// call accepts the address of the OpenAI-compatible API too, which many configs hold.
func (c client) call(model plugin.Model, path string, body func() modelapi.Object) modelapi.Call {
	model.BaseURL = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(model.BaseURL, "/"), "/v1"), "/api")
	return modelapi.Call{Client: c.http, Model: model, Path: path, Body: body}
}

func (c client) complete(ctx context.Context, request plugin.ModelRequest, stream func(plugin.Delta)) (plugin.Message, error) {
	decoder := &decoder{Reply: modelapi.Reply{Stream: stream}}
	call := c.call(request.Model, "/api/chat", func() modelapi.Object { return requestBody(request) })
	if err := call.Stream(ctx, decoder); err != nil {
		return plugin.Message{}, err
	}
	return decoder.Message(request.Model)
}

func requestBody(request plugin.ModelRequest) modelapi.Object {
	model, params := request.Model, modelapi.ParamsOf(request.Model)
	options := modelapi.Object{"num_ctx": model.ContextWindow, "num_predict": params.MaxTokens(model)}
	if size, err := strconv.Atoi(params.Text("num_ctx")); err == nil && size > 0 {
		options["num_ctx"] = size
	}
	params.Copy(options, "num_predict", "temperature", "top_p", "top_k", "min_p", "typical_p", "seed", "repeat_penalty", "repeat_last_n",
		"presence_penalty", "frequency_penalty", "num_keep", "num_batch", "num_gpu", "main_gpu", "num_thread", "use_mmap")
	params.CopyStop(options, "stop")
	// Left to itself, the server drops the start of a long conversation without a word.
	body := modelapi.Object{"model": model.ID, "messages": messages(request), "stream": true, "options": options, "truncate": false, "shift": false}
	if modelapi.OffersTools(request) {
		body["tools"] = modelapi.FunctionTools(request.Tools)
	}
	addThinking(body, request, params)
	params.Copy(body, "keep_alive", "format", "truncate", "shift")
	return params.Override(body)
}

// addThinking turns thinking on only for a model that is known to have it: others refuse the request.
func addThinking(body modelapi.Object, request plugin.ModelRequest, params modelapi.Params) {
	switch level := params.Thinking(request); {
	case level == "" && params.Get("think") != nil:
		params.Copy(body, "think")
	case level == "off", level == "" && params.Text("thinking") == "false":
		body["think"] = false
	case modelapi.Effort(level) != "" && strings.Contains(request.Model.ID, "gpt-oss"):
		body["think"] = modelapi.Effort(level)
	case level != "" && request.Model.Reasoning:
		body["think"] = true
	}
}

func messages(request plugin.ModelRequest) []message {
	history := modelapi.History(request, modelapi.PlainID)
	modelapi.DropThinking(history[:modelapi.TurnStart(history)])
	var out []message
	if request.System != "" {
		out = append(out, message{Role: "system", Content: request.System})
	}
	for _, entry := range modelapi.LiftImages(history) {
		next := message{Role: string(entry.Role), Content: entry.Text(), ToolName: entry.ToolName, ToolCallID: entry.ToolCallID}
		if entry.Role == plugin.RoleToolResult {
			next.Role = "tool"
		}
		for _, part := range entry.Content {
			switch part.Type {
			case plugin.PartThinking:
				next.Thinking += part.Text
			case plugin.PartImage:
				next.Images = append(next.Images, part.Data)
			case plugin.PartToolCall:
				call := toolCall{ID: part.ID}
				call.Function.Name, call.Function.Arguments = part.Name, part.Arguments
				next.ToolCalls = append(next.ToolCalls, call)
			}
		}
		out = append(out, next)
	}
	return out
}

type decoder struct{ modelapi.Reply }

func (d *decoder) Event(data []byte) error {
	var chunk struct {
		Error      modelapi.Fault
		Message    message
		Done       bool
		DoneReason string `json:"done_reason"`
		Input      int    `json:"prompt_eval_count"`
		Output     int    `json:"eval_count"`
	}
	if err := json.Unmarshal(data, &chunk); err != nil {
		return err
	}
	if chunk.Error {
		return modelapi.Refusal(data)
	}
	d.Add(plugin.PartThinking, chunk.Message.Thinking)
	d.Add(plugin.PartText, chunk.Message.Content)
	for _, call := range chunk.Message.ToolCalls {
		d.Open(plugin.Part{Type: plugin.PartToolCall, ID: call.ID, Name: call.Function.Name}).Body = call.Function.Arguments
	}
	if chunk.Done {
		d.Done, d.CutOff, d.Usage = true, chunk.DoneReason == "length", plugin.Usage{Input: chunk.Input, Output: chunk.Output}
	}
	return nil
}

func (c client) embed(ctx context.Context, model plugin.Model, texts []string) ([][]float32, error) {
	return modelapi.Embed(model, texts, func(batch []string) ([][]float32, error) {
		body := modelapi.Object{"model": model.ID, "input": batch}
		modelapi.ParamsOf(model).Copy(body, "dimensions", "keep_alive")
		answer, err := modelapi.Fetch[struct{ Embeddings [][]float32 }](ctx, c.call(model, "/api/embed", modelapi.Fixed(body)))
		return answer.Embeddings, err
	})
}
