package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// gateway is one installation, of either kind.
type gateway struct {
	home, state string
	env         []string
	model       *model
	// program is the built binary or OpenClaw's command.
	program string

	url     string
	process *os.Process
	ended   chan struct{}
}

func (g *gateway) config() string    { return filepath.Join(g.state, "openclaw.json") }
func (g *gateway) skillsDir() string { return filepath.Join(g.state, "workspace", "skills") }

func (g *gateway) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = g.home, g.env
	return command
}

// build keeps the caller's environment, for Go's caches.
func (g *gateway) build(compiler string, flags ...string) error {
	g.program = filepath.Join(g.home, "gateway")
	return run(exec.Command(compiler, append([]string{"build", "-c", g.config(), "-o", g.program}, flags...)...))
}

// start returns when /readyz answers 200.
func (g *gateway) start() error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	g.url = "http://" + free.Addr().String()
	_, port, err := net.SplitHostPort(free.Addr().String())
	if err = errors.Join(err, free.Close()); err != nil {
		return err
	}
	var log bytes.Buffer
	command := g.command(g.program, "gateway", "--port", port)
	command.Stdout, command.Stderr, command.WaitDelay = &log, &log, time.Second
	if err := command.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	g.process, g.ended = command.Process, ended
	go func() {
		_ = command.Wait() // an early end shows below, with the log
		close(ended)
	}()
	for began := time.Now(); time.Since(began) < 4*time.Minute; {
		if _, err := g.call(http.MethodGet, "/readyz", ""); err == nil {
			return nil
		}
		select {
		case <-ended:
			return fmt.Errorf("%s ended before it was ready:\n%s", g.program, &log)
		case <-time.After(200*time.Microsecond + time.Since(began)/100):
		}
	}
	g.stop()
	return fmt.Errorf("%s did not become ready:\n%s", g.program, &log)
}

func (g *gateway) stop() {
	if g.process == nil {
		return
	}
	_ = g.process.Signal(syscall.SIGTERM) // it may have ended
	select {
	case <-g.ended:
	case <-time.After(30 * time.Second):
		_ = g.process.Kill()
		<-g.ended
	}
	g.process = nil
}

func (g *gateway) call(method, path, body string) (string, error) {
	request, err := http.NewRequest(method, g.url+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := (&http.Client{Timeout: 3 * time.Minute}).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %d: %s", path, response.StatusCode, reply)
	}
	return string(reply), err
}

// turn sends a message to a stored session, and makes sure that the model answered it.
func (g *gateway) turn(user string) error {
	calls := g.model.calls.Load()
	reply, err := g.call(http.MethodPost, "/v1/chat/completions", `{"model":"openclaw/main","user":"`+user+`","messages":[{"role":"user","content":"ping"}]}`)
	if err == nil && (!strings.Contains(reply, answer) || g.model.calls.Load() == calls) {
		err = fmt.Errorf("a turn was not answered by the model: %s", reply)
	}
	return err
}
