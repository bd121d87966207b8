package openai

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/plugins/internal/modelapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// inItem starts a signature that holds what a part cannot of its output item.
const inItem = "item:"

// item is an element of a request's input.
type item struct {
	Type   string `json:"type"`
	ID     string `json:"id,omitempty"`
	Status string `json:"status,omitempty"`

	Role  string `json:"role,omitempty"`
	Phase string `json:"phase,omitempty"`
	// Content and Output are a string or a list of itemPart.
	Content any `json:"content,omitempty"`
	Output  any `json:"output,omitempty"`

	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`

	Summary          []itemPart `json:"summary,omitzero"`
	EncryptedContent string     `json:"encrypted_content,omitempty"`
}

type itemPart struct {
	Type        string          `json:"type"`
	Text        string          `json:"text,omitempty"`
	Refusal     string          `json:"refusal,omitempty"`
	ImageURL    string          `json:"image_url,omitempty"`
	Detail      string          `json:"detail,omitempty"`
	Annotations json.RawMessage `json:"annotations,omitempty"`
}

type responseTool struct {
	Type string `json:"type"`
	plugin.ToolSpec
	// Strict would make every optional argument required.
	Strict bool `json:"strict"`
}

func (c client) respond(ctx context.Context, request plugin.ModelRequest, stream func(plugin.Delta)) (plugin.Message, error) {
	d := dialectOf(request)
	send := func(withThinking bool) (plugin.Message, error) {
		decoder := &responseDecoder{Reply: modelapi.Reply{Stream: stream}, drafts: map[int]*modelapi.Draft{}}
		call := modelapi.Call{Client: c.http, Model: d.model, Path: "/responses", Body: func() modelapi.Object {
			history := modelapi.History(request, modelapi.PlainID)
			if !withThinking {
				modelapi.DropThinking(history)
			}
			return d.responseBody(request, history)
		}}
		if err := call.Stream(ctx, decoder); err != nil {
			return plugin.Message{}, err
		}
		return decoder.Message(d.model)
	}
	message, err := send(true)
	// Thinking is encrypted for one account, so a new key would otherwise end the conversation.
	if modelapi.Mentions(err, "encrypted content", "encrypted_content") {
		return send(false)
	}
	if lacksResponses(d.model, err) {
		return c.chat(ctx, request, stream)
	}
	return message, err
}

// lacksResponses recognises the openai preset pointed at a server that has only Chat Completions.
func lacksResponses(model plugin.Model, err error) bool {
	failure, ok := errors.AsType[*plugin.ModelError](err)
	return ok && model.Provider == string(openAI) && !strings.HasPrefix(model.BaseURL, "https://api.openai.com/") &&
		(failure.Status == http.StatusNotFound || failure.Status == http.StatusMethodNotAllowed)
}

// responseBody asks the server to store nothing, so thinking travels in the transcript, encrypted.
func (d dialect) responseBody(request plugin.ModelRequest, history []plugin.Message) modelapi.Object {
	const leastOutput = 16
	body := modelapi.Object{
		"model": d.model.ID, "input": inputItems(request.System, history), "stream": true, "store": false,
		"max_output_tokens": max(d.params.MaxTokens(d.model), leastOutput),
	}
	if modelapi.OffersTools(request) {
		tools := make([]responseTool, len(request.Tools))
		for i, tool := range request.Tools {
			tool.Parameters = modelapi.Schema(tool)
			tools[i] = responseTool{Type: "function", ToolSpec: tool}
		}
		body["tools"] = tools
		d.params.Copy(body, "parallel_tool_calls")
	}
	if d.reasons() {
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	if effort := d.effort(); effort != "" {
		body["reasoning"] = modelapi.Object{"effort": effort}
	}
	if verbosity := d.params.Get("text_verbosity"); verbosity != nil {
		body["text"] = modelapi.Object{"verbosity": verbosity}
	}
	d.addSampling(body)
	d.addCacheKey(body, request.SessionID)
	d.params.Copy(body, "service_tier")
	return d.params.Override(body)
}

func inputItems(system string, history []plugin.Message) []item {
	items := make([]item, 0, len(history)+1)
	if system != "" {
		items = append(items, item{Type: "message", Role: "system", Content: system})
	}
	for _, message := range history {
		switch message.Role {
		case plugin.RoleAssistant:
			items = append(items, assistantItems(message)...)
		case plugin.RoleToolResult:
			items = append(items, item{Type: "function_call_output", CallID: message.ToolCallID, Output: inputContent(message)})
		default:
			items = append(items, item{Type: "message", Role: "user", Content: inputContent(message)})
		}
	}
	return items
}

func inputContent(message plugin.Message) any {
	if len(modelapi.Images(message)) == 0 {
		return message.Text()
	}
	parts := make([]itemPart, len(message.Content))
	for i, part := range message.Content {
		if parts[i] = (itemPart{Type: "input_text", Text: part.Text}); part.Type == plugin.PartImage {
			parts[i] = itemPart{Type: "input_image", ImageURL: dataURL(part), Detail: "auto"}
		}
	}
	return parts
}

// assistantItems keeps item IDs only after their thinking: the server refuses either one without the other.
func assistantItems(message plugin.Message) []item {
	var items []item
	for _, part := range message.Content {
		var next item
		_ = json.Unmarshal(signedJSON(part, inItem), &next) // an unsigned part starts from nothing
		if part.Type != plugin.PartThinking && !slices.ContainsFunc(items, isReasoning) {
			next.ID = ""
		}
		switch {
		case part.Type == plugin.PartToolCall:
			next.Type, next.CallID, next.Name, next.Arguments = "function_call", part.ID, part.Name, string(part.Arguments)
		case part.Type == plugin.PartText && next.ID == "":
			next.Type, next.Role, next.Content = "message", "assistant", part.Text
		case part.Type == plugin.PartText:
			next.Type, next.Role, next.Status = "message", "assistant", "completed"
			next.Content = []itemPart{{Type: "output_text", Text: part.Text, Annotations: json.RawMessage(`[]`)}}
		case next.EncryptedContent == "":
			continue
		case next.Summary == nil:
			next.Summary = []itemPart{}
		}
		items = append(items, next)
	}
	for len(items) > 0 && isReasoning(items[len(items)-1]) {
		items = items[:len(items)-1]
	}
	return items
}

func isReasoning(i item) bool { return i.Type == "reasoning" }
