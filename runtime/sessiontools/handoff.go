package sessiontools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/session"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

const (
	// maxHandoffs bounds a chain of sends, spawns and results that no person has added to.
	maxHandoffs = 20
	defaultWait = 30 * time.Second
)

// handOff returns the caller's running input, and the origin of work that it passes on.
func (t Tools) handOff(scope plugin.Scope) (turns.Input, turns.Origin, error) {
	input, _ := t.Runner.Running(scope.SessionKey)
	origin := turns.Origin{
		Chat: scope.Chat, Sender: scope.Sender, Owner: scope.Owner, Sandboxed: scope.Sandboxed,
		Via: slices.Concat(input.Origin.Via, []string{scope.SessionKey}),
	}
	if len(origin.Via) > maxHandoffs {
		return input, origin, fmt.Errorf("this work has passed between sessions %d times; finish it here", maxHandoffs)
	}
	return input, origin, nil
}

type sendArgs struct {
	Message        string `json:"message"`
	AgentID        string `json:"agentId,omitempty" description:"Sends to this agent's main session."`
	SessionKey     string `json:"sessionKey,omitempty"`
	TimeoutSeconds *int   `json:"timeoutSeconds" description:"How long to wait for the reply; 0 does not wait. Defaults to 30."`
}

type handoff struct {
	Status     string `json:"status"`
	RunID      string `json:"runId"`
	SessionKey string `json:"sessionKey,omitempty"`
	Child      string `json:"childSessionKey,omitempty"`
	Reply      string `json:"reply,omitempty"`
	Error      string `json:"error,omitempty"`
}

