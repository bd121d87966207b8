package node_test

import (
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

func TestCoreModulesMatchNode(t *testing.T) {
	for _, pattern := range []string{"timers*.js"} {
		nodetest.Run(t, pattern, "GREETING=hello")
	}
}
