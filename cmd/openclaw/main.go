// Command openclaw checks an OpenClaw project and compiles it into one static gateway.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	_ "time/tzdata" // time zones are checked on hosts that have no database of them

	"github.com/openclaw-go/openclaw"
)

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(800) // a check is over in milliseconds, and keeps most of what it allocates
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal must end a command that does not heed the first.
	context.AfterFunc(ctx, stop)
	dir, _ := os.Getwd() // without one, only absolute paths work
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, environ: os.Environ(), dir: dir, bundled: openclaw.Sources}
	os.Exit(a.run(ctx, os.Args[1:]))
}
