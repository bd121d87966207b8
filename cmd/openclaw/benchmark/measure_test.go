package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func TestUsageCountsDescendants(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("usage is read from /proc")
	}
	parent := exec.Command("sh", "-c", "sh -c 'echo $$; read line'; true")
	input, inputErr := parent.StdinPipe()
	output, outputErr := parent.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, parent.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = input.Close(), parent.Wait() }()
	var child int
	if _, err := fmt.Fscan(output, &child); err != nil {
		t.Fatal(err)
	}
	if one, both := usageOf(child).mebibytes, usageOf(parent.Process.Pid).mebibytes; one <= 0 || both <= one {
		t.Errorf("the child has %.2f MiB, and with its parent %.2f", one, both)
	}
}

func TestOnlyAScriptCountsAsTheReference(t *testing.T) {
	binary, script := t.TempDir(), t.TempDir()
	if err := errors.Join(writeFile(binary+"/openclaw", "\x7fELF"), writeFile(script+"/openclaw", "#!/usr/bin/env node\n")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{binary: "", binary + string(os.PathListSeparator) + script: filepath.Join(script, "openclaw")} {
		if t.Setenv("PATH", path); installedReference() != want {
			t.Errorf("with PATH=%s the reference is %q, want %q", path, installedReference(), want)
		}
	}
}
