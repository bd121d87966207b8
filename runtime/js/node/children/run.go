package children

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// maxOutput bounds a maxBuffer. The output is held in Go's memory first, where the VM's cap does not reach.
const maxOutput = 256 << 20

// The limits that stop a run, by the codes that Node gives them.
var (
	errTimeout  = errors.New("ETIMEDOUT")
	errOverflow = errors.New("ENOBUFS")
)

type runRequest struct {
	command
	Input []byte
	// Timeout is in milliseconds, and zero for none.
	Timeout    int64
	MaxBuffer  *float64
	KillSignal int
}

type runResult struct {
	ending
	PID int `json:"pid"`
	// Output is indexed by descriptor.
	Output [][]byte `json:"output"`
	// Limit is the code of the limit that stopped the child.
	Limit string `json:"limit"`
}

// run starts a child, and returns when it has ended and its output has too.
func run(ctx context.Context, host *engine.Host, in runRequest) (runResult, error) {
	c, err := start(host, in.command)
	if err != nil {
		return runResult{}, err
	}
	defer c.closePipes()
	defer context.AfterFunc(ctx, c.destroy)()
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if in.Timeout > 0 {
		defer time.AfterFunc(time.Duration(in.Timeout)*time.Millisecond, func() { stop(errTimeout) }).Stop()
	}
	defer context.AfterFunc(limited, func() {
		// When the VM ends, the child must live until destroy has found its group.
		if ctx.Err() == nil {
			_ = c.signal(in.KillSignal) // It may have ended already.
		}
		c.closePipes()
	})()
	result := runResult{PID: c.process.Pid, Output: c.exchange(in, stop), ending: c.wait()}
	if cause := context.Cause(limited); cause != nil {
		result.Limit = cause.Error()
	}
	return result, ctx.Err()
}

// exchange writes the input, and reads every output until it ends or passes maxBuffer.
func (c *child) exchange(in runRequest, stop context.CancelCauseFunc) [][]byte {
	limit := int64(maxOutput)
	if in.MaxBuffer != nil {
		limit = int64(min(*in.MaxBuffer, maxOutput))
	}
	output := make([][]byte, len(c.pipes))
	var readers sync.WaitGroup
	for i, pipe := range c.pipes {
		switch {
		case pipe == nil:
		case i == 0:
			go func() {
				_, _ = pipe.Write(in.Input) // A child need not read its input.
				pipe.Close()
			}()
		default:
			readers.Go(func() {
				var buffer bytes.Buffer
				if n, _ := buffer.ReadFrom(io.LimitReader(pipe, limit+1)); n > limit {
					stop(errOverflow)
				}
				output[i] = buffer.Bytes()
			})
		}
	}
	readers.Wait()
	return output
}
