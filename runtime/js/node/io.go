package node

import "github.com/openclaw-go/openclaw/runtime/js/engine"

// ioOps are the operations behind files, child processes, compression and cryptography.
func ioOps() []engine.Ops { return nil }
