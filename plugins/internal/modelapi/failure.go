package modelapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Fault decodes the error field of an event: it is true when the field holds an error.
type Fault bool

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Fault) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "null", "false", `""`, "{}":
	default:
		*f = true
	}
	return nil
}

// refusal is an error that the server reported, by its status or inside its answer.
type refusal struct {
	status int
	header http.Header
	body   []byte
}

func (r *refusal) Error() string { return "the server reported an error" }

// Refusal is what a [Decoder] returns for an event that reports an error. The call words and classifies it.
func Refusal(event []byte) error { return &refusal{body: bytes.Clone(event)} }

// Failf returns an error whose message starts with the server's name and host.
func Failf(model plugin.Model, kind plugin.Failure, format string, args ...any) *plugin.ModelError {
	server := model.Provider
	if address, err := url.Parse(model.BaseURL); err == nil && address.Host != "" {
		server += " (" + address.Host + ")"
	}
	return &plugin.ModelError{Kind: kind, Message: server + " " + fmt.Sprintf(format, args...)}
}

// Mentions reports whether err is a model error whose message holds one of the lower-case phrases.
func Mentions(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*plugin.ModelError](err)
	return ok && containsAny(strings.ToLower(failure.Message), phrases...)
}

func containsAny(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

func (c Call) explain(err error, connected, stalled bool) error {
	if failure, ok := errors.AsType[*plugin.ModelError](err); ok {
		return failure
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.explain(c.Model)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the URL can hold a secret
	}
	_, badSyntax := errors.AsType[*json.SyntaxError](err)
	_, badType := errors.AsType[*json.UnmarshalTypeError](err)
	detail := quote(c.Model, err.Error())
	switch {
	case !connected && stalled:
		return Failf(c.Model, plugin.FailureUnreachable, "cannot be reached: no connection after %s", c.Model.IdleTimeout)
	case !connected:
		return Failf(c.Model, plugin.FailureUnreachable, "cannot be reached: %s", detail)
	case stalled:
		return Failf(c.Model, plugin.FailureServer, "sent nothing for %s; models.providers.%s.timeoutSeconds sets how long to wait", c.Model.IdleTimeout, c.Model.Provider)
	case errors.Is(err, errWebPage):
		return Failf(c.Model, plugin.FailureRequest, "answered with a web page; check models.providers.%s.baseUrl", c.Model.Provider)
	case badSyntax, badType, errors.Is(err, errTooLarge):
		return Failf(c.Model, plugin.FailureServer, "sent an answer that cannot be read: %s", detail)
	}
	return Failf(c.Model, plugin.FailureServer, "broke off its answer: %s", detail)
}

func (r *refusal) explain(model plugin.Model) error {
	if r.status/100 == 3 {
		failure := Failf(model, plugin.FailureRequest, "redirects to %s, which is not followed; set models.providers.%s.baseUrl to the final address",
			quote(model, withoutSecrets(r.header.Get("Location"))), model.Provider)
		failure.Status = r.status
		return failure
	}
	report := parseReport(r.body)
	kind := report.classify(r.status)
	failure := Failf(model, kind, "%s", summary(kind, r.status, model))
	failure.Status, failure.RetryAfter = r.status, retryAfter(r.header, report)
	if r.status != 0 {
		failure.Message += fmt.Sprintf(" (HTTP %d)", r.status)
	}
	if detail := quote(model, report.message); detail != "" {
		failure.Message += ": " + detail
	}
	return failure
}

func summary(kind plugin.Failure, status int, model plugin.Model) string {
	switch kind {
	case plugin.FailureAuth:
		if model.APIKey == "" && len(model.Headers) == 0 {
			return "needs an API key"
		}
		if status == http.StatusForbidden {
			return "denied access"
		}
		return "did not accept the API key"
	case plugin.FailureBilling:
		return "reports that the account has no credit or quota left"
	case plugin.FailureRateLimit:
		return "is limiting the rate of requests"
	case plugin.FailureOverflow:
		return "says that the conversation is too long for " + model.ID
	case plugin.FailureNotFound:
		return "does not know the model " + model.ID + ", or the baseUrl is wrong"
	case plugin.FailureRequest:
		return "refused the request"
	}
	return "failed"
}

func withoutSecrets(location string) string {
	address, err := url.Parse(location)
	if err != nil || location == "" {
		return "another address"
	}
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}

// quote makes a server's text fit for a chat: one short line, without the secrets that the server may echo.
func quote(model plugin.Model, text string) string {
	const maxRunes = 400
	for _, secret := range secrets(model) {
		text = strings.ReplaceAll(text, secret, "***")
	}
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(runes) > maxRunes {
		runes = append(runes[:maxRunes], '…')
	}
	return string(runes)
}

// secrets leaves out values so short that they are placeholders, or would match ordinary words.
func secrets(model plugin.Model) []string {
	var found []string
	add := func(value string, shortest int) {
		if value = strings.TrimSpace(value); len(value) >= shortest && value != model.Provider {
			found = append(found, value)
		}
	}
	add(model.APIKey, 4)
	for _, value := range model.Headers {
		add(value[strings.LastIndex(value, " ")+1:], 8)
	}
	if address, err := url.Parse(model.BaseURL); err == nil {
		password, _ := address.User.Password()
		add(password, 4)
		for _, values := range address.Query() {
			add(values[0], 8)
		}
	}
	return found
}
