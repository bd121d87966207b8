package examples

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/coder/websocket"
)

const hookToken = "hook-token-5d1e9a77c3"

// faultsBinary builds testdata/faults for all the tests that try to break it.
var faultsBinary = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(filepath.Dir(cli), "faults")
	err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/faults")), os.CopyFS(filepath.Join(dir, "extensions"), os.DirFS("custom-channel/extensions")))
	if err != nil {
		return "", err
	}
	binary := filepath.Join(dir, "gateway")
	if output, err := (project{dir: dir}).try("build", "-o", binary); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return binary, nil
})

// rig is that gateway with a model and a helpdesk of its own.
type rig struct {
	*gateway
	client *http.Client
	// root goes before the paths of the process, when it has a file system of its own.
	root string
	// address is nil while no process is known to hold the port.
	address atomic.Pointer[string]

	mu        sync.Mutex
	delivered []delivery
}

type delivery struct{ ID, Customer, Text string }

// script answers the last message of a request to the model.
type script func(w modelWriter, last struct{ Role, Content string })

type modelWriter struct {
	http.ResponseWriter
	// ctx ends when the gateway hangs up.
	ctx context.Context
}

func (w modelWriter) delta(delta string) error {
	_, err := fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":%s}]}\n\n", delta)
	return errors.Join(err, http.NewResponseController(w.ResponseWriter).Flush())
}

func (w modelWriter) end() {
	fmt.Fprint(w, `data: {"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":7,"completion_tokens":3}}`+"\n\ndata: [DONE]\n\n")
}

func (w modelWriter) say(text string) {
	_ = w.delta(fmt.Sprintf(`{"content":%q}`, text))
	w.end()
}

func (w modelWriter) call(name, arguments string) {
	_ = w.delta(fmt.Sprintf(`{"tool_calls":[{"id":"c1","function":{"name":%q,"arguments":%q}}]}`, name, arguments))
	w.end()
}

// tagOf returns the word that starts with # in a message, whatever the gateway has put around it.
func tagOf(text string) string {
	for word := range strings.FieldsSeq(text) {
		if len(word) > 1 && word[0] == '#' {
			return word
		}
	}
	return "untagged"
}

func echoTag(w modelWriter, last struct{ Role, Content string }) { w.say(tagOf(last.Content)) }

func newRig(t *testing.T, answer script, env ...string) *rig {
	t.Helper()
	binary, err := faultsBinary()
	check(t, err)
	r := &rig{gateway: &gateway{t: t, binary: binary, state: t.TempDir()}, client: &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var asked modelRequest
		if body, _ := io.ReadAll(request.Body); json.Unmarshal(body, &asked) == nil {
			answer(modelWriter{w, request.Context()}, asked.Messages[len(asked.Messages)-1])
		}
	}))
	desk := httptest.NewServer(http.HandlerFunc(r.takeDelivery))
	r.env = append([]string{
		"PATH=" + os.Getenv("PATH"), "OPENCLAW_STATE_DIR=" + r.state, "MODEL_URL=" + model.URL + "/v1", "HELPDESK_URL=" + desk.URL,
		"GATEWAY_TOKEN=" + token, "OPENCLAW_GATEWAY_TOKEN=" + token, "HOOK_TOKEN=" + hookToken,
	}, env...)
	t.Cleanup(func() {
		r.kill()
		model.Close()
		desk.Close()
		r.client.CloseIdleConnections()
		if log := r.log.String(); t.Failed() {
			t.Logf("the end of the gateway's log:\n%s", log[max(0, len(log)-4000):])
		}
	})
	return r
}

func (r *rig) takeDelivery(_ http.ResponseWriter, request *http.Request) {
	var note delivery
	if json.NewDecoder(request.Body).Decode(&note) == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.delivered = append(r.delivered, note)
	}
}

// replies returns what a customer was sent, and how often a delivery came again under its id.
func (r *rig) replies(customer string) (texts []string, repeats int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	seen := map[string]bool{}
	for _, note := range r.delivered {
		switch {
		case note.Customer != customer:
		case seen[note.ID]:
			repeats++
		default:
			seen[note.ID], texts = true, append(texts, note.Text)
		}
	}
	return texts, repeats
}

func (r *rig) awaitReplies(customer string, wanted ...string) {
	r.t.Helper()
	var texts []string
	eventually(r.t, "replies", func() bool {
		texts, _ = r.replies(customer)
		return len(texts) >= len(wanted)
	})
	want(r.t, "replies", strings.Join(texts, " "), strings.Join(wanted, " "))
}

