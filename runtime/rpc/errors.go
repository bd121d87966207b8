package rpc

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// The codes of an Error.
const (
	CodeInvalid     = "INVALID_REQUEST"
	CodeForbidden   = "FORBIDDEN"
	CodeNotPaired   = "NOT_PAIRED"
	CodeUnavailable = "UNAVAILABLE"
)

const (
	detailNotFound = "NOT_FOUND"
	detailBusy     = "BUSY"
)

// Error is a call that failed.
type Error struct {
	Code         string  `json:"code"`
	Message      string  `json:"message"`
	Details      Details `json:"details,omitzero"`
	Retryable    bool    `json:"retryable,omitempty"`
	RetryAfterMs int64   `json:"retryAfterMs,omitempty"`
	// Payload goes into the response beside the error.
	Payload json.RawMessage `json:"-"`
}

// Details let a client tell failures apart.
type Details struct {
	Code             string   `json:"code,omitempty"`
	Reason           string   `json:"reason,omitempty"`
	RequestID        string   `json:"requestId,omitempty"`
	NextStep         string   `json:"recommendedNextStep,omitempty"`
	ExpectedProtocol int      `json:"expectedProtocol,omitempty"`
	MissingScope     string   `json:"missingScope,omitempty"`
	RequiredScopes   []string `json:"requiredScopes,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Is lets plugin.ErrNotFound and plugin.ErrBusy cross the wire.
func (e *Error) Is(target error) bool {
	return e.Details.Code == detailNotFound && target == plugin.ErrNotFound || e.Details.Code == detailBusy && target == plugin.ErrBusy
}

// Status returns the HTTP status that stands for the failure.
func (e *Error) Status() int {
	switch {
	case e.Details.Code == detailBusy:
		return http.StatusTooManyRequests
	case e.Code == CodeUnavailable:
		return http.StatusServiceUnavailable
	case e.Code == CodeForbidden:
		return http.StatusForbidden
	case e.Details.Code == detailNotFound:
		return http.StatusNotFound
	}
	return http.StatusBadRequest
}

// Unavailable marks a failure that is not the caller's fault.
func Unavailable(err error) error {
	if errors.Is(err, plugin.ErrBusy) {
		return Busy(err.Error())
	}
	return &Error{Code: CodeUnavailable, Message: err.Error()}
}

// Busy refuses a call that met a limit and did nothing.
func Busy(message string) *Error {
	return &Error{Code: CodeUnavailable, Message: message, Details: Details{Code: detailBusy}, Retryable: true, RetryAfterMs: plugin.BusyPause.Milliseconds()}
}
