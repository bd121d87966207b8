package node

import (
	"context"
	"io"
	"os"
	"sync"
	"syscall"

	"golang.org/x/term"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

func stdioOps() engine.Ops {
	return engine.Ops{
		"process.write":      engine.Pure(writeStandard),
		"process.read":       engine.Outside(readStandard),
		"process.windowSize": engine.Noted(windowSize),
		"process.rawMode":    engine.Outside(setRawMode),
	}
}

type standardWrite struct {
	FD   int    `json:"fd"`
	Text string `json:"text"`
	Data []byte `json:"data"`
}

func writeStandard(_ context.Context, host *engine.Host, in standardWrite) (engine.None, error) {
	out := host.Options().Stdout
	if in.FD == 2 {
		out = host.Options().Stderr
	}
	if out == nil {
		return engine.None{}, nil
	}
	_, err := out.Write(append(in.Data, in.Text...))
	return engine.None{}, err
}

// standardInput holds a read that cannot be cancelled, so that its bytes go to the next reader and are not lost.
type standardInput struct {
	begin  sync.Once
	wanted chan struct{}
	chunks chan []byte
}

// readStandard gives nil at the end of input.
func readStandard(ctx context.Context, host *engine.Host, _ engine.None) ([]byte, error) {
	if host.Options().Stdin == nil {
		return nil, nil
	}
	input := engine.State[standardInput](host)
	input.begin.Do(func() {
		input.wanted, input.chunks = make(chan struct{}), make(chan []byte)
		go input.pump(host.Context(), host.Options().Stdin) // Not host.Go: closing the VM must not wait for a key.
	})
	for {
		select {
		case input.wanted <- struct{}{}:
		case chunk := <-input.chunks:
			return chunk, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *standardInput) pump(ctx context.Context, from io.Reader) {
	defer close(s.chunks)
	for {
		select {
		case <-s.wanted:
		case <-ctx.Done():
			return
		}
		chunk := make([]byte, 64<<10)
		size, _ := io.ReadAtLeast(from, chunk, 1) // Input that fails has ended.
		if size == 0 {
			return
		}
		select {
		case s.chunks <- chunk[:size]:
		case <-ctx.Done():
			return
		}
	}
}

// terminalOf gives the descriptor of a stream that is a terminal.
func terminalOf(stream any) (int, bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func isTerminal(stream any) bool {
	_, ok := terminalOf(stream)
	return ok
}

// windowSize gives the columns and rows of standard output (1) or error (2).
func windowSize(_ context.Context, host *engine.Host, stream int) ([2]int, error) {
	fd, ok := terminalOf(host.Options().Stdout)
	if stream == 2 {
		fd, ok = terminalOf(host.Options().Stderr)
	}
	if !ok {
		return [2]int{}, syscall.ENOTTY
	}
	columns, rows, err := term.GetSize(fd)
	return [2]int{columns, rows}, err
}

// rawTerminal puts the terminal back as it was, at the latest when the VM dies.
type rawTerminal struct {
	mu     sync.Mutex
	fd     int
	before *term.State
}

func (r *rawTerminal) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.before == nil {
		return nil
	}
	before := r.before
	r.before = nil
	return term.Restore(r.fd, before)
}

func setRawMode(_ context.Context, host *engine.Host, raw bool) (_ engine.None, err error) {
	terminal := engine.State[rawTerminal](host)
	if err = terminal.Close(); err != nil || !raw {
		return engine.None{}, err
	}
	fd, ok := terminalOf(host.Options().Stdin)
	if !ok {
		return engine.None{}, syscall.ENOTTY
	}
	terminal.mu.Lock()
	defer terminal.mu.Unlock()
	terminal.fd = fd
	terminal.before, err = term.MakeRaw(fd)
	return engine.None{}, err
}
