package engine

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"strconv"
	"syscall"
)

// Error is an error of an operation, in the form that JavaScript sees.
type Error struct {
	// Name is that of a global class such as TypeError, or else only the error's name. The default is Error.
	Name    string `json:"name,omitempty"`
	Message string `json:"message"`
	Code    string `json:"code,omitempty"`
	Errno   int    `json:"errno,omitempty"`
	Syscall string `json:"syscall,omitempty"`
	Path    string `json:"path,omitempty"`
	Dest    string `json:"dest,omitempty"`
	// Props are further properties, such as address and port.
	Props map[string]any `json:"props,omitempty"`
	// Cause becomes the property cause.
	Cause error `json:"cause,omitempty"`
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

var errBadHandle error = syscall.EBADF

// SystemError words a failure as Node does: "ENOENT: no such file or directory, open '/x'". Empty parts are left out.
func SystemError(err error, call, path, dest string) *Error {
	known := errnoOf(err)
	e := &Error{Code: known.Code, Errno: known.Number, Syscall: call, Path: path, Dest: dest}
	e.Message = known.Code + ": " + known.Text
	if call != "" {
		e.Message += ", " + call
	}
	if path != "" {
		e.Message += " '" + path + "'"
	}
	if dest != "" {
		e.Message += " -> '" + dest + "'"
	}
	return e
}

// asError gives a Go error, and each of its causes, the properties that Node's would have.
func asError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		converted := *e
		if e.Cause != nil {
			converted.Cause = asError(e.Cause)
		}
		return &converted
	}
	if errors.Is(err, context.Canceled) {
		return &Error{Name: "AbortError", Code: "ABORT_ERR", Message: "The operation was aborted"}
	}
	if e, ok := errors.AsType[*net.DNSError](err); ok {
		return lookupError(e)
	}
	if e, ok := errors.AsType[*net.OpError](err); ok {
		return socketError(e)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return SystemError(e.Err, e.Op, e.Path, "")
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return SystemError(e.Err, e.Op, e.Old, e.New)
	}
	if e, ok := errors.AsType[*os.SyscallError](err); ok {
		return SystemError(e.Err, e.Syscall, "", "")
	}
	if _, ok := errors.AsType[syscall.Errno](err); ok {
		return SystemError(err, "", "", "")
	}
	return &Error{Message: err.Error()}
}

func lookupError(err *net.DNSError) *Error {
	code, number := "EAI_AGAIN", -3001
	if err.IsNotFound {
		code, number = "ENOTFOUND", -3008
	}
	return &Error{
		Message: "getaddrinfo " + code + " " + err.Name, Code: code, Errno: number, Syscall: "getaddrinfo",
		Props: map[string]any{"hostname": err.Name},
	}
}

func socketError(err *net.OpError) *Error {
	known := errnoOf(err)
	if known.Code == unknownCode {
		return &Error{Message: err.Error()}
	}
	e := &Error{Code: known.Code, Errno: known.Number, Syscall: err.Op}
	if err.Op == "dial" {
		e.Syscall = "connect"
	}
	e.Message = e.Syscall + " " + e.Code
	if err.Addr == nil || err.Op != "dial" && err.Op != "listen" {
		return e
	}
	e.Message += " " + err.Addr.String()
	e.Props = map[string]any{"address": err.Addr.String()}
	if address, port, err := net.SplitHostPort(err.Addr.String()); err == nil {
		number, _ := strconv.Atoi(port)
		e.Props = map[string]any{"address": address, "port": number}
	}
	return e
}
