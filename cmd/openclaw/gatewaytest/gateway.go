package gatewaytest

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/cli"
	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/settings"
)

// Gateway is a project's gateway, across its restarts.
type Gateway struct {
	Model *Model
	// Chat is the channel "chat", which works once the config has channels.chat.
	Chat *Chat
	// URL and Client reach the running gateway.
	URL    string
	Client *http.Client
	// Caller is the address that Client's requests seem to come from, without TCP.
	Caller   string
	StateDir string
	Built    cli.Gateway
	// Running is nil while the gateway is down.
	Running *gateway.Gateway

	t       testing.TB
	project Project
	environ []string
	store   *mortalStore
	log     lockedBuffer
	// skew is how far the gateway's clock is from the system's.
	skew atomic.Int64
}

// Start compiles a project and starts its gateway, until the test ends.
func Start(t testing.TB, project Project) *Gateway {
	t.Helper()
	g := New(t, project)
	g.Start()
	return g
}

// New compiles a project, for a test that has something to do before the start.
func New(t testing.TB, project Project) *Gateway {
	t.Helper()
	g, err := TryNew(t, project)
	if err != nil {
		t.Fatalf("the project does not compile: %v", err)
	}
	return g
}

// TryNew is New for a project that may not compile.
func TryNew(t testing.TB, project Project) (*Gateway, error) {
	g := newGateway(t, &chatService{})
	return g, g.Rebuild(project)
}

func newGateway(t testing.TB, chats *chatService) *Gateway {
	g := &Gateway{t: t, Model: &Model{}, Chat: &Chat{chatService: chats}, StateDir: t.TempDir(), Caller: "127.0.0.1"}
	t.Cleanup(func() {
		g.Stop()
		if t.Failed() {
			t.Logf("the gateway's log:\n%s", g.Log())
		}
	})
	return g
}

// Rebuild compiles another project for the next start on the same state.
func (g *Gateway) Rebuild(project Project) error {
	plugins := cli.Plugins{}
	if !project.Bare {
		plugins = cli.Plugins{"fake-model": g.Model.register, "fake-chat": g.Chat.register}
	}
	maps.Copy(plugins, project.Plugins)
	project.Plugins = plugins
	built, lifted, err := Compile(project)
	g.Built, g.project = built, project
	g.environ = append([]string{"PATH=" + os.Getenv("PATH"), "TEST_TOKEN=" + Token, "HOME=" + filepath.Join(g.StateDir, "home"), "OPENCLAW_STATE_DIR=" + g.StateDir}, project.Env...)
	for name, value := range lifted {
		g.environ = append(g.environ, name+"="+value)
	}
	return err
}

// Start starts the gateway and fails the test if it does not become ready.
func (g *Gateway) Start() {
	g.t.Helper()
	if err := g.TryStart(); err != nil {
		g.t.Fatalf("the gateway did not start: %v", err)
	}
}

// TryStart starts the gateway.
func (g *Gateway) TryStart() error {
	ctx := context.Background()
	s, err := settings.Resolve(ctx, g.Built.Plan, settings.Sources{Environ: g.environ, StateDir: g.StateDir, Home: filepath.Join(g.StateDir, "home")})
	if err != nil {
		return err
	}
	g.Running, err = gateway.Load(gateway.Options{
		Settings: s, Files: g.Built.Files, Plugins: g.Built.Plugins, Version: g.Built.Version, Log: s.Logger(&g.log, slog.LevelDebug),
		Clock: g.Now,
	})
	if err != nil {
		return err
	}
	g.store = &mortalStore{}
	g.Running.Registry.OpenStore = g.store.wrap(g.Running.Registry.OpenStore)
	listener, err := g.listen()
	if err == nil {
		err = g.Running.Serve(ctx, listener)
	}
	if err != nil {
		g.Stop()
	}
	return err
}

func (g *Gateway) listen() (listener net.Listener, err error) {
	transport := &http.Transport{DisableKeepAlives: true}
	if g.project.TCP {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, err
		}
	} else {
		pipes := newPipeListener()
		listener = pipes
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return pipes.dial(ctx, g.Caller) }
	}
	scheme := "http://"
	if g.Running.Settings.Config.Gateway.TLS.Enabled {
		scheme, transport.TLSClientConfig = "https://", &tls.Config{InsecureSkipVerify: true}
	}
	g.URL, g.Client = scheme+listener.Addr().String(), &http.Client{Transport: transport}
	return listener, nil
}

