package bridge

import (
	"cmp"
	"context"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// bytesPerToken is a rough size, good enough to choose where a compaction cuts.
const bytesPerToken = 4

// compactOutcome is what an engine's compact did.
type compactOutcome struct {
	Compacted bool
	Summary   string
}

func (l *linked) bindContextEngine(r Registration) {
	l.api.ContextEngine(plugin.ContextEngine{
		Assemble: func(ctx context.Context, scope plugin.Scope, messages []plugin.Message) ([]plugin.Message, error) {
			return invoke[[]plugin.Message](ctx, l, facts{Key: r.Key, Reason: "assemble", Scope: scopeOf(scope), Messages: messages})
		},
		AfterTurn: func(ctx context.Context, event plugin.AgentEndEvent) error {
			return l.notify(ctx, facts{Key: r.Key, Reason: "afterTurn", Scope: scopeOf(event.Scope), Messages: event.Messages})
		},
		Compact: func(ctx context.Context, request plugin.CompactRequest) (plugin.Compaction, error) {
			outcome, err := invoke[compactOutcome](ctx, l, facts{Key: r.Key, Reason: "compact", Scope: scopeOf(request.Scope), Text: request.Instructions})
			switch {
			case err != nil:
				return plugin.Compaction{}, err
			case !outcome.Compacted: // the conversation must still be made to fit
				return request.Builtin(ctx)
			}
			return plugin.Compaction{Summary: cmp.Or(outcome.Summary, request.Summary), Dropped: oldMessages(request)}, nil
		},
	})
}

// oldMessages counts the messages before those that fit KeepTokens. The last one always stays.
func oldMessages(request plugin.CompactRequest) int {
	room := request.KeepTokens * bytesPerToken
	for i := len(request.Messages) - 1; i >= 0; i-- {
		if room -= len(request.Messages[i].Text()); room < 0 {
			return min(i+1, len(request.Messages)-1)
		}
	}
	return 0
}
