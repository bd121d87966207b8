package node

import "github.com/openclaw-go/openclaw/runtime/js/engine"

func textOps() engine.Ops { return nil }
