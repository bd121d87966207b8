package bridge

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"
)

const (
	// startLimit bounds a VM's register, and each start of a service after a restart.
	startLimit = 30 * time.Second
	// resumeWait is how long calls wait for the services of a new VM.
	resumeWait = 5 * time.Second
	// freeDeaths is how many deaths in a row are followed by a new VM at once. The pause then doubles from a second to maxPause.
	freeDeaths = 3
	maxPause   = 30 * time.Second
	// steadyAfter is the age at which a VM's death no longer counts as one of a row.
	steadyAfter = time.Minute
)

var errClosed = errors.New("the plugin has been stopped")

// supervisor keeps one VM for a plugin: it starts it on first use, and replaces it when it dies.
type supervisor struct {
	start   func(context.Context) (*instance, error)
	log     *slog.Logger
	ctx     context.Context
	cancel  context.CancelFunc
	working sync.WaitGroup

	mu      sync.Mutex
	current *life
	// resident is set when register itself may have started work, so that a dead VM is replaced with no call asking for it.
	resident bool
	// resumes are the calls that each new VM gets first: the starts of services, and the hooks of the gateway's start.
	resumes   []facts
	deaths    int
	lastCause error
	notBefore time.Time
}

// life is one VM, from before it is ready.
type life struct {
	born time.Time
	// ready is closed when in or err is set.
	ready chan struct{}
	in    *instance
	err   error
}

func newSupervisor(start func(context.Context) (*instance, error), log *slog.Logger) *supervisor {
	ctx, cancel := context.WithCancel(context.Background())
	return &supervisor{start: start, log: log, ctx: ctx, cancel: cancel}
}

// get returns a VM that has registered. During the pause after repeated deaths it fails at once.
func (s *supervisor) get(ctx context.Context) (*instance, error) {
	s.running() // buries a VM that has only just died
	l, err := s.begin()
	if err != nil {
		return nil, err
	}
	select {
	case <-l.ready:
		return l.in, l.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// running returns the VM if there is one that is ready and alive.
func (s *supervisor) running() *instance {
	s.mu.Lock()
	l := s.current
	s.mu.Unlock()
	if l == nil {
		return nil
	}
	select {
	case <-l.ready:
	default:
		return nil
	}
	if l.in != nil && l.in.vm.Err() != nil {
		s.bury(l, l.in.vm.Err())
		return nil
	}
	return l.in
}

func (s *supervisor) begin() (*life, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch wait := time.Until(s.notBefore); {
	case s.ctx.Err() != nil:
		return nil, errClosed
	case s.current != nil:
		return s.current, nil
	case wait > 0:
		return nil, fmt.Errorf("the plugin has failed %d times in a row and starts again in %s: %w", s.deaths, wait.Truncate(time.Second)+time.Second, s.lastCause)
	}
	l, resumes := &life{born: time.Now(), ready: make(chan struct{})}, slices.Clone(s.resumes)
	s.current = l
	s.working.Go(func() { s.live(l, resumes) })
	return l, nil
}

func (s *supervisor) live(l *life, resumes []facts) {
	ctx, cancel := context.WithTimeoutCause(s.ctx, startLimit, fmt.Errorf("it did not register within %s", startLimit))
	in, err := s.start(ctx)
	cancel()
	if err != nil {
		l.err = fmt.Errorf("the plugin did not start: %w", err)
		s.bury(l, err)
		close(l.ready)
		return
	}
	defer in.close()
	s.resume(in, resumes)
	l.in = in
	close(l.ready)
	select {
	case <-in.vm.Done():
		s.bury(l, in.vm.Err())
	case <-s.ctx.Done():
	}
}

// resume does not wait to the end, since a service may need one of the plugin's own hooks in order to start.
func (s *supervisor) resume(in *instance, resumes []facts) {
	done := make(chan struct{})
	s.working.Go(func() {
		defer close(done)
		for _, f := range resumes {
			ctx, cancel := context.WithTimeout(s.ctx, startLimit)
			if err := in.invoke(ctx, f, nil); err != nil && s.ctx.Err() == nil {
				s.log.Error("a part of the plugin did not start again", "part", f.Key, "error", err)
			}
			cancel()
		}
	})
	select {
	case <-done:
	case <-time.After(resumeWait):
	}
}

// bury counts a death once, and arranges the next start.
func (s *supervisor) bury(l *life, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != l || s.ctx.Err() != nil {
		return
	}
	if time.Since(l.born) > steadyAfter {
		s.deaths = 0
	}
	s.deaths++
	pause := pauseAfter(s.deaths)
	s.current, s.lastCause, s.notBefore = nil, cause, time.Now().Add(pause)
	s.log.Error("the plugin's JavaScript has stopped", "error", cause, "pause", pause)
	s.revive()
}

// revive arranges a VM for a plugin that has none, and has work that no call will ask for. The caller holds mu.
func (s *supervisor) revive() {
	if s.current != nil || s.ctx.Err() != nil || !s.resident && len(s.resumes) == 0 {
		return
	}
	pause := time.Until(s.notBefore)
	s.working.Go(func() {
		select {
		case <-time.After(pause):
			_, _ = s.begin() // a failure is buried in its turn
		case <-s.ctx.Done():
		}
	})
}

func pauseAfter(deaths int) time.Duration {
	if deaths <= freeDeaths {
		return 0
	}
	return min(time.Second<<min(deaths-freeDeaths-1, 10), maxPause)
}

// startResident starts a VM that is to be replaced whenever it dies. If it cannot start, that is final.
func (s *supervisor) startResident() error {
	if _, err := s.get(s.ctx); err != nil {
		s.close()
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resident = true
	s.revive()
	return nil
}

// remember makes every later VM get a call before any other.
func (s *supervisor) remember(f facts) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resumes = append(s.resumes, f)
	s.revive() // the VM may have died since it took the call
}

func (s *supervisor) forget(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resumes = slices.DeleteFunc(s.resumes, func(f facts) bool { return f.Key == key })
}

// close ends the VM, and waits until its files, sockets and child processes are gone.
func (s *supervisor) close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.working.Wait()
}
