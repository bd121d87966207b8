package node_test

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// openTerminal makes a pseudo-terminal of 100 columns and 30 rows.
func openTerminal(t *testing.T) *os.File {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skipf("needs a pseudo-terminal: %v", err)
	}
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	t.Cleanup(func() { master.Close() })
	check(unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(int(master.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Col: 100, Row: 30}))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	check(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	check(err)
	t.Cleanup(func() { terminal.Close() })
	return terminal
}

func TestATerminalIsPutBackWhenTheVMEnds(t *testing.T) {
	terminal := openTerminal(t)
	echoes := func() string {
		settings, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(settings.Lflag&unix.ECHO != 0)
	}
	vm := startPlugin(t, `const { stdin, stdout, stderr } = process;
		exports.run = () => [stdin.setRawMode(true).isRaw, stdout.isTTY, stderr.isTTY, stdout.columns, stdout.rows, stdout.hasColors(256)].join()`,
		engine.Options{Stdin: terminal, Stdout: terminal, Env: []string{"TERM=xterm-256color"}})
	var seen string
	if err := vm.Call(t.Context(), "plugin", "run", nil, &seen); err != nil {
		t.Fatal(err)
	}
	expectText(t, seen, "true,true,,100,30,true")
	expectText(t, echoes(), "false")
	vm.Close()
	expectText(t, echoes(), "true")
}
