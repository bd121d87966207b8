// Package webhooks turns requests from other systems into inputs: OpenClaw's /hooks routes, and signed webhooks.
package webhooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/session"
	"github.com/openclaw-go/openclaw/runtime/turns"
	"github.com/openclaw-go/openclaw/schema"
)

// Routes returns the routes that the config sets up.
func Routes(runner *turns.Runner, meter *plugin.Meter) []plugin.Route {
	config := runner.Settings.Config
	var routes []plugin.Route
	if config.Hooks.Enabled {
		h := &hooks{runner: runner, config: config.Hooks, guard: &httpapi.Guard{
			Secrets: []string{config.Hooks.Token}, Header: "X-Openclaw-Token", Limit: config.Gateway.Auth.RateLimit,
		}}
		h.prefix = "/" + strings.Trim(config.Hooks.Path, "/")
		routes = append(routes, plugin.Route{Path: h.prefix, Prefix: true, Auth: plugin.AuthPlugin, Handler: measured(meter, "hooks", h.serve)})
	}
	for name, webhook := range config.Webhooks {
		routes = append(routes, plugin.Route{Path: webhook.Path, Auth: plugin.AuthPlugin, Handler: measured(meter, name, signed{runner, name, webhook}.serve)})
	}
	return routes
}

type hooks struct {
	runner *turns.Runner
	config schema.Hooks
	prefix string
	guard  *httpapi.Guard
}

// action is the body of /hooks/agent and /hooks/wake, and what a mapping makes of any other.
type action struct {
	Message           string `json:"message"`
	Text              string `json:"text"`
	Mode              string `json:"mode"`
	Name              string `json:"name"`
	AgentID           string `json:"agentId"`
	SessionKey        string `json:"sessionKey"`
	Deliver           *bool  `json:"deliver"`
	Channel           string `json:"channel"`
	To                string `json:"to"`
	Model             string `json:"model"`
	TimeoutSeconds    int    `json:"timeoutSeconds"`
	WaitForCompletion bool   `json:"waitForCompletion"`

	wake bool
	// ownKey is true when SessionKey is the config's, untouched by the request.
	ownKey bool
}

type receipt struct {
	OK         bool        `json:"ok"`
	Error      string      `json:"error,omitempty"`
	RunID      string      `json:"runId,omitempty"`
	Mode       string      `json:"mode,omitempty"`
	Duplicate  bool        `json:"duplicate,omitempty"`
	Ignored    bool        `json:"ignored,omitempty"`
	Completion *completion `json:"completion,omitempty"`
}

// completion leaves out the reply: a hook's token is for giving input, not for reading.
type completion struct {
	Status    turns.Status `json:"status"`
	Delivered bool         `json:"delivered"`
}

var errNoMapping = errors.New("no mapping matches this request")

func refuse(w http.ResponseWriter, status int, err error) {
	httpapi.WriteJSON(w, status, receipt{Error: err.Error()})
}

func (h *hooks) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Has("token") {
		refuse(w, http.StatusBadRequest, errors.New("send the token in the Authorization header, since URLs end up in logs"))
		return
	}
	if !h.guard.Admit(w, r) {
		return
	}
	body, ok := httpapi.ReadBody(w, r, h.config.MaxBodyBytes)
	if !ok {
		return
	}
	name := strings.Trim(strings.TrimPrefix(r.URL.Path, h.prefix), "/")
	act, err := h.action(name, r, body)
	if errors.Is(err, errNoMapping) {
		refuse(w, http.StatusNotFound, err)
		return
	}
	var request turns.Request
	if err == nil {
		request, err = h.request(act)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	if key := cmp.Or(r.Header.Get("Idempotency-Key"), r.Header.Get("X-Openclaw-Idempotency-Key")); key != "" {
		request.RunID = "hook:" + name + ":" + key
	}
	accept(r.Context(), w, h.runner, request, act)
}

func (h *hooks) action(name string, r *http.Request, body []byte) (action, error) {
	if name != "wake" && name != "agent" {
		return h.mapped(name, r, body)
	}
	act, err := httpapi.Decode[action](body)
	act.wake = name == "wake"
	return act, err
}

