//go:build unix

package bridge_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestAPluginFindsTheGatewayAsOpenclaw(t *testing.T) {
	binary, err := os.Executable()
	must(t, err)
	compiler := t.TempDir()
	must(t, os.Symlink("/bin/sh", filepath.Join(compiler, "openclaw")))
	t.Setenv("PATH", compiler+":"+os.Getenv("PATH"))
	expect(t, plugintest.Options{StateDir: t.TempDir()}, [][2]string{
		{`require("child_process").execSync('readlink "$(command -v openclaw)"').toString().trim()`, encode(t, binary)},
		{`(await api.runtime.system.runCommandWithTimeout(["openclaw", "-test.list", "FindsTheGatewayAs"], 60000)).stdout`, `"TestAPluginFindsTheGatewayAsOpenclaw\n"`},
	})
}
