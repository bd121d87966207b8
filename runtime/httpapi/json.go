// Package httpapi holds what the gateway's HTTP routes share: routing, auth, limits and JSON.
package httpapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Problem is the inside of an error response, in OpenAI's shape.
type Problem struct {
	Message string `json:"message"`
	Type    string `json:"type"`
}

// ErrorBody is an error response.
type ErrorBody struct {
	Error Problem `json:"error"`
}

// WriteJSON answers with a value.
func WriteJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(answerTimeout))
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the caller has gone
}

// WriteError answers with an error.
func WriteError(w http.ResponseWriter, status int, kind, message string) {
	WriteJSON(w, status, ErrorBody{Problem{Message: message, Type: kind}})
}

// BadRequest answers that the request is at fault.
func BadRequest(w http.ResponseWriter, err error) {
	WriteError(w, http.StatusBadRequest, "invalid_request_error", err.Error())
}

// ReadBody returns the body of a POST of at most limit bytes. If it fails, the request has been answered.
func ReadBody(w http.ResponseWriter, r *http.Request, limit int) ([]byte, bool) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		WriteError(w, http.StatusMethodNotAllowed, "invalid_request_error", "Use POST.")
		return nil, false
	}
	if r.ContentLength > int64(limit) {
		refuseBody(w, &http.MaxBytesError{Limit: int64(limit)})
		return nil, false
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(limit)))
	if err != nil {
		refuseBody(w, err)
		return nil, false
	}
	return body, true
}

// ReadJSON is ReadBody followed by Decode.
func ReadJSON[T any](w http.ResponseWriter, r *http.Request, limit int) (value T, ok bool) {
	body, ok := ReadBody(w, r, limit)
	if !ok {
		return value, false
	}
	value, err := Decode[T](body)
	if err != nil {
		BadRequest(w, err)
	}
	return value, err == nil
}

// Decode reads JSON, and words a fault without Go's type names.
func Decode[T any](body []byte) (value T, err error) {
	err = DecodeInto(body, &value)
	return value, err
}

// DecodeInto is Decode for a pointer to a value.
func DecodeInto(body []byte, target any) error {
	err := json.Unmarshal(body, target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	} else if ok {
		return fmt.Errorf("expected a JSON object, not a JSON %s", wrong.Value)
	}
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the JSON is broken at byte %d: %w", broken.Offset, err)
	}
	return err
}
