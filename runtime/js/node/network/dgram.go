package network

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

type datagramSocket struct {
	*net.UDPConn
	family int
	buffer []byte
}

type bindOptions struct {
	place
	ReuseAddr bool `json:"reuseAddr"`
}

func bindDatagram(ctx context.Context, host *engine.Host, in bindOptions) (connection, error) {
	config := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		return setFlag(raw, syscall.SO_REUSEADDR, in.ReuseAddr, syscall.SetsockoptInt)
	}}
	network, address := in.resolve(host, "udp")
	conn, err := config.ListenPacket(ctx, network, address)
	if err != nil {
		return connection{}, systemError("bind", err, endpoint{Address: in.Host, Port: in.Port})
	}
	bound := &datagramSocket{UDPConn: conn.(*net.UDPConn), family: in.Family, buffer: make([]byte, chunkSize)}
	return connection{Handle: host.Add(bound), Local: endpointOf(conn.LocalAddr().String())}, nil
}

// setFlag is generic because a descriptor is an int on Unix and a Handle on Windows.
func setFlag[FD ~int | ~uintptr](raw syscall.RawConn, option int, on bool, set func(FD, int, int, int) error) error {
	value := 0
	if on {
		value = 1
	}
	var failure error
	err := raw.Control(func(fd uintptr) { failure = set(FD(fd), syscall.SOL_SOCKET, option, value) })
	return errors.Join(err, failure)
}

type outgoingDatagram struct {
	ref
	place
	Data []byte `json:"data"`
}

func sendDatagram(_ context.Context, host *engine.Host, in outgoingDatagram) (int, error) {
	s, err := engine.Handle[*datagramSocket](host, in.Handle)
	if err != nil {
		return 0, err
	}
	to, err := net.ResolveUDPAddr(in.resolve(host, "udp"))
	if err != nil {
		return 0, lookupError(in.Host, err)
	}
	n, err := s.WriteToUDP(in.Data, to)
	if err != nil {
		return 0, systemError("send", err, endpoint{Address: in.Host, Port: in.Port})
	}
	return n, nil
}

type incomingDatagram struct {
	From endpoint `json:"from"`
	Data []byte   `json:"data"`
}

func receiveDatagram(_ context.Context, host *engine.Host, in ref) (incomingDatagram, error) {
	s, err := engine.Handle[*datagramSocket](host, in.Handle)
	if err != nil {
		return incomingDatagram{}, err
	}
	n, from, err := s.ReadFromUDP(s.buffer)
	if err != nil {
		return incomingDatagram{}, systemError("recvmsg", err, endpoint{})
	}
	return incomingDatagram{From: endpointOf(from.String()), Data: s.buffer[:n]}, nil
}

type datagramOption struct {
	ref
	// Method is the name in Node, such as setTTL.
	Method    string `json:"method"`
	Value     int    `json:"value"`
	Group     string `json:"group"`
	Interface string `json:"interface"`
}

// multicaster is what the IPv4 and IPv6 options have in common.
type multicaster interface {
	JoinGroup(*net.Interface, net.Addr) error
	LeaveGroup(*net.Interface, net.Addr) error
	SetMulticastInterface(*net.Interface) error
	SetMulticastLoopback(bool) error
}

func configureDatagram(_ context.Context, host *engine.Host, in datagramOption) (engine.None, error) {
	s, err := engine.Handle[*datagramSocket](host, in.Handle)
	if err != nil {
		return engine.None{}, err
	}
	if err := s.configure(in); err != nil {
		return engine.None{}, systemError(in.Method, err, endpoint{})
	}
	return engine.None{}, nil
}

func (s *datagramSocket) configure(in datagramOption) error {
	device, err := interfaceAt(in.Interface)
	if err != nil {
		return err
	}
	v4 := ipv4.NewPacketConn(s.UDPConn)
	multicast, setTTL, setMulticastTTL := multicaster(v4), v4.SetTTL, v4.SetMulticastTTL
	if s.family == 6 {
		v6 := ipv6.NewPacketConn(s.UDPConn)
		multicast, setTTL, setMulticastTTL = v6, v6.SetHopLimit, v6.SetMulticastHopLimit
	}
	switch group := (&net.UDPAddr{IP: net.ParseIP(in.Group)}); in.Method {
	case "addMembership":
		return multicast.JoinGroup(device, group)
	case "dropMembership":
		return multicast.LeaveGroup(device, group)
	case "setMulticastInterface":
		return multicast.SetMulticastInterface(device)
	case "setMulticastLoopback":
		return multicast.SetMulticastLoopback(in.Value != 0)
	case "setMulticastTTL":
		return setMulticastTTL(in.Value)
	case "setTTL":
		return setTTL(in.Value)
	case "setRecvBufferSize":
		return s.SetReadBuffer(in.Value)
	case "setSendBufferSize":
		return s.SetWriteBuffer(in.Value)
	case "setBroadcast":
		raw, err := s.SyscallConn()
		if err != nil {
			return err
		}
		return setFlag(raw, syscall.SO_BROADCAST, in.Value != 0, syscall.SetsockoptInt)
	}
	return fmt.Errorf("a datagram socket has no option %q", in.Method)
}

// interfaceAt finds an interface by one of its addresses or by a zone ("::%eth0"). Nil is the system's choice.
func interfaceAt(address string) (*net.Interface, error) {
	if _, zone, ok := strings.Cut(address, "%"); ok {
		return net.InterfaceByName(zone)
	}
	ip := net.ParseIP(address)
	if address == "" || ip.IsUnspecified() {
		return nil, nil
	}
	devices, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	for _, device := range devices {
		addresses, _ := device.Addrs()
		if slices.ContainsFunc(addresses, func(own net.Addr) bool {
			subnet, ok := own.(*net.IPNet)
			return ok && subnet.IP.Equal(ip)
		}) {
			return &device, nil
		}
	}
	return nil, syscall.EADDRNOTAVAIL
}