func (h *hooks) request(act action) (turns.Request, error) {
	a, key, err := h.session(act)
	if err != nil {
		return turns.Request{}, err
	}
	field, text := "message", act.Message
	if act.wake {
		field, text = "text", act.Text
	}
	input := turns.Input{
		Trigger: plugin.TriggerWebhook, Text: agent.Untrusted(cmp.Or(act.Name, "a webhook"), text),
		Note: act.wake && act.Mode == "next-heartbeat", TimeoutSeconds: act.TimeoutSeconds,
	}
	switch {
	case strings.TrimSpace(text) == "":
		return turns.Request{}, fmt.Errorf("%s is required", field)
	case act.wake && !slices.Contains([]string{"", "now", "next-heartbeat"}, act.Mode):
		return turns.Request{}, errors.New("mode must be now or next-heartbeat")
	case act.TimeoutSeconds < 0:
		return turns.Request{}, errors.New("timeoutSeconds cannot be negative")
	case act.Model != "":
		input.Models = make([]string, 1)
		input.Models[0], err = h.runner.Models.Choose(act.Model, a.Config)
	}
	if *cmp.Or(act.Deliver, new(true)) && err == nil {
		err = deliverTo(&input, h.runner, act.Channel, act.To)
	}
	return turns.Request{SessionKey: key, Input: input}, err
}

func (h *hooks) session(act action) (*agent.Agent, string, error) {
	key := act.SessionKey
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(key), strings.ToLower(prefix)) }
	switch prefixes := h.config.AllowedSessionKeyPrefixes; {
	case key == "" && !act.wake:
		key = cmp.Or(h.config.DefaultSessionKey, "hook:"+session.NewID())
	case key == "" || act.ownKey:
	case !h.config.AllowRequestSessionKey:
		return nil, "", errors.New("a request may not choose its session unless hooks.allowRequestSessionKey is true")
	case len(prefixes) > 0 && !slices.ContainsFunc(prefixes, hasPrefix):
		return nil, "", fmt.Errorf("sessionKey must start with one of %s", strings.Join(prefixes, ", "))
	}
	a, key, err := h.runner.Roster.Session(act.AgentID, key)
	if err != nil {
		return nil, "", err
	}
	allows := func(id string) bool { return id == "*" || plan.NormalizeAgentID(id) == a.ID }
	if allowed := h.config.AllowedAgentIDs; allowed != nil && !slices.ContainsFunc(allowed, allows) {
		return nil, "", fmt.Errorf("the agent %s is not in hooks.allowedAgentIds", a.ID)
	}
	return a, key, nil
}

func deliverTo(input *turns.Input, runner *turns.Runner, channel, to string) error {
	if channel == "last" {
		channel = ""
	}
	if _, linked := runner.Registry.Channels[channel]; channel != "" && !linked {
		return fmt.Errorf("this gateway has no channel %q", channel)
	}
	if channel == "" && to != "" {
		return errors.New("to needs a channel")
	}
	input.ReplyTo, input.ReplyToLast = plugin.Chat{Channel: channel, ID: to}, true
	return nil
}

// accept answers only once the input is stored, so that a sender which retries on failure loses nothing.
func accept(ctx context.Context, w http.ResponseWriter, runner *turns.Runner, request turns.Request, act action) {
	runID, fresh, err := runner.Submit(ctx, request)
	if err != nil {
		httpapi.RetryLater(w, plugin.BusyPause)
		if errors.Is(err, plugin.ErrBusy) {
			refuse(w, http.StatusTooManyRequests, plugin.ErrBusy)
			return
		}
		runner.Log.Error("cannot store a webhook", "error", err)
		refuse(w, http.StatusServiceUnavailable, errors.New("the gateway cannot store this now"))
		return
	}
	answer := receipt{OK: true, RunID: runID, Duplicate: !fresh}
	if act.wake {
		answer.Mode = cmp.Or(act.Mode, "now")
	}
	if act.WaitForCompletion {
		if outcome, err := runner.Wait(ctx, runID); err == nil {
			answer.Completion = &completion{Status: outcome.Status, Delivered: outcome.Delivered}
		}
	}
	httpapi.WriteJSON(w, http.StatusOK, answer)
}
