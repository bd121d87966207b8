package network

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"syscall"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// endpoint is an address in the shape of Node's socket.address().
type endpoint struct {
	Address string `json:"address,omitempty"`
	Family  string `json:"family,omitempty"`
	Port    int    `json:"port,omitempty"`
}

// endpointOf is empty for what is not an IP address with a port.
func endpointOf(address string) endpoint {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return endpoint{}
	}
	found := endpoint{Address: host, Family: "IPv4"}
	found.Port, _ = strconv.Atoi(port)
	if strings.Contains(host, ":") {
		found.Family = "IPv6"
	}
	return found
}

// systemError words a failed call as Node does: "connect ECONNREFUSED 127.0.0.1:80".
func systemError(call string, err error, at endpoint) *engine.Error {
	code, errno := engine.ErrnoOf(err)
	var timeout net.Error
	switch {
	case errors.As(err, &timeout) && timeout.Timeout():
		code, errno = engine.ErrnoOf(syscall.ETIMEDOUT)
	case errors.Is(err, io.ErrClosedPipe):
		code, errno = engine.ErrnoOf(syscall.EPIPE)
	case !errors.As(err, new(syscall.Errno)):
		return &engine.Error{Message: err.Error(), Syscall: call}
	}
	failure := &engine.Error{Code: code, Errno: errno, Syscall: call, Message: call + " " + code}
	if at.Address != "" {
		failure.Message += " " + at.Address
		failure.Props = map[string]any{"address": at.Address}
		if at.Port != 0 {
			failure.Message += ":" + strconv.Itoa(at.Port)
			failure.Props["port"] = at.Port
		}
	}
	return failure
}

// libuv's numbers for the failures of getaddrinfo.
const (
	errnoNoName   = -3008
	errnoTryAgain = -3001
)

func lookupError(name string, err error) *engine.Error {
	code, errno := "ENOTFOUND", errnoNoName
	if failure := (*net.DNSError)(nil); errors.As(err, &failure) && !failure.IsNotFound {
		code, errno = "EAI_AGAIN", errnoTryAgain
	}
	return &engine.Error{
		Code: code, Errno: errno, Syscall: "getaddrinfo", Message: "getaddrinfo " + code + " " + name,
		Props: map[string]any{"hostname": name},
	}
}

// connectionError words whatever can go wrong between a name and an open, secured connection.
func connectionError(err error) *engine.Error {
	var (
		worded      *engine.Error
		name        *net.DNSError
		certificate *tls.CertificateVerificationError
		operation   *net.OpError
	)
	switch {
	case errors.As(err, &worded):
		return worded
	case errors.As(err, &name):
		return lookupError(name.Name, name)
	case errors.As(err, &certificate):
		return certificateError(certificate.Err, certificate.UnverifiedCertificates)
	case errors.As(err, new(tls.RecordHeaderError)):
		return &engine.Error{Code: "ERR_SSL_WRONG_VERSION_NUMBER", Message: err.Error()}
	case !errors.As(err, &operation):
		return &engine.Error{Message: err.Error()}
	case operation.Op == "proxyconnect":
		return connectionError(operation.Err)
	case operation.Op != "dial" || operation.Addr == nil:
		return systemError(operation.Op, err, endpoint{})
	case operation.Net == "unix":
		return systemError("connect", err, endpoint{Address: operation.Addr.String()})
	}
	return systemError("connect", err, endpointOf(operation.Addr.String()))
}

func isEOF(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }
