package node_test

import (
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

func TestCoreModulesMatchNode(t *testing.T) { nodetest.Run(t, "core_*.js", "GREETING=hello") }
