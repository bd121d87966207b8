package openai

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/plugins/internal/modelapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// A part's signature starts with the field in which the server wants it back.
const (
	inReasoning        = "reasoning:"
	inReasoningContent = "reasoning_content:"
	inReasoningDetails = "reasoning_details:"
	inExtraContent     = "extra_content:"
)

type chatMessage struct {
	Role string `json:"role"`
	// Content is a string, or a list of chatPart when there are images.
	Content          any             `json:"content"`
	ToolCalls        []chatCall      `json:"tool_calls,omitempty"`
	ToolCallID       string          `json:"tool_call_id,omitempty"`
	Reasoning        string          `json:"reasoning,omitempty"`
	ReasoningContent string          `json:"reasoning_content,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
}

type chatPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

func (c client) chat(ctx context.Context, request plugin.ModelRequest, stream func(plugin.Delta)) (plugin.Message, error) {
	d := dialectOf(request)
	send := func(alternating bool) (plugin.Message, error) {
		decoder := &chatDecoder{Reply: modelapi.Reply{Stream: stream}}
		body := func() modelapi.Object {
			return d.chatBody(request, d.chatMessages(request.System, d.chatHistory(request), alternating))
		}
		call := modelapi.Call{Client: c.http, Model: d.model, Path: "/chat/completions", Body: body}
		if err := call.Stream(ctx, decoder); err != nil {
			return plugin.Message{}, err
		}
		decoder.finish()
		return decoder.Message(d.model)
	}
	message, err := send(d.maker == mistral)
	// Only the refusal shows that a local model's template is this strict.
	if d.maker != mistral && modelapi.Mentions(err, "must alternate", "should alternate", "after role 'tool'") {
		return send(true)
	}
	return message, err
}

func (d dialect) chatHistory(request plugin.ModelRequest) []plugin.Message {
	validID := modelapi.PlainID
	if d.maker == mistral || strings.Contains(strings.ToLower(d.model.ID), "stral") {
		validID = modelapi.ShortID
	}
	history := modelapi.History(request, validID)
	if !d.demandsThinking() {
		modelapi.DropThinking(history[:modelapi.TurnStart(history)])
	}
	return history
}

func (d dialect) chatBody(request plugin.ModelRequest, messages []chatMessage) modelapi.Object {
	body := modelapi.Object{"model": d.model.ID, "messages": messages, "stream": true, d.compat.MaxTokensField: d.params.MaxTokens(d.model)}
	if d.compat.SupportsUsageInStreaming {
		body["stream_options"] = json.RawMessage(`{"include_usage":true}`)
	}
	if modelapi.OffersTools(request) {
		body["tools"], body["tool_choice"] = modelapi.FunctionTools(request.Tools), "auto"
		d.params.Copy(body, "parallel_tool_calls")
	}
	d.addThinking(body)
	d.addSampling(body)
	d.addCacheKey(body, request.SessionID)
	d.params.CopyStop(body, "stop")
	d.params.Copy(body, "top_k", "min_p", "seed", "frequency_penalty", "presence_penalty", "repetition_penalty",
		"response_format", "reasoning_effort", "service_tier", "chat_template_kwargs", "provider")
	if d.maker == openRouter && strings.HasPrefix(d.model.ID, "anthropic/") && d.params.Text("cacheRetention") != "none" {
		body["cache_control"] = modelapi.Object{"type": "ephemeral"}
	}
	return d.params.Override(body)
}

func (d dialect) chatMessages(system string, history []plugin.Message, alternating bool) []chatMessage {
	if history = modelapi.LiftImages(history); alternating {
		history = alternate(history)
	}
	messages := make([]chatMessage, 0, len(history)+1)
	if system != "" {
		messages = append(messages, chatMessage{Role: "system", Content: system})
	}
	for _, message := range history {
		switch message.Role {
		case plugin.RoleAssistant:
			messages = append(messages, d.assistantMessage(message))
		case plugin.RoleToolResult:
			messages = append(messages, chatMessage{Role: "tool", Content: message.Text(), ToolCallID: message.ToolCallID})
		default:
			messages = append(messages, userMessage(message))
		}
	}
	return messages
}

// alternate joins neighbours of one role, and lets no user speak right after a tool.
func alternate(history []plugin.Message) []plugin.Message {
	var strict []plugin.Message
	for _, message := range history {
		last := len(strict) - 1
		switch {
		case last < 0 && message.Role == plugin.RoleAssistant:
			strict = append(strict, plugin.UserMessage("(start)"))
		case last < 0 || message.Role == plugin.RoleToolResult:
		case strict[last].Role == message.Role:
			strict[last].Content = slices.Concat(strict[last].Content, message.Content)
			continue
		case strict[last].Role == plugin.RoleToolResult && message.Role == plugin.RoleUser:
			strict = append(strict, plugin.Message{Role: plugin.RoleAssistant, Content: []plugin.Part{plugin.TextPart("I have the results.")}})
		}
		strict = append(strict, message)
	}
	return strict
}

func userMessage(message plugin.Message) chatMessage {
	if len(modelapi.Images(message)) == 0 {
		return chatMessage{Role: "user", Content: message.Text()}
	}
	parts := make([]chatPart, len(message.Content))
	for i, part := range message.Content {
		if parts[i] = (chatPart{Type: "text", Text: part.Text}); part.Type == plugin.PartImage {
			parts[i].Type, parts[i].ImageURL.URL = "image_url", dataURL(part)
		}
	}
	return chatMessage{Role: "user", Content: parts}
}

// demandsThinking reports whether the server wants reasoning_content on the messages of finished turns too.
func (d dialect) demandsThinking() bool {
	return (d.maker == deepSeek || d.maker == moonshot) && d.level != "off"
}

func (d dialect) assistantMessage(message plugin.Message) chatMessage {
	out := chatMessage{Role: "assistant", Content: message.Text()}
	for _, part := range message.Content {
		switch {
		case part.Type == plugin.PartToolCall:
			out.ToolCalls = append(out.ToolCalls, d.chatCall(part, len(out.ToolCalls) == 0))
		case part.Type != plugin.PartThinking:
		case part.Signature == inReasoningContent:
			out.ReasoningContent += part.Text
		case part.Signature == inReasoning:
			out.Reasoning += part.Text
		default:
			out.ReasoningDetails = signedJSON(part, inReasoningDetails)
		}
	}
	if d.demandsThinking() && out.ReasoningContent == "" && (d.maker == deepSeek || len(out.ToolCalls) > 0) {
		out.ReasoningContent = " "
	}
	if out.Content == "" {
		out.Content = nil
	}
	return out
}

func (d dialect) chatCall(part plugin.Part, first bool) chatCall {
	call := chatCall{ID: part.ID, Type: "function", ExtraContent: signedJSON(part, inExtraContent)}
	call.Function.Name, call.Function.Arguments = part.Name, string(part.Arguments)
	if d.maker == google && first && call.ExtraContent == nil {
		// Gemini refuses an unsigned call, and documents this value for the calls of other models.
		call.ExtraContent = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)
	}
	return call
}

// signedJSON returns the JSON that follows prefix in a part's signature, or nil.
func signedJSON(part plugin.Part, prefix string) json.RawMessage {
	if value, ok := strings.CutPrefix(part.Signature, prefix); ok && json.Valid([]byte(value)) {
		return json.RawMessage(value)
	}
	return nil
}
