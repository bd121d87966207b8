package node

import (
	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node/children"
	"github.com/openclaw-go/openclaw/runtime/js/node/compression"
	"github.com/openclaw-go/openclaw/runtime/js/node/cryptography"
	"github.com/openclaw-go/openclaw/runtime/js/node/files"
)

// ioOps are the operations behind files, child processes, compression and cryptography.
func ioOps() []engine.Ops {
	return []engine.Ops{files.Ops(), children.Ops(), compression.Ops(), cryptography.Ops()}
}
