package modelapi

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"slices"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Reply collects a message from the pieces of a stream.
type Reply struct {
	// Stream, unless nil, is told of each piece of text and thinking.
	Stream func(plugin.Delta)
	Usage  plugin.Usage
	// Done says that the server has ended the message, and CutOff that the reply limit did.
	Done, CutOff bool
	// Withheld is the server's reason for a reply that it filtered.
	Withheld string

	drafts []*Draft
}

// partCost is what a part counts for beside its text, so that a reply cannot be endless in empty parts or tool calls either.
const partCost = 4 << 10

func (r *Reply) written() (size int) {
	for _, draft := range r.drafts {
		size += partCost + len(draft.Body) + len(draft.Name) + len(draft.Signature)
	}
	return size
}

// Draft is a part that is being written.
type Draft struct {
	plugin.Part
	// Body becomes the part's text, or a call's arguments.
	Body []byte
}

// Finished implements a half of [Decoder].
func (r *Reply) Finished() bool { return r.Done }

// Open starts a part.
func (r *Reply) Open(part plugin.Part) *Draft {
	draft := &Draft{Part: part}
	r.drafts = append(r.drafts, draft)
	return draft
}

// Current returns the last part if it has this type, and otherwise starts one.
func (r *Reply) Current(kind plugin.PartType) *Draft {
	if last := len(r.drafts) - 1; last >= 0 && r.drafts[last].Type == kind {
		return r.drafts[last]
	}
	return r.Open(plugin.Part{Type: kind})
}

// Write adds a piece to a part.
func (r *Reply) Write(draft *Draft, piece string) {
	draft.Body = append(draft.Body, piece...)
	switch {
	case piece == "" || r.Stream == nil:
	case draft.Type == plugin.PartText:
		r.Stream(plugin.Delta{Text: piece})
	case draft.Type == plugin.PartThinking:
		r.Stream(plugin.Delta{Thinking: piece})
	}
}

// Add continues the text or the thinking.
func (r *Reply) Add(kind plugin.PartType, piece string) {
	if piece != "" {
		r.Write(r.Current(kind), piece)
	}
}

// Message returns the finished message. One that was withheld entirely is an error.
func (r *Reply) Message(model plugin.Model) (plugin.Message, error) {
	message := plugin.Message{Role: plugin.RoleAssistant, Provider: model.Provider, Model: model.ID, Usage: r.Usage, StopReason: plugin.StopEnd}
	var ids []string
	for _, draft := range r.drafts {
		part := draft.Part
		if part.Type == plugin.PartToolCall {
			if part.Name == "" || r.Withheld != "" {
				continue
			}
			if part.ID == "" || slices.Contains(ids, part.ID) {
				part.ID = rand.Text()[:shortIDLength]
			}
			ids = append(ids, part.ID)
			part.Arguments, message.StopReason = arguments(draft.Body), plugin.StopToolUse
		} else if part.Text = string(draft.Body); part.Text == "" && (part.Type == plugin.PartText || part.Signature == "") {
			continue
		}
		message.Content = append(message.Content, part)
	}
	if r.CutOff {
		message.StopReason = plugin.StopLength
	}
	if r.Withheld != "" && message.Text() == "" {
		return plugin.Message{}, Failf(model, plugin.FailureRequest, "withheld its answer (%s)", quote(model, r.Withheld))
	}
	return message, nil
}

func arguments(written []byte) json.RawMessage {
	written = bytes.TrimSpace(written)
	if len(written) == 0 || string(written) == "null" {
		return json.RawMessage(`{}`)
	}
	// Some servers encode the object twice.
	var inner string
	if written[0] == '"' && json.Unmarshal(written, &inner) == nil {
		written = []byte(inner)
	}
	if json.Valid(written) {
		return written
	}
	quoted, _ := json.Marshal(string(written))
	return quoted
}

// Embed asks for vectors in batches that every server takes, and checks that each text got one.
func Embed(model plugin.Model, texts []string, batch func(texts []string) ([][]float32, error)) ([][]float32, error) {
	const batchSize = 64
	vectors := make([][]float32, 0, len(texts))
	for some := range slices.Chunk(texts, batchSize) {
		some = slices.Clone(some)
		for i, text := range some {
			if text == "" {
				some[i] = " " // an empty text would fail the whole batch
			}
		}
		got, err := batch(some)
		if err != nil {
			return nil, err
		}
		if len(got) != len(some) {
			return nil, Failf(model, plugin.FailureServer, "returned %d embeddings for %d texts", len(got), len(some))
		}
		vectors = append(vectors, got...)
	}
	if slices.ContainsFunc(vectors, func(vector []float32) bool { return len(vector) == 0 || len(vector) != len(vectors[0]) }) {
		return nil, Failf(model, plugin.FailureServer, "returned embeddings that are empty or differ in size")
	}
	return vectors, nil
}
