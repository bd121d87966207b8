package plugin

import "context"

// ContextEngine replaces the built-in compaction. Its plugin has the kind
// "context-engine" and is named in plugins.slots.contextEngine.
type ContextEngine struct {
	// Compact shortens a conversation. The full transcript stays stored.
	Compact func(ctx context.Context, request CompactRequest) (Compaction, error)
	// Assemble may change what the model sees of the conversation in one call. It is optional.
	Assemble func(ctx context.Context, scope Scope, messages []Message) ([]Message, error)
	// AfterTurn sees each finished run, as an agent_end hook would, and needs no permission. It is optional.
	AfterTurn func(ctx context.Context, event AgentEndEvent) error
}

// CompactRequest is a conversation that has grown too long.
type CompactRequest struct {
	Scope Scope
	// Summary is what the previous compaction left, and Messages everything since.
	Summary  string
	Messages []Message
	// KeepTokens is about how much of the end should stay word for word.
	KeepTokens int
	// Instructions are the user's words after /compact.
	Instructions string
	// Builtin runs the gateway's own compaction on this request, for an engine that leaves it to the gateway.
	Builtin func(ctx context.Context) (Compaction, error)
}

// Compaction replaces the start of a conversation with a summary.
type Compaction struct {
	Summary string
	// Dropped is how many leading messages the summary stands for. The gateway
	// lowers it if it would part a tool call from its result.
	Dropped int
}

// ContextEngine registers the holder of the contextEngine slot.
func (a *API) ContextEngine(engine ContextEngine) { a.open().ContextEngine = &engine }
