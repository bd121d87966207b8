package network

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// credentials are the options of a Node secure context, in PEM.
type credentials struct {
	CA         *string `json:"ca"`
	Cert       string  `json:"cert"`
	Key        string  `json:"key"`
	MinVersion string  `json:"minVersion"`
	MaxVersion string  `json:"maxVersion"`
}

func (c credentials) config() (*tls.Config, error) {
	config := &tls.Config{}
	var err error
	if config.MinVersion, err = versionNamed(c.MinVersion); err != nil {
		return nil, err
	}
	if config.MaxVersion, err = versionNamed(c.MaxVersion); err != nil {
		return nil, err
	}
	if c.CA != nil {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM([]byte(*c.CA))
	}
	if c.Cert != "" && c.Key != "" {
		pair, err := tls.X509KeyPair([]byte(c.Cert), []byte(c.Key))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func versionName(version uint16) string {
	return strings.TrimSuffix(strings.Replace(tls.VersionName(version), " ", "v", 1), ".0")
}

// versionNamed gives 0, Go's default, for no name.
func versionNamed(name string) (uint16, error) {
	if name == "" {
		return 0, nil
	}
	for version := uint16(tls.VersionTLS10); version <= tls.VersionTLS13; version++ {
		if versionName(version) == name {
			return version, nil
		}
	}
	return 0, &engine.Error{Name: "TypeError", Code: "ERR_TLS_INVALID_PROTOCOL_VERSION", Message: `"` + name + `" is not a valid TLS protocol version`}
}

func checkCredentials(_ context.Context, _ *engine.Host, in credentials) (engine.None, error) {
	_, err := in.config()
	return engine.None{}, err
}

type handshakeOptions struct {
	ref
	credentials
	IsServer           bool     `json:"isServer"`
	ServerName         string   `json:"servername"`
	Protocols          []string `json:"protocols"`
	RequestCert        bool     `json:"requestCert"`
	RejectUnauthorized bool     `json:"rejectUnauthorized"`
}

type session struct {
	Version      string        `json:"version"`
	Cipher       string        `json:"cipher"`
	Protocol     string        `json:"protocol"`
	ServerName   string        `json:"servername"`
	Certificates []certificate `json:"certificates"`
	// Distrust is the code of what is wrong with the peer's chain.
	Distrust string `json:"distrust,omitempty"`
}

// handshake secures an open socket. It verifies the chain itself, because Node
// reports a bad one even when told to accept it; the host name is checked in
// JavaScript, where a program may replace the check.
func handshake(ctx context.Context, host *engine.Host, in handshakeOptions) (session, error) {
	s, err := engine.Handle[*socket](host, in.Handle)
	if err != nil {
		return session{}, err
	}
	raw, ok := s.raw.(net.Conn)
	if !ok {
		return session{}, errors.New("this socket cannot carry TLS")
	}
	config, err := in.config()
	if err != nil {
		return session{}, err
	}
	if config.RootCAs == nil {
		config.RootCAs = trustedRoots(host)
	}
	var out session
	config.ServerName, config.NextProtos = in.ServerName, in.Protocols
	config.InsecureSkipVerify, config.SessionTicketsDisabled = true, true
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if in.IsServer && !in.RequestCert {
			return nil
		}
		if failure := verifyChain(state.PeerCertificates, config.RootCAs, in.IsServer); failure != nil {
			if out.Distrust = failure.Code; in.RejectUnauthorized {
				return failure
			}
		}
		return nil
	}
	if in.RequestCert {
		config.ClientAuth = tls.RequestClientCert
	}
	secure := tls.Client
	if in.IsServer {
		secure = tls.Server
	}
	conn := secure(raw, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		return session{}, handshakeError(err)
	}
	s.wire = conn
	out.describe(conn.ConnectionState())
	return out, nil
}

// trustedRoots are those of the host's client, so that every way to connect trusts the same. Nil means the system's.
func trustedRoots(host *engine.Host) *x509.CertPool {
	if transport, ok := clientOf(host, false).Transport.(*http.Transport); ok && transport.TLSClientConfig != nil {
		return transport.TLSClientConfig.RootCAs
	}
	return nil
}

func (s *session) describe(state tls.ConnectionState) {
	s.Version, s.Cipher = versionName(state.Version), tls.CipherSuiteName(state.CipherSuite)
	s.Protocol, s.ServerName = state.NegotiatedProtocol, state.ServerName
	for _, peer := range state.PeerCertificates {
		s.Certificates = append(s.Certificates, describeCertificate(peer))
	}
}

func handshakeError(err error) error {
	if isEOF(err) {
		return &engine.Error{Code: "ECONNRESET", Message: "Client network socket disconnected before secure TLS connection was established"}
	}
	return connectionError(err)
}
