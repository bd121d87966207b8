package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/session"
	"github.com/openclaw-go/openclaw/runtime/toolbox"
)

// maxSteps ends a run whose model never stops calling tools.
const maxSteps = 200

// Turn is the work of answering the input at the end of a session.
type Turn struct {
	// Scope comes from [Agent.Limit].
	Scope     plugin.Scope
	Situation plan.Situation
	// Session holds the input already, and its Open names it.
	Session *session.Session
	Chain   []string
	// Instructions are added to the system prompt.
	Instructions string
	// OnlySkills, unless nil, limits the skills in the prompt.
	OnlySkills []string
	// Light leaves out the workspace's files.
	Light bool
	// Thinking, unless empty, replaces the agent's level.
	Thinking string
	// ClientTools are offered too. A call of one ends the run, and is left unanswered.
	ClientTools []plugin.ToolSpec

	// Stream gets the reply's text as it is written.
	Stream func(text string)
	// Tool is told of each tool call as it begins, with no result, and again with its stored result.
	Tool func(call plugin.Part, result *plugin.Message)
	// Save stores the session's changes. The reply at the end is left for the caller to store.
	Save func(ctx context.Context) error
	// Steer may append new input between tool calls and the next model call.
	Steer func(ctx context.Context) error
	// InDoubt is true when an earlier process may have begun the first unanswered tool call.
	InDoubt bool
}

// Reply is the outcome of a turn.
type Reply struct {
	Text  string
	Usage plugin.Usage
	// Truncated is true when the model reached its limit of tokens.
	Truncated bool
	// Calls are those of client tools.
	Calls []plugin.Part
}

type run struct {
	Turn
	agent *Agent
	hooks *plugin.Dispatcher
	tools *toolbox.Set
	// system and added are fixed before the first model call.
	system string
	added  plugin.PromptResult
	// streamed is true once any text has gone to Stream.
	streamed bool
}

// Run takes a turn from wherever its session stands to the model's reply.
func (a *Agent) Run(ctx context.Context, turn Turn) (reply Reply, err error) {
	r := &run{Turn: turn, agent: a, hooks: a.shared.Registry.Hooks, tools: a.Tools(ctx, turn.Scope, turn.Situation)}
	r.buildPrompt(ctx)
	for range maxSteps {
		if err := r.answerToolCalls(ctx); err != nil {
			return reply, err
		}
		if reply.Calls = r.Session.Unanswered(); len(reply.Calls) > 0 {
			return reply, nil
		}
		message, err := r.nextMessage(ctx)
		if err != nil {
			return reply, err
		}
		r.Session.Append(message)
		reply = Reply{Text: message.Text(), Usage: reply.Usage.Plus(message.Usage), Truncated: message.StopReason == plugin.StopLength}
		if len(message.ToolCalls()) == 0 {
			return reply, nil
		}
		// The calls are on disk before any runs, so a crash can never repeat one unknowingly.
		if err := r.Save(ctx); err != nil {
			return reply, err
		}
	}
	return reply, fmt.Errorf("the model was still calling tools after %d steps", maxSteps)
}

func (r *run) buildPrompt(ctx context.Context) {
	event := plugin.PromptEvent{Scope: r.Scope}
	if at := r.Session.Index(r.Session.Open.Prompt); at >= 0 {
		event.Prompt, event.Messages = r.Session.Messages[at].Text(), r.Session.Messages[:at]
	}
	system := r.systemPrompt(ctx)
	event.Scope.Tools = r.toolsForHooks()
	r.added = r.hooks.Prompt(ctx, event)
	r.preferModel(r.added.Model)
	r.system = paragraphs(r.added.PrependSystemContext, cmp.Or(r.added.SystemPrompt, system), r.added.AppendSystemContext)
}

