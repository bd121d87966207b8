package node

import "github.com/openclaw-go/openclaw/runtime/js/engine"

// networkOps are the operations behind URLs, fetch and sockets.
func networkOps() []engine.Ops { return nil }
