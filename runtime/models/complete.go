package models

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/schema"
)

const (
	retries = 2
	// longestWait is the most of a Retry-After that is waited out. Beyond it the next model is tried.
	longestWait = 30 * time.Second
)

// Call is one request, to be answered by the first model of a chain that works.
type Call struct {
	Agent *schema.Agent
	Chain []string
	// Request is asked for on each attempt, since the tools on offer depend on the model.
	Request func(Model) plugin.ModelRequest
	// Stream may be nil. After a failed attempt it gets the next one from its start.
	Stream func(plugin.Delta)
}

// Failure is the error of a call that no model answered.
type Failure struct {
	// Kind is that of the last model's error.
	Kind   plugin.Failure
	causes []string
}

func (f *Failure) Error() string {
	if len(f.causes) == 1 {
		return f.causes[0]
	}
	return "no model answered:\n" + strings.Join(f.causes, "\n")
}

// Complete returns the reply, and the chain from the model that gave it on. An
// overflow ends the chain at once, since compaction is the cure for it.
func (m *Models) Complete(ctx context.Context, call Call) (reply plugin.Message, rest []string, err error) {
	if len(call.Chain) == 0 {
		return reply, nil, errors.New("this agent has no model: set agents.defaults.model and build again")
	}
	if call.Stream == nil {
		call.Stream = func(plugin.Delta) {}
	}
	failure := &Failure{}
	for i, ref := range call.Chain {
		rest = call.Chain[i:]
		if reply, err = m.try(ctx, ref, call); err == nil {
			return reply, rest, nil
		}
		if ctx.Err() != nil {
			return reply, rest, context.Cause(ctx)
		}
		failure.Kind = kindOf(err)
		failure.causes = append(failure.causes, m.describe(ref, err))
		m.Log.Warn("a model failed", "model", ref, "kind", failure.Kind, "error", err)
		if failure.Kind == plugin.FailureOverflow {
			break
		}
		if len(rest) > 1 {
			provider, id, _ := strings.Cut(ref, "/")
			m.Meter.Record(plugin.Measurement{Activity: plugin.ActivityFailover, Provider: provider, Model: id, Name: rest[1], Reason: string(failure.Kind)})
		}
	}
	return reply, rest, failure
}

func (m *Models) try(ctx context.Context, ref string, call Call) (plugin.Message, error) {
	model, err := m.Resolve(ref, call.Agent)
	if err != nil {
		return plugin.Message{}, err
	}
	for attempt := 1; ; attempt++ {
		request := call.Request(model)
		request.Model = model.Model
		if model.TextOnly {
			request.Messages = withoutImages(request.Messages)
		}
		began := time.Now()
		reply, err := model.provider.Complete(ctx, request, call.Stream)
		m.measure(ctx, model, reply.Usage, began, err)
		if err == nil {
			reply.Role, reply.Provider, reply.Model = plugin.RoleAssistant, model.Provider, model.ID
			return reply, nil
		}
		if wait, retry := retryAfter(err, attempt); !retry || !queue.Sleep(ctx, wait) {
			return reply, err
		}
	}
}

func (m *Models) measure(ctx context.Context, model Model, usage plugin.Usage, began time.Time, err error) {
	if !m.Meter.Observed() {
		return
	}
	measured := plugin.Measurement{
		Activity: plugin.ActivityModel, Name: model.provider.ID, Provider: model.Provider, Model: model.ID,
		Outcome: plugin.OutcomeOf(err), Usage: usage, Duration: time.Since(began),
	}
	if err != nil && ctx.Err() != nil {
		measured.Reason = "aborted"
	} else if err != nil {
		measured.Reason = string(kindOf(err))
	}
	m.Meter.Record(measured)
}

func retryAfter(err error, attempt int) (wait time.Duration, retry bool) {
	failed, ok := errors.AsType[*plugin.ModelError](err)
	if !ok || attempt > retries || failed.Kind != plugin.FailureRateLimit && failed.Kind != plugin.FailureServer {
		return 0, false
	}
	if failed.RetryAfter > 0 {
		return failed.RetryAfter, failed.RetryAfter <= longestWait
	}
	return queue.Backoff(attempt, longestWait) / 2, true
}

func kindOf(err error) plugin.Failure {
	if failed, ok := errors.AsType[*plugin.ModelError](err); ok {
		return failed.Kind
	}
	return plugin.FailureRequest
}

// describe adds the setting that a user would have to change.
func (m *Models) describe(ref string, err error) string {
	provider, _, _ := strings.Cut(ref, "/")
	text := ref + ": " + strings.TrimSuffix(err.Error(), ".")
	failed, _ := errors.AsType[*plugin.ModelError](err)
	switch {
	case failed == nil:
	case failed.Kind == plugin.FailureUnreachable:
		text += fmt.Sprintf(". Start that server, or set %s to one that runs", m.addressSetting(provider))
	case failed.Kind == plugin.FailureAuth && failed.Status != 0:
		text += ". Check " + strings.Join(append([]string{"models.providers." + provider + ".apiKey"}, m.preset(provider).KeyEnv...), " or ")
	}
	return m.Settings.Mask.Text(text)
}

func withoutImages(messages []plugin.Message) []plugin.Message {
	messages = slices.Clone(messages)
	isImage := func(part plugin.Part) bool { return part.Type == plugin.PartImage }
	for i, message := range messages {
		if slices.ContainsFunc(message.Content, isImage) {
			kept := slices.DeleteFunc(slices.Clone(message.Content), isImage)
			messages[i].Content = append(kept, plugin.TextPart("[An image is left out: this model reads only text.]"))
		}
	}
	return messages
}
