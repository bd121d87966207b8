// Package children is the Go side of Node's child_process module. Pipes are handles that the fs operations read and write.
package children

import (
	"context"
	"os"
	"sync"
	"syscall"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// Ops returns the operations of child_process.
func Ops() engine.Ops {
	return engine.Ops{
		"child_process.spawn":     engine.Outside(spawn),
		"child_process.spawnSync": engine.Outside(run),
		"child_process.wait":      engine.Pure(wait),
		"child_process.kill":      engine.Pure(kill),
	}
}

// ending holds an exit code or a signal's number.
type ending struct {
	Code   *int `json:"code"`
	Signal int  `json:"signal"`
}

type child struct {
	process            *os.Process
	detached, ownGroup bool
	// pipes holds our end of each of the child's descriptors that is a pipe.
	pipes []*os.File
	// wait blocks until the child has ended.
	wait func() ending
}

// Close ends a child that is not detached, and what it has started in turn.
func (c *child) Close() error {
	if !c.detached {
		c.destroy()
	}
	return nil
}

func (c *child) closePipes() {
	for _, pipe := range c.pipes {
		if pipe != nil {
			pipe.Close()
		}
	}
}

// reap collects the child when it ends, even if nobody is left to ask.
func (c *child) reap() {
	c.wait = sync.OnceValue(func() ending {
		state, err := c.process.Wait()
		if err != nil {
			return ending{Code: new(-1)}
		}
		if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return ending{Signal: int(status.Signal())}
		}
		return ending{Code: new(state.ExitCode())}
	})
	go c.wait()
}

type spawned struct {
	Handle int `json:"handle"`
	PID    int `json:"pid"`
	// Pipes holds a handle, or nothing, for each descriptor.
	Pipes []*int `json:"pipes"`
}

func spawn(_ context.Context, host *engine.Host, in command) (spawned, error) {
	c, err := start(host, in)
	if err != nil {
		return spawned{}, err
	}
	result := spawned{Handle: host.Add(c), PID: c.process.Pid, Pipes: make([]*int, len(c.pipes))}
	for i, pipe := range c.pipes {
		if pipe != nil {
			result.Pipes[i] = new(host.Add(pipe))
		}
	}
	return result, nil
}

type reference struct{ Handle, Signal int }

func wait(ctx context.Context, host *engine.Host, in reference) (ending, error) {
	c, err := engine.Handle[*child](host, in.Handle)
	if err != nil {
		return ending{}, err
	}
	ended := make(chan ending, 1)
	go func() { ended <- c.wait() }()
	select {
	case <-ctx.Done():
		return ending{}, ctx.Err()
	case result := <-ended:
		host.Forget(in.Handle)
		return result, nil
	}
}

// kill reports whether the signal was delivered.
func kill(_ context.Context, host *engine.Host, in reference) (bool, error) {
	c, err := engine.Handle[*child](host, in.Handle)
	return err == nil && c.signal(in.Signal) == nil, nil
}