// launch starts the process, with its log going to log, and does not wait for it.
func (r *rig) launch(log io.Writer, wrapper ...string) {
	r.t.Helper()
	args := slices.Concat(wrapper, []string{r.binary, "gateway", "--port", "0"})
	r.process = exec.Command(args[0], args[1:]...)
	r.process.Env, r.process.Stderr = r.env, log
	check(r.t, r.process.Start())
}

// await does not go by the log, which some tests break.
func (r *rig) await() *rig {
	r.t.Helper()
	eventually(r.t, "the start", func() bool {
		var contact struct {
			Value struct {
				URL string
				PID int
			}
		}
		if failure := "gateway: "; strings.Contains("\n"+r.log.String(), "\n"+failure) {
			r.t.Fatal("the gateway did not start")
		}
		data, _ := os.ReadFile(r.root + filepath.Join(r.state, "compiled", "gateway.json"))
		if json.Unmarshal(data, &contact) != nil || contact.Value.PID != r.process.Process.Pid {
			return false
		}
		r.address.Store(&contact.Value.URL)
		return r.send("/readyz", "").status == http.StatusOK
	})
	return r
}

func (r *rig) run() *rig {
	r.t.Helper()
	r.launch(&r.log)
	return r.await()
}

func (r *rig) kill() {
	r.address.Store(nil)
	r.stop(syscall.SIGKILL)
}

func (r *rig) database() string {
	return filepath.Join(r.state, "compiled", "plugins", "sqlite", "gateway.sqlite")
}

// answer has the status 0 when none came.
type answer struct {
	status int
	header http.Header
	body   string
}

func (a answer) ok() bool { return a.status/100 == 2 }

// send is gateway.request for any goroutine, and for a gateway that may be down.
func (r *rig) send(path, body string, headers ...string) answer {
	address := r.address.Load()
	if address == nil {
		return answer{}
	}
	request, _ := http.NewRequest(map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""], *address+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i+1 < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := r.client.Do(request)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(text)}
}

func (r *rig) write(customer, tag string) answer {
	return r.send("/helpdesk", fmt.Sprintf(`{"id":%q,"customer":%q,"text":%[1]q}`, tag, customer))
}

func (r *rig) webhook(session, tag string) answer {
	return r.send("/hooks/agent", fmt.Sprintf(`{"message":%q,"sessionKey":%q,"channel":"helpdesk","to":"webhook"}`, tag, session),
		"Authorization", "Bearer "+hookToken, "Idempotency-Key", tag)
}

func (r *rig) call(method, params string) answer {
	return r.send("/rpc", fmt.Sprintf(`{"method":%q,"params":%s}`, method, params))
}

func chatParams(session, tag string) string {
	return fmt.Sprintf(`{"sessionKey":%q,"message":%q,"idempotencyKey":%[2]q}`, session, tag)
}

func (r *rig) ask(session, text string) answer {
	return r.send("/v1/chat/completions", fmt.Sprintf(`{"messages":[{"role":"user","content":%q}]}`, text), "X-Openclaw-Session-Key", session)
}

// metrics returns each series of a scrape under its name and labels.
func (r *rig) metrics() map[string]float64 {
	values := map[string]float64{}
	for line := range strings.Lines(r.send("/api/diagnostics/prometheus", "").body) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			values[name], _ = strconv.ParseFloat(value, 64)
		}
	}
	return values
}

// connect returns a socket that has logged in as an operator.
func (r *rig) connect() (*websocket.Conn, error) {
	ctx := r.t.Context()
	socket, _, err := websocket.Dial(ctx, *r.address.Load(), nil) //nolint:bodyclose // the library does
	if err != nil {
		return nil, err
	}
	r.t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	err = requestOn(ctx, socket, "connect", `{"minProtocol":4,"maxProtocol":4,"client":{"id":"cli","mode":"cli"},"scopes":["operator.admin"],"auth":{"token":"`+token+`"}}`)
	if err != nil {
		return nil, err
	}
	if hello, err := responseOn(ctx, socket); !strings.Contains(hello, "hello-ok") {
		return nil, errors.Join(err, errors.New(hello))
	}
	return socket, nil
}

func requestOn(ctx context.Context, socket *websocket.Conn, method, params string) error {
	return socket.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"type":"req","id":"1","method":%q,"params":%s}`, method, params))
}

func responseOn(ctx context.Context, socket *websocket.Conn) (string, error) {
	for {
		if _, data, err := socket.Read(ctx); err != nil || strings.HasPrefix(string(data), `{"type":"res"`) {
			return string(data), err
		}
	}
}