// Stop shuts the gateway down as a signal would, but gives running turns no time to finish.
func (g *Gateway) Stop() { g.StopWithin(0) }

// StopWithin gives running turns that long.
func (g *Gateway) StopWithin(drain time.Duration) {
	if g.Running != nil {
		ctx, cancel := context.WithTimeout(context.Background(), drain)
		defer cancel()
		g.Running.Close(ctx)
		g.Running = nil
	}
}

// Crash ends the gateway as SIGKILL would: nothing more reaches the store.
func (g *Gateway) Crash() {
	g.FailWrites(true)
	g.store.muted.Store(true)
	g.Stop()
}

// SetClock moves the gateway's time of day, as an operator or a time server would. Timers do not notice.
func (g *Gateway) SetClock(by time.Duration) { g.skew.Add(int64(by)) }

// Now returns the gateway's time of day.
func (g *Gateway) Now() time.Time { return time.Now().Add(time.Duration(g.skew.Load())) }

// FailWrites makes the store refuse every write, or work again.
func (g *Gateway) FailWrites(fail bool) { g.store.dead.Store(fail) }

// LoseAnswer makes the next commit succeed and yet give an error, as a connection that breaks would.
func (g *Gateway) LoseAnswer() { g.store.losesAnswer.Store(true) }

// Log returns all that the gateway has logged.
func (g *Gateway) Log() string { return g.log.String() }

// Request calls the gateway with its token. Headers are name and value in turn; an empty value removes one.
// A body makes it a POST.
func (g *Gateway) Request(path, body string, headers ...string) (status int, response string) {
	g.t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequest(method, g.URL+path, strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	request.Header.Set("Authorization", "Bearer "+Token)
	for i := 0; i+1 < len(headers); i += 2 {
		if request.Header.Del(headers[i]); headers[i+1] != "" {
			request.Header.Set(headers[i], headers[i+1])
		}
	}
	answer, err := g.Client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer answer.Body.Close()
	data, _ := io.ReadAll(answer.Body) // a response that breaks off fails the test's comparison
	return answer.StatusCode, string(data)
}

// Ask sends the operator's message to the default agent's main session, or to the session with the given key, and returns the reply.
func (g *Gateway) Ask(text string, sessionKey ...string) string {
	g.t.Helper()
	content, _ := json.Marshal(text) // a string always encodes
	status, body := g.Request("/v1/chat/completions", `{"model":"openclaw","messages":[{"role":"user","content":`+string(content)+`}]}`,
		"X-Openclaw-Session-Key", append(sessionKey, "main")[0])
	var completion struct {
		Choices []struct{ Message struct{ Content string } }
	}
	if err := json.Unmarshal([]byte(body), &completion); err != nil || status != http.StatusOK {
		return "failed: " + body
	}
	return completion.Choices[0].Message.Content
}

// Call calls an RPC method and returns its JSON result, or "failed: " and the error.
func (g *Gateway) Call(method, params string) string {
	response, err := g.Running.Call(context.Background(), rpc.Request{Method: method, Params: json.RawMessage(params)})
	if err == nil && response.Error != nil {
		err = response.Error
	}
	if err != nil {
		return "failed: " + err.Error()
	}
	return string(response.Payload)
}

// Command runs a command of the built binary. To reach a running gateway it needs TCP.
func (g *Gateway) Command(args ...string) (status int, output string) {
	var printed lockedBuffer
	status = cli.Run(context.Background(), g.Built, cli.Process{
		Executable: filepath.Join(g.StateDir, "gateway"), Args: args, Environ: g.environ,
		Stdin: strings.NewReader(""), Stdout: &printed, Stderr: &printed,
	})
	return status, printed.String()
}

// UseTool has the model call one tool in the main session, or the given one, and returns the result that it was handed.
func (g *Gateway) UseTool(name, arguments string, sessionKey ...string) string {
	g.t.Helper()
	g.Model.Script(CallThenEcho(name, arguments))
	return g.Ask("go", sessionKey...)
}

// Store returns the running gateway's store.
func (g *Gateway) Store() plugin.Store { return g.store }

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