func (t Tools) send(ctx context.Context, call plugin.ToolCall, args sendArgs) (plugin.ToolResult, error) {
	if args.AgentID == "" && args.SessionKey == "" {
		return plugin.ToolResult{}, fmt.Errorf("name a sessionKey, or an agentId: %s", strings.Join(t.Runner.Roster.IDs(), ", "))
	}
	target, err := t.target(ctx, call.Scope, args.AgentID, args.SessionKey)
	if err != nil {
		return plugin.ToolResult{}, err
	}
	_, origin, err := t.handOff(call.Scope)
	if slices.Contains(origin.Via, target.Key) {
		err = fmt.Errorf("this work has already been through %s; put what you have to say in your reply", target.Key)
	}
	if err != nil {
		return plugin.ToolResult{}, err
	}
	runID, _, err := t.Runner.Submit(ctx, turns.Request{SessionKey: target.Key, Input: turns.Input{
		Trigger: plugin.TriggerAgent, Origin: origin,
		Text: fmt.Sprintf("A message from the session %s, not from the user. Your reply goes back to it.\n\n%s", call.Scope.SessionKey, args.Message),
	}})
	if err != nil {
		return plugin.ToolResult{}, err
	}
	result, wait := handoff{Status: "accepted", RunID: runID, SessionKey: target.Key}, defaultWait
	if args.TimeoutSeconds != nil {
		wait = time.Duration(*args.TimeoutSeconds) * time.Second
	}
	if wait <= 0 {
		return plugin.JSON(result)
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	outcome, err := t.Runner.Wait(waiting, runID)
	result.Status, result.Reply, result.Error = string(outcome.Status), outcome.Text, outcome.Error
	if errors.Is(err, context.DeadlineExceeded) {
		result.Status, result.Error = "timeout", "it is still working; sessions_history will have its reply"
	} else if err != nil {
		return plugin.ToolResult{}, err
	}
	return plugin.JSON(result)
}

type spawnArgs struct {
	Task              string `json:"task" description:"Complete in itself: the new session sees nothing of this one."`
	Label             string `json:"label,omitempty"`
	AgentID           string `json:"agentId,omitempty"`
	Model             string `json:"model,omitempty"`
	RunTimeoutSeconds int    `json:"runTimeoutSeconds,omitempty"`
}

func (t Tools) spawn(ctx context.Context, call plugin.ToolCall, args spawnArgs) (plugin.ToolResult, error) {
	scope := call.Scope
	parent, child, err := t.spawnAgents(ctx, scope, args.AgentID)
	if err != nil {
		return plugin.ToolResult{}, err
	}
	running, origin, err := t.handOff(scope)
	if err != nil {
		return plugin.ToolResult{}, err
	}
	spawn := &turns.Spawn{Parent: scope.SessionKey, Depth: 1, Label: args.Label, ReplyTo: running.ReplyTo, ReplyToLast: running.ReplyToLast}
	if own, err := session.Peek(ctx, t.Runner.Store, scope.SessionKey); err == nil {
		spawn.Depth = own.Depth + 1
	} else if !errors.Is(err, plugin.ErrNotFound) {
		return plugin.ToolResult{}, err
	}
	config := parent.Config.Subagents
	input := turns.Input{
		Trigger: plugin.TriggerAgent, Origin: origin, Spawn: spawn, Text: args.Task, Models: models.Chain(config.Model),
		Instructions:   "Another session gave you one task. Do it, and end with a reply that reports the result in full.",
		TimeoutSeconds: cmp.Or(max(args.RunTimeoutSeconds, 0), *cmp.Or(config.RunTimeoutSeconds, new(0))),
	}
	if args.Model != "" {
		input.Models = make([]string, 1)
		if input.Models[0], err = t.Runner.Models.Choose(args.Model, child.Config); err != nil {
			return plugin.ToolResult{}, err
		}
	}
	key := "agent:" + child.ID + ":subagent:" + session.NewID()
	runID, _, err := t.Runner.Submit(ctx, turns.Request{SessionKey: key, Input: input})
	if err != nil {
		return plugin.ToolResult{}, err
	}
	return plugin.JSON(handoff{Status: "accepted", RunID: runID, Child: key})
}

// spawnAgents checks allowAgents and maxChildrenPerAgent. Tool policy holds the limit on depth.
func (t Tools) spawnAgents(ctx context.Context, scope plugin.Scope, childID string) (parent, child *agent.Agent, err error) {
	if parent, err = t.Runner.Roster.Find(scope.AgentID); err != nil {
		return nil, nil, err
	}
	if child, err = t.Runner.Roster.Find(cmp.Or(childID, parent.ID)); err != nil {
		return nil, nil, err
	}
	config := parent.Config.Subagents
	if child != parent && !names(config.AllowAgents, child.ID) {
		return nil, nil, fmt.Errorf("the agent %s is not in subagents.allowAgents of %s", child.ID, parent.ID)
	}
	pending, err := t.Runner.Pending(ctx, turns.SpawnedQueue, "")
	pending = slices.DeleteFunc(pending, func(input turns.Input) bool { return input.Spawn == nil || input.Spawn.Parent != scope.SessionKey })
	if len(pending) >= config.MaxChildrenPerAgent {
		err = fmt.Errorf("%d tasks of this session are unfinished, which is subagents.maxChildrenPerAgent", len(pending))
	}
	return parent, child, err
}

// Finish hands a spawned session's result to its parent. It is a turns.Finisher.
func (t Tools) Finish(ctx context.Context, run turns.Finished, change *plugin.Change) error {
	spawn, err := t.spawnOf(ctx, run)
	if spawn == nil || run.Outcome.Status == turns.StatusAborted {
		return err
	}
	origin := run.Input.Origin
	origin.Via = slices.Concat(origin.Via, []string{run.SessionKey})
	event, err := t.Runner.Event(turns.Request{SessionKey: spawn.Parent, Input: turns.Input{
		Trigger: plugin.TriggerAgent, Origin: origin, ReplyTo: spawn.ReplyTo, ReplyToLast: spawn.ReplyToLast, Result: true,
		Text: fmt.Sprintf("The background task %q ended (%s). This is its report, not a message from the user. Pass on what matters, or reply with just %s.\n\n%s",
			cmp.Or(spawn.Label, run.SessionKey), run.Outcome.Status, agent.Silence, cmp.Or(run.Outcome.Text, run.Outcome.Error)),
	}})
	if err != nil {
		t.Runner.Log.Warn("a task's result has no session to go to", "session", run.SessionKey, "error", err)
		return nil
	}
	change.Enqueue = append(change.Enqueue, event)
	return nil
}

// spawnOf lets a spawned session pass on what it makes of its own children's results.
func (t Tools) spawnOf(ctx context.Context, run turns.Finished) (*turns.Spawn, error) {
	if run.Input.Spawn != nil || !run.Input.Result || strings.TrimSpace(run.Outcome.Text) == agent.Silence {
		return run.Input.Spawn, nil
	}
	s, err := session.Peek(ctx, t.Runner.Store, run.SessionKey)
	if errors.Is(err, plugin.ErrNotFound) {
		return nil, nil
	}
	if err != nil || s.Parent == "" {
		return nil, err
	}
	return &turns.Spawn{Parent: s.Parent, Label: s.Label, ReplyTo: s.ReportTo, ReplyToLast: s.ReportToLast}, nil
}
