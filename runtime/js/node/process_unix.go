//go:build unix

package node

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// reachesSelf reports whether a signal to pid, which may name a group, would come to this process.
func reachesSelf(pid int) bool {
	return pid == os.Getpid() || pid == 0 || pid == -1 || pid == -syscall.Getpgrp()
}

func sendSignal(pid int, signal syscall.Signal) error { return syscall.Kill(pid, signal) }

func signalNumbers() map[string]syscall.Signal {
	numbers := map[string]syscall.Signal{}
	for signal := syscall.Signal(1); signal < 32; signal++ {
		if name := unix.SignalName(signal); name != "" {
			numbers[name] = signal
		}
	}
	return numbers
}

// readMask asks Linux. Elsewhere it can only learn the mask by setting one for the whole process, so for that instant
// it sets the strictest that still works.
func readMask(context.Context, *engine.Host, engine.None) (mask int, _ error) {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "\nUmask:")
	if _, err := fmt.Sscanf(rest, "%o", &mask); err == nil {
		return mask, nil
	}
	mask = syscall.Umask(0o077)
	syscall.Umask(mask)
	return mask, nil
}

func readUsage() (usage, error) {
	var self syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &self)
	used := usage{User: self.Utime.Nano() / 1000, System: self.Stime.Nano() / 1000}
	if runtime.GOOS != "linux" {
		used.RSS = int64(self.Maxrss) //nolint:unconvert // It is 32 bits wide on some systems.
		return used, err
	}
	var size, resident int64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &size, &resident) // Without it, the size stays unknown.
	}
	used.RSS = resident * int64(os.Getpagesize())
	return used, err
}

func readSystemName() (systemName, error) {
	var name unix.Utsname
	err := unix.Uname(&name)
	text := unix.ByteSliceToString
	return systemName{text(name.Sysname[:]), text(name.Release[:]), text(name.Version[:]), text(name.Machine[:])}, err
}
