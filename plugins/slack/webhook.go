package slack

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/openclaw-go/openclaw/plugins/internal/chathttp"
)

const (
	largestEvent = 1 << 20
	// intakeLimit covers the wait for earlier events and the download of files.
	intakeLimit = 10 * time.Minute
)

// serve answers the Events API. Accounts may share a path: the signature and the workspace tell them apart.
func (all apps) serve(w http.ResponseWriter, r *http.Request) bool {
	var served []*app
	for _, a := range all {
		if a.usesHTTP() && a.WebhookPath == r.URL.Path {
			served = append(served, a)
		}
	}
	if len(served) == 0 || r.Method != http.MethodPost {
		return false
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestEvent))
	if err != nil {
		http.Error(w, "the body is too large or cut off", http.StatusRequestEntityTooLarge)
		return true
	}
	if served = slices.DeleteFunc(served, func(a *app) bool { return !a.signed(r.Header, body) }); len(served) == 0 {
		http.Error(w, "the signature is wrong or more than five minutes old", http.StatusUnauthorized)
		return true
	}
	answer(r.Context(), w, body, served)
	return true
}

func (a *app) signed(header http.Header, body []byte) bool {
	verifier, err := slackapi.NewSecretsVerifier(header, a.SigningSecret)
	if err == nil {
		_, err = verifier.Write(body)
	}
	return err == nil && verifier.Ensure() == nil
}

func answer(ctx context.Context, w http.ResponseWriter, body []byte, served []*app) {
	var request struct {
		Type      string `json:"type"`
		Challenge string `json:"challenge"`
	}
	if json.Unmarshal(body, &request) != nil {
		return // a form: a slash command, a button or a certificate check
	}
	if request.Type == "url_verification" {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"challenge": request.Challenge}) // Slack asks again
		return
	}
	// Slack hangs up after three seconds. A slow download must still finish, or each retry would start it afresh.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), intakeLimit)
	defer cancel()
	for _, a := range served {
		if err := a.takeInTurn(ctx, body); err != nil {
			a.log.Warn("a message is not stored, and is left for Slack to send again", "error", err)
			chathttp.Answer(w, chathttp.NotStored(err))
			return
		}
	}
}

func (a *app) takeInTurn(ctx context.Context, body []byte) error {
	select {
	case a.intake <- struct{}{}:
		defer func() { <-a.intake }()
		return a.take(ctx, body)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
