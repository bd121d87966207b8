package node

import (
	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node/network"
)

// networkOps are the operations behind URLs, fetch and sockets.
func networkOps() []engine.Ops { return []engine.Ops{network.Ops()} }
