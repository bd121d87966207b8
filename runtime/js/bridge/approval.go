package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// OpenClaw's default and longest wait for an approval that a plugin asks for.
const (
	approvalWait    = 2 * time.Minute
	maxApprovalWait = 10 * time.Minute
)

// toolVerdict is what a before_tool_call handler returned.
type toolVerdict struct {
	Params      json.RawMessage
	Block       bool
	BlockReason string
	Approval    *approval
}

// approval is a requireApproval. Ticket, unless 0, names its onResolution.
type approval struct {
	Title, Description string
	TimeoutMs          float64
	Decisions          []plugin.Decision
	Ticket             int64
}

func (h hook) checkToolCall(ctx context.Context, event plugin.ToolCallEvent) (plugin.ToolCallResult, error) {
	verdict, err := invoke[toolVerdict](ctx, h.linked, facts{Key: h.key, Scope: scopeOf(event.Scope), Name: event.ToolName, ID: event.ToolCallID, Params: event.Params})
	result := plugin.ToolCallResult{Params: verdict.Params, Block: verdict.Block, BlockReason: verdict.BlockReason}
	if request := verdict.Approval; request != nil {
		result.Confirm = func(ctx context.Context) error {
			resolution, refusal := h.ask(ctx, event.Scope, *request)
			h.tellResolution(ctx, request.Ticket, resolution)
			return refusal
		}
	}
	return result, err
}

// ask returns the resolution as OpenClaw names it, and an error unless the call may run.
func (l *linked) ask(ctx context.Context, scope plugin.Scope, request approval) (string, error) {
	wait := approvalWait
	if request.TimeoutMs > 0 {
		wait = time.Duration(min(request.TimeoutMs, float64(maxApprovalWait.Milliseconds()))) * time.Millisecond
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	decision, err := l.api.Runtime.Approve(waiting, plugin.Approval{Scope: scope, Action: request.Title, Detail: request.Description})
	offered := func(d plugin.Decision) bool { return request.Decisions == nil || slices.Contains(request.Decisions, d) }
	if decision == plugin.DecisionAllowAlways && !offered(decision) {
		decision = plugin.DecisionAllowOnce
	}
	switch {
	case ctx.Err() != nil:
		return "cancelled", context.Cause(ctx)
	case err != nil && !errors.Is(err, context.DeadlineExceeded):
		return "cancelled", fmt.Errorf("the plugin %s asks for an approval, and that failed: %w", l.api.ID, err)
	case err != nil || decision == plugin.DecisionNone:
		return "timeout", fmt.Errorf("the plugin %s asks for an approval, and nobody gave one", l.api.ID)
	case decision == plugin.DecisionDeny || !offered(decision):
		return string(plugin.DecisionDeny), errors.New("the operator did not approve it")
	}
	return string(decision), nil
}

func (l *linked) tellResolution(ctx context.Context, ticket int64, resolution string) {
	in := l.vms.running()
	if ticket == 0 || in == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), plugin.DefaultHookTimeout)
	defer cancel()
	if err := in.invoke(ctx, facts{Key: "resolution", Ticket: ticket, Reason: resolution}, nil); err != nil {
		l.api.Logger.Error("onResolution failed", "error", err)
	}
}
