package gatewaytest

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Script answers one request to a model.
type Script func(ctx context.Context, request plugin.ModelRequest) (plugin.Message, error)

// Model is the provider "fake". Until it is given a script, it answers "re: " and the user's last words.
type Model struct {
	mu       sync.Mutex
	script   Script
	requests []plugin.ModelRequest
}

// Script sets how the model answers from now on.
func (m *Model) Script(script Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = script
}

// Requests returns every request so far.
func (m *Model) Requests() []plugin.ModelRequest {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Last returns the latest request, or a zero one.
func (m *Model) Last() (last plugin.ModelRequest) {
	if requests := m.Requests(); len(requests) > 0 {
		last = requests[len(requests)-1]
	}
	return last
}

func (m *Model) register(api *plugin.API) error {
	api.Provider(plugin.Provider{ID: "fake", Complete: m.complete})
	return nil
}

func (m *Model) complete(ctx context.Context, request plugin.ModelRequest, stream func(plugin.Delta)) (plugin.Message, error) {
	m.mu.Lock()
	m.requests = append(m.requests, request)
	script := m.script
	m.mu.Unlock()
	if script == nil {
		script = Echo
	}
	reply, err := script(context.WithValue(ctx, streamKey{}, stream), request)
	if reply.Model == streamed {
		return reply, err
	}
	for word := range strings.SplitAfterSeq(reply.Text(), " ") {
		stream(plugin.Delta{Text: word})
	}
	return reply, err
}

type streamKey struct{}

// streamed marks a reply whose text a script has passed on itself.
const streamed = "streamed"

// Write returns a script that streams pieces of text. It calls between after each but the last, and fails if that does.
func Write(between func(context.Context) error, pieces ...string) Script {
	return func(ctx context.Context, _ plugin.ModelRequest) (reply plugin.Message, err error) {
		stream, _ := ctx.Value(streamKey{}).(func(plugin.Delta))
		for i := 0; i < len(pieces) && err == nil; i++ {
			if stream(plugin.Delta{Text: pieces[i]}); i < len(pieces)-1 {
				err = between(ctx)
			}
		}
		reply = Say(strings.Join(pieces, ""))
		reply.Model = streamed
		return reply, err
	}
}

// Echo is the default script.
func Echo(_ context.Context, request plugin.ModelRequest) (plugin.Message, error) {
	return Say("re: " + LastText(request)), nil
}

// Always returns a script with one answer.
func Always(text string) Script {
	return func(context.Context, plugin.ModelRequest) (plugin.Message, error) { return Say(text), nil }
}

// CallThenEcho returns a script that calls a tool, and then answers with its result.
func CallThenEcho(name, arguments string) Script {
	return func(_ context.Context, request plugin.ModelRequest) (plugin.Message, error) {
		if AfterTool(request) {
			return Say(LastText(request)), nil
		}
		return CallTool(name, arguments), nil
	}
}

// Say returns a model's message of text.
func Say(text string) plugin.Message {
	return plugin.Message{Content: []plugin.Part{plugin.TextPart(text)}, StopReason: plugin.StopEnd, Usage: plugin.Usage{Input: 10, Output: 2}}
}

// CallTool returns a model's message that calls tools, given as name and JSON arguments in turn.
func CallTool(calls ...string) plugin.Message {
	message := plugin.Message{StopReason: plugin.StopToolUse}
	for call := range slices.Chunk(calls, 2) {
		message.Content = append(message.Content, plugin.Part{Type: plugin.PartToolCall, Name: call[0], Arguments: json.RawMessage(call[1])})
	}
	return message
}

// AfterTool reports whether a request ends with a tool's result.
func AfterTool(request plugin.ModelRequest) bool {
	return request.Messages[len(request.Messages)-1].Role == plugin.RoleToolResult
}

// LastText returns the text of a request's last message, without the time that a user's starts with.
func LastText(request plugin.ModelRequest) string {
	last := request.Messages[len(request.Messages)-1]
	if _, text, timed := strings.Cut(last.Text(), "] "); timed && last.Role == plugin.RoleUser && strings.HasPrefix(last.Text(), "[") {
		return text
	}
	return last.Text()
}

// Transcript returns the texts of a request's messages, a line each.
func Transcript(request plugin.ModelRequest) string {
	var lines []string
	for _, message := range request.Messages {
		lines = append(lines, message.Text())
	}
	return strings.Join(lines, "\n")
}

// ToolNames returns the names of the tools that a request offers, joined by spaces.
func ToolNames(request plugin.ModelRequest) string {
	var names []string
	for _, tool := range request.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}
