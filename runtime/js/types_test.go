package js_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestTypes(t *testing.T) {
	packages := filepath.Join(os.Getenv("OPENCLAW_TEST_NPM"), "node_modules")
	tsc, types := filepath.Join(packages, "typescript", "bin", "tsc"), filepath.Join(packages, "@types")
	node, nodeErr := exec.LookPath("node")
	_, tscErr := os.Stat(tsc)
	_, typesErr := os.Stat(filepath.Join(types, "node"))
	if err := errors.Join(nodeErr, tscErr, typesErr); err != nil {
		const reason = "needs Node.js, and OPENCLAW_TEST_NPM set to a folder whose node_modules holds typescript and @types/node"
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s: %v", reason, err)
		}
		t.Skipf("%s: %v", reason, err)
	}
	if output, err := exec.CommandContext(t.Context(), node, tsc, "-p", ".", "--typeRoots", types).CombinedOutput(); err != nil {
		t.Errorf("tsc: %v\n%s", err, output)
	}
}
