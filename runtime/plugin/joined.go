package plugin

import "context"

type joinedKey struct{}

// Joined reports, in a gateway_start hook or a handler of gateway:startup, that
// other replicas were already serving. Work that the gateway should do once for a start belongs to the first.
func Joined(ctx context.Context) bool {
	joined, _ := ctx.Value(joinedKey{}).(bool)
	return joined
}

// WithJoined is for hosts and tests: it sets what [Joined] reports.
func WithJoined(ctx context.Context, joined bool) context.Context {
	return context.WithValue(ctx, joinedKey{}, joined)
}
