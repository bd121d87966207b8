package node

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

func reachesSelf(pid int) bool { return pid == os.Getpid() || pid == 0 }

// sendSignal ends the process whatever the signal, as Node does here, and for signal 0 only looks for it.
func sendSignal(pid int, signal syscall.Signal) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return os.ErrProcessDone
	}
	defer process.Release()
	if signal == 0 {
		return nil
	}
	return process.Kill()
}

func signalNumbers() map[string]syscall.Signal {
	return map[string]syscall.Signal{
		"SIGHUP": 1, "SIGINT": 2, "SIGQUIT": 3, "SIGILL": 4, "SIGFPE": 8, "SIGKILL": 9, "SIGSEGV": 11, "SIGTERM": 15,
		"SIGBREAK": 21, "SIGABRT": 22, "SIGWINCH": 28,
	}
}

func readMask(context.Context, *engine.Host, engine.None) (int, error) { return 0, nil }

// readUsage gives what Go has taken from the system as the resident size.
func readUsage() (usage, error) {
	var created, exited, system, user windows.Filetime
	err := windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &system, &user)
	microseconds := func(t windows.Filetime) int64 { return (int64(t.HighDateTime)<<32 | int64(t.LowDateTime)) / 10 }
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return usage{User: microseconds(user), System: microseconds(system), RSS: int64(memory.Sys)}, err
}

func readSystemName() (systemName, error) {
	version := windows.RtlGetVersion()
	release := fmt.Sprintf("%d.%d.%d", version.MajorVersion, version.MinorVersion, version.BuildNumber)
	return systemName{"Windows_NT", release, "Windows " + release, strings.Replace(runtime.GOARCH, "amd64", "x86_64", 1)}, nil
}
