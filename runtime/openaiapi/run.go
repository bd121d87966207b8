package openaiapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/methods"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

// job is a request of either API, ready to run.
type job struct {
	turns.Request
	// needsCall is true when tool_choice demands a call of a client tool.
	needsCall bool
}

// prepare makes the job for a request. sessionKey is used unless a header names another.
func (a api) prepare(r *http.Request, body common, talk conversation, runID, sessionKey string) (j job, err error) {
	agentID, err := agentOf(body.Model)
	if err != nil {
		return j, err
	}
	named := r.Header.Get("X-Openclaw-Session-Key")
	agent, key, err := a.runner.Roster.Session(cmp.Or(r.Header.Get("X-Openclaw-Agent-Id"), agentID), cmp.Or(named, sessionKey))
	if err != nil {
		return j, err
	}
	if kind := strings.Split(key, ":")[2]; named != "" && (kind == "subagent" || kind == "cron") {
		return j, fmt.Errorf("x-openclaw-session-key cannot name a %s session", kind)
	}
	j.SessionKey, j.RunID = key, runID
	if j.Input, err = talk.input(a.runner.Settings.Mask.Text); err != nil {
		return j, err
	}
	j.Input.Origin = methods.Origin(rpc.ScopesOf(r))
	if typed := r.Header.Get("X-Openclaw-Model"); typed != "" {
		ref, err := a.runner.Models.Choose(typed, agent.Config)
		if err = cmp.Or(rpc.ScopesOf(r).Need(rpc.Admin), err); err != nil {
			return j, err
		}
		j.Input.Models = []string{ref}
	}
	if channel := r.Header.Get("X-Openclaw-Message-Channel"); channel != "" {
		j.instruct(fmt.Sprintf("This conversation is on the channel %.40q.", channel))
	}
	return j, j.offer(body)
}

func (j *job) instruct(text string) {
	j.Input.Instructions = strings.TrimSpace(j.Input.Instructions + "\n\n" + text)
}

// run returns a status of 0 with a reply. A client that hangs up has pressed "stop".
func (a api) run(r *http.Request, j job, stream func(text string)) (turns.Outcome, int, httpapi.Problem) {
	if j.needsCall {
		stream = nil // the text must not go out before it is known that the call comes with it
	}
	outcome, err := a.runner.Do(r.Context(), j.Request, stream)
	if r.Context().Err() != nil {
		_, _ = a.runner.Withdraw(context.WithoutCancel(r.Context()), j.SessionKey, j.RunID) // nobody is left to tell
	}
	status, problem := failure(outcome, err)
	if status == 0 && j.needsCall && len(outcome.Calls) == 0 {
		status, problem = http.StatusBadGateway, httpapi.Problem{Type: "api_error", Message: "tool_choice demands a tool call, and the model made none"}
	}
	return outcome, status, problem
}

func reject(w http.ResponseWriter, err error) {
	if coded, ok := errors.AsType[*rpc.Error](err); ok {
		httpapi.WriteError(w, coded.Status(), "forbidden", coded.Message)
		return
	}
	httpapi.BadRequest(w, err)
}

// agentOf returns "" for the default agent.
func agentOf(model string) (string, error) {
	if model == "" || model == "openclaw" || model == "openclaw/default" {
		return "", nil
	}
	for _, prefix := range []string{"openclaw/", "openclaw:", "agent:"} {
		if id, ok := strings.CutPrefix(model, prefix); ok {
			return id, nil
		}
	}
	return "", fmt.Errorf("the model names an agent here: use openclaw or openclaw/<agent>, not %q", model)
}

// failure returns a status of 0 for a run that gave a reply.
func failure(outcome turns.Outcome, err error) (int, httpapi.Problem) {
	switch {
	case errors.Is(err, plugin.ErrBusy):
		return http.StatusTooManyRequests, httpapi.Problem{Type: "rate_limited", Message: err.Error()}
	case errors.Is(err, turns.ErrStore):
		return http.StatusServiceUnavailable, httpapi.Problem{Type: notStored, Message: err.Error()}
	case errors.Is(err, queue.ErrShutdown):
		return http.StatusServiceUnavailable, httpapi.Problem{Type: "unavailable", Message: err.Error()}
	case err != nil:
		return http.StatusInternalServerError, httpapi.Problem{Type: "api_error", Message: err.Error()}
	case outcome.Status == turns.StatusOK:
		return 0, httpapi.Problem{}
	case outcome.Status == turns.StatusAborted:
		return http.StatusConflict, httpapi.Problem{Type: "aborted", Message: outcome.Error}
	case outcome.Failure != "":
		return http.StatusBadGateway, httpapi.Problem{Type: "model_error", Message: outcome.Error}
	}
	return http.StatusInternalServerError, httpapi.Problem{Type: "api_error", Message: outcome.Error}
}

// notStored is the type of the problem of an input that the store did not take.
const notStored = "store_unavailable"

// refuse tells OpenAI's clients not to retry an input that was stored: the turn has had its retries, and a repeat would be a second message in the session.
func refuse(w http.ResponseWriter, status int, problem httpapi.Problem) {
	if status == http.StatusTooManyRequests || problem.Type == notStored {
		httpapi.RetryLater(w, plugin.BusyPause)
	} else {
		w.Header().Set("X-Should-Retry", "false")
	}
	httpapi.WriteJSON(w, status, httpapi.ErrorBody{Error: problem})
}
