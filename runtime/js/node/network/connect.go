package network

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// place is where to connect or listen: a socket file, or a host and a port.
type place struct {
	Path   string `json:"path"`
	Host   string `json:"host"`
	Port   int    `json:"port"`
	Family int    `json:"family"`
}

// resolve gives the network and address for package net; protocol is tcp or udp.
func (p place) resolve(host *engine.Host, protocol string) (network, address string) {
	switch {
	case strings.HasPrefix(p.Path, "\x00"):
		return "unix", "@" + p.Path[1:]
	case p.Path != "":
		return "unix", host.Abs(p.Path)
	case p.Family != 0:
		protocol += strconv.Itoa(p.Family)
	}
	return protocol, net.JoinHostPort(p.Host, strconv.Itoa(p.Port))
}

// connection describes an open socket or listener to JavaScript.
type connection struct {
	Handle int      `json:"handle"`
	Local  endpoint `json:"local"`
	Remote endpoint `json:"remote"`
}

func addConnection(host *engine.Host, conn net.Conn) connection {
	added := connection{Handle: host.Add(newSocket(conn))}
	if _, ok := conn.(*net.TCPConn); ok {
		added.Local, added.Remote = endpointOf(conn.LocalAddr().String()), endpointOf(conn.RemoteAddr().String())
	}
	return added
}

type dialOptions struct {
	place
	LocalAddress string `json:"localAddress"`
	LocalPort    int    `json:"localPort"`
	// FallbackMs is the wait before the other IP family is tried; if negative, addresses are tried in turn.
	FallbackMs int `json:"fallbackDelay"`
}

func connect(ctx context.Context, host *engine.Host, in dialOptions) (connection, error) {
	dialer := net.Dialer{FallbackDelay: time.Duration(in.FallbackMs) * time.Millisecond}
	if in.LocalAddress != "" || in.LocalPort != 0 {
		dialer.LocalAddr = &net.TCPAddr{IP: net.ParseIP(in.LocalAddress), Port: in.LocalPort}
	}
	network, address := in.resolve(host, "tcp")
	conn, err := dialer.DialContext(ctx, network, address)
	switch {
	case err != nil && in.Path != "":
		return connection{}, systemError("connect", err, endpoint{Address: in.Path})
	case err != nil:
		return connection{}, connectionError(err)
	}
	return addConnection(host, conn), nil
}

func listen(ctx context.Context, host *engine.Host, in place) (connection, error) {
	// Go would take 0.0.0.0 to mean IPv6 as well.
	if ip, err := netip.ParseAddr(in.Host); err == nil && ip.Is4() {
		in.Family = 4
	}
	network, address := in.resolve(host, "tcp")
	listener, err := new(net.ListenConfig).Listen(ctx, network, address)
	if err != nil {
		return connection{}, listenError(err, in)
	}
	return connection{Handle: host.Add(listener), Local: endpointOf(listener.Addr().String())}, nil
}

// listenError adds the reason in words, which Node gives for listen alone.
func listenError(err error, in place) error {
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return connectionError(err)
	}
	at := endpoint{Address: in.Path + in.Host, Port: in.Port}
	if at.Address == "" {
		at.Address = "::"
	}
	failure := systemError("listen", err, at)
	reason := errno.Error()
	if failure.Code == "EADDRNOTAVAIL" {
		reason = "address not available"
	}
	failure.Message = strings.Replace(failure.Message, failure.Code, failure.Code+": "+reason, 1)
	return failure
}

// acceptPause is the wait after a failure that passes, such as having no file descriptor left.
const acceptPause = 100 * time.Millisecond

func accept(_ context.Context, host *engine.Host, in ref) (connection, error) {
	listener, err := engine.Handle[net.Listener](host, in.Handle)
	if err != nil {
		return connection{}, err
	}
	for {
		conn, err := listener.Accept()
		if err == nil {
			return addConnection(host, conn), nil
		}
		if errors.Is(err, net.ErrClosed) {
			return connection{}, err
		}
		time.Sleep(acceptPause)
	}
}

// openPair joins two sockets in memory, so that TLS can run over any JavaScript stream.
func openPair(_ context.Context, host *engine.Host, _ engine.None) ([2]connection, error) {
	near, far := net.Pipe()
	return [2]connection{addConnection(host, near), addConnection(host, far)}, nil
}

type ipText struct {
	Address string `json:"address"`
}

type ipAddress struct {
	Family    int    `json:"family"`
	Canonical string `json:"canonical,omitempty"`
	// Hex is the address as 128 bits, with IPv4 mapped into IPv6.
	Hex string `json:"hex,omitempty"`
}

// parseIP gives family 0 for what is not an address.
func parseIP(_ context.Context, _ *engine.Host, in ipText) (ipAddress, error) {
	ip, _ := netip.ParseAddr(in.Address)
	if !ip.IsValid() {
		return ipAddress{}, nil
	}
	parsed := ipAddress{Family: 6, Canonical: ip.String(), Hex: fmt.Sprintf("0x%x", ip.As16())}
	if ip.Is4() {
		parsed.Family = 4
	}
	return parsed, nil
}