func (r *run) answerToolCalls(ctx context.Context) error {
	calls := slices.DeleteFunc(r.Session.Unanswered(), r.isClientCall)
	inDoubt := r.InDoubt
	r.InDoubt = false
	if len(calls) == 0 {
		return nil
	}
	asker := r.Session.Messages[len(r.Session.Messages)-1]
	for i := len(r.Session.Messages) - 1; asker.Role == plugin.RoleToolResult; i-- {
		asker = r.Session.Messages[i]
	}
	for i, call := range calls {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		r.Tool(call, nil)
		result := toolbox.Failed("The gateway restarted during this call, and it was not run again. It may or may not have taken effect: check before you repeat it.")
		if i > 0 || !inDoubt || r.tools.OnlyReads(call.Name) {
			result, _ = r.tools.Call(ctx, asker.Provider+"/"+asker.Model, call)
		}
		if ctx.Err() != nil && result.IsError {
			return context.Cause(ctx)
		}
		message := r.resultMessage(ctx, call, result)
		r.Session.Append(message)
		if err := r.Save(ctx); err != nil {
			return err
		}
		r.Tool(call, &message)
	}
	return r.Steer(ctx)
}

func (r *run) resultMessage(ctx context.Context, call plugin.Part, result plugin.ToolResult) plugin.Message {
	// The hook also runs for the last result of a run that is being stopped, since it may be what keeps data out of the store.
	message := r.hooks.ToolResultPersist(context.WithoutCancel(ctx), plugin.ToolResultEvent{Scope: r.Scope, Message: ResultMessage(call, result)})
	room := resultLimit(r.agent.ContextWindow(r.Chain))
	for i, part := range message.Content {
		message.Content[i].Text = Shorten(part.Text, room)
		room = max(0, room-len([]rune(part.Text)))
	}
	return message
}

// ResultMessage returns the transcript's form of a tool's result.
func ResultMessage(call plugin.Part, result plugin.ToolResult) plugin.Message {
	if len(result.Content) == 0 {
		result.Content = []plugin.Part{plugin.TextPart("(no output)")}
	}
	return plugin.Message{Role: plugin.RoleToolResult, ToolCallID: call.ID, ToolName: call.Name, Content: result.Content, IsError: result.IsError}
}

// resultLimit is the most characters of one tool result, by the size of the context.
func resultLimit(window int) int {
	switch {
	case window >= 200_000:
		return 64_000
	case window >= 100_000:
		return 32_000
	}
	return min(16_000, window)
}

// nextMessage calls the model, compacting first if the context is nearly full, and again if the model says that it is.
func (r *run) nextMessage(ctx context.Context) (plugin.Message, error) {
	if r.nearlyFull() {
		if _, err := r.compact(ctx, r.agent.keepTokens(r.Chain)); err != nil && ctx.Err() == nil {
			r.agent.shared.Log.Warn("compaction failed", "session", r.Scope.SessionKey, "error", err)
		}
	}
	message, err := r.callModel(ctx)
	for _, keep := range []int{min(r.agent.keepTokens(r.Chain), Tokens(r.Session.Messages)/2), 0} {
		failure, failed := errors.AsType[*models.Failure](err)
		if !failed || failure.Kind != plugin.FailureOverflow || !r.agent.Config.Compaction.Enabled {
			break
		}
		dropped, compactErr := r.compact(ctx, keep)
		if compactErr != nil {
			return message, fmt.Errorf("the conversation no longer fits the model and could not be compacted; /new starts afresh: %w", compactErr)
		}
		if dropped > 0 {
			message, err = r.callModel(ctx)
		}
	}
	return message, err
}

func (r *run) callModel(ctx context.Context) (plugin.Message, error) {
	system, messages := r.system, r.modelView(ctx)
	if r.Session.Summary != "" {
		system = paragraphs(system, "# Earlier in this conversation\n"+r.Session.Summary)
	}
	gap, began := "", time.Now()
	message, rest, err := r.agent.shared.Models.Complete(ctx, models.Call{
		Agent: r.agent.Config, Chain: r.Chain,
		Request: func(model models.Model) plugin.ModelRequest {
			if r.streamed {
				gap = "\n\n"
			}
			r.hooks.LLMInput(ctx, plugin.LLMInputEvent{Scope: r.Scope, Provider: model.Provider, Model: model.ID, SystemPrompt: system, Messages: messages})
			return plugin.ModelRequest{
				System: system, Messages: messages, Tools: r.offer(model.Ref),
				Thinking: cmp.Or(r.Thinking, r.agent.Config.ThinkingDefault), SessionID: r.Session.ID,
			}
		},
		Stream: func(delta plugin.Delta) {
			if delta.Text != "" {
				r.Stream(gap + delta.Text)
				r.streamed, gap = true, ""
			}
		},
	})
	r.reportModelCall(ctx, message, began, err)
	if len(rest) > 0 {
		r.Chain = rest
	}
	if err != nil {
		return message, err
	}
	r.mend(&message)
	r.hooks.LLMOutput(ctx, plugin.LLMOutputEvent{Scope: r.Scope, Message: message})
	return message, nil
}

// mend makes a provider's message fit to store.
func (r *run) mend(message *plugin.Message) {
	message.Content = r.clientCallsLast(message.Content)
	for i := range message.Content {
		part := &message.Content[i]
		if part.Type == plugin.PartText {
			part.Text = r.agent.shared.Settings.Mask.Text(part.Text)
		}
		if part.Type == plugin.PartToolCall && part.ID == "" {
			part.ID = "call_" + strings.ReplaceAll(session.NewID(), "-", "")
		}
		if len(part.Arguments) > 0 && !json.Valid(part.Arguments) {
			part.Arguments, _ = json.Marshal(string(part.Arguments))
		}
	}
}

// modelView returns the conversation with the times of the user's messages and the hooks' context, neither of which is stored.
// A context engine sees neither: it searches for, and keeps, what was said.
func (r *run) modelView(ctx context.Context) []plugin.Message {
	view := slices.Clone(r.assembled(ctx, r.Session.Messages))
	prompt := r.promptIn(view)
	for i, message := range view {
		if !isUserText(message) {
			continue
		}
		text := message.Content[0].Text
		if !message.Time.IsZero() {
			text = "[" + message.Time.In(r.agent.Zone).Format("Mon 2006-01-02 15:04 MST") + "] " + text
		}
		if i == prompt {
			text = paragraphs(r.added.PrependContext, text, r.added.AppendContext)
		}
		view[i].Content = append([]plugin.Part{plugin.TextPart(text)}, message.Content[1:]...)
	}
	if len(view) == 0 || view[0].Role != plugin.RoleUser {
		view = slices.Insert(view, 0, plugin.UserMessage("(The conversation goes on from earlier.)"))
	}
	return view
}

func isUserText(message plugin.Message) bool {
	return message.Role == plugin.RoleUser && len(message.Content) > 0 && message.Content[0].Type == plugin.PartText
}

// promptIn finds the run's prompt, which a context engine may have moved. If it reworded it, the user's last message stands for it.
func (r *run) promptIn(view []plugin.Message) int {
	stored := r.Session.Index(r.Session.Open.Prompt)
	if stored < 0 || stored >= len(r.Session.Messages) || r.agent.shared.Registry.ContextEngine == nil {
		return stored
	}
	prompt, last := r.Session.Messages[stored].Text(), -1
	for i, message := range slices.Backward(view) {
		if !isUserText(message) {
			continue
		}
		if message.Text() == prompt {
			return i
		}
		last = max(last, i)
	}
	return last
}

func (r *run) assembled(ctx context.Context, view []plugin.Message) []plugin.Message {
	shared := r.agent.shared
	engine := shared.Registry.ContextEngine
	if engine == nil || engine.Assemble == nil {
		return view
	}
	copies := slices.Clone(view)
	for i := range copies {
		copies[i].Content = slices.Clone(copies[i].Content)
	}
	var assembled []plugin.Message
	err := shared.Registry.Guard(shared.Settings.Config.Plugins.Slots.ContextEngine, "Assemble", func() (err error) {
		assembled, err = engine.Assemble(ctx, r.Scope, copies)
		return err
	})
	if err != nil || len(assembled) == 0 {
		shared.Log.Warn("the context engine gave no messages, so the whole conversation is sent", "error", err)
		return view
	}
	return assembled
}
