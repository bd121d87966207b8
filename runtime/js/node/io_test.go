package node_test

import (
	"runtime"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

func TestDataModulesMatchNode(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"stream*.js", "zlib*.js", "crypto*.js", "readline*.js"} {
		nodetest.Run(t, pattern)
	}
}

func TestFilesAndChildrenMatchNode(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the records hold the errors of Linux")
	}
	nodetest.Run(t, "fs*.js")
	nodetest.Run(t, "child_process*.js", "GREETING=hello")
}
