package network

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

type hostAddress struct {
	Address string `json:"address"`
	Family  int    `json:"family"`
}

func lookup(ctx context.Context, _ *engine.Host, in place) ([]hostAddress, error) {
	network := "ip"
	if in.Family != 0 {
		network += strconv.Itoa(in.Family)
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, network, in.Host)
	if err != nil {
		return nil, lookupError(in.Host, err)
	}
	found := make([]hostAddress, len(ips))
	for i, ip := range ips {
		found[i] = hostAddress{Address: ip.Unmap().String(), Family: 6}
		if ip.Unmap().Is4() {
			found[i].Family = 4
		}
	}
	return found, nil
}

// listServers learns the system's name servers from where Go's resolver would
// dial, which works on every platform. Nothing is sent.
func listServers(ctx context.Context, _ *engine.Host, _ engine.None) ([]string, error) {
	var mu sync.Mutex
	servers := []string{}
	resolver := net.Resolver{PreferGo: true, Dial: func(_ context.Context, _, address string) (net.Conn, error) {
		mu.Lock()
		defer mu.Unlock()
		if !slices.Contains(servers, address) {
			servers = append(servers, address)
		}
		return nil, errors.ErrUnsupported
	}}
	_, _ = resolver.LookupTXT(ctx, "invalid.")
	return servers, nil
}

type question struct {
	Name      string   `json:"name"`
	Type      uint16   `json:"type"`
	Servers   []string `json:"servers"`
	TimeoutMs int      `json:"timeout"`
	Tries     int      `json:"tries"`
}

// answer holds records, or the code of the failure, which JavaScript words.
type answer struct {
	Records []record `json:"records"`
	Code    string   `json:"code,omitempty"`
}

// query asks the servers directly: Go's resolver hides TTLs, and does not tell a missing name from a missing type.
func query(ctx context.Context, _ *engine.Host, in question) (answer, error) {
	message, ok := in.message()
	if !ok {
		return answer{Code: "EBADNAME"}, nil
	}
	timeout := cmp.Or(time.Duration(in.TimeoutMs)*time.Millisecond, 3*time.Second)
	code := "ECONNREFUSED"
	for _, server := range slices.Repeat(in.Servers, max(in.Tries, 1)) {
		reply, err := ask(ctx, "udp", server, message, timeout)
		if err == nil && reply.Truncated {
			reply, err = ask(ctx, "tcp", server, message, timeout)
		}
		if code = failureCode(reply, err); code == "" || code == "ENOTFOUND" {
			return answer{Records: recordsOf(reply, dnsmessage.Type(in.Type)), Code: code}, nil
		}
	}
	return answer{Code: code}, nil
}

func (q question) message() ([]byte, bool) {
	name, err := dnsmessage.NewName(strings.TrimSuffix(q.Name, ".") + ".")
	if err != nil {
		return nil, false
	}
	message, err := (&dnsmessage.Message{
		Header:    dnsmessage.Header{ID: uint16(rand.Uint32()), RecursionDesired: true},
		Questions: []dnsmessage.Question{{Name: name, Type: dnsmessage.Type(q.Type), Class: dnsmessage.ClassINET}},
	}).Pack()
	return message, err == nil
}

func failureCode(reply dnsmessage.Message, err error) string {
	var timeout net.Error
	switch {
	case errors.As(err, &timeout) && timeout.Timeout():
		return "ETIMEOUT"
	case errors.As(err, new(syscall.Errno)):
		return "ECONNREFUSED"
	case err != nil:
		return "EBADRESP"
	}
	codes := []string{"", "EFORMERR", "ESERVFAIL", "ENOTFOUND", "ENOTIMP", "EREFUSED", "EBADRESP"}
	return codes[min(int(reply.RCode), len(codes)-1)]
}

func ask(ctx context.Context, network, server string, message []byte, timeout time.Duration) (reply dnsmessage.Message, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, network, server)
	if err != nil {
		return reply, err
	}
	defer conn.Close()
	context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	data, err := transmit(conn, network == "tcp", message)
	if err != nil {
		return reply, err
	}
	if err := reply.Unpack(data); err != nil && !reply.Truncated {
		return reply, err
	}
	if !reply.Response || reply.ID != binary.BigEndian.Uint16(message) {
		return reply, errors.New("the reply is to another question")
	}
	return reply, nil
}

// transmit sends one message and reads one; on a stream each has its length in front.
func transmit(conn net.Conn, stream bool, message []byte) ([]byte, error) {
	if stream {
		message = append(binary.BigEndian.AppendUint16(nil, uint16(len(message))), message...)
	}
	if _, err := conn.Write(message); err != nil {
		return nil, err
	}
	data := make([]byte, chunkSize)
	if !stream {
		n, err := conn.Read(data)
		return data[:n], err
	}
	if _, err := io.ReadFull(conn, data[:2]); err != nil {
		return nil, err
	}
	n, err := io.ReadFull(conn, data[:binary.BigEndian.Uint16(data)])
	return data[:n], err
}
