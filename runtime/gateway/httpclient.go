package gateway

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"time"
)

// extraRootsVariable is Node's, and so how an OpenClaw behind a private authority is already set up.
const extraRootsVariable = "NODE_EXTRA_CA_CERTS"

func newHTTPClient(options Options) *http.Client {
	transport := newTransport()
	if file := options.Settings.Getenv(extraRootsVariable); file != "" {
		if err := trustExtraRoots(transport, file); err != nil {
			options.Log.Warn("cannot use "+extraRootsVariable+", so only the system's authorities are trusted", "error", err)
		}
	}
	return &http.Client{Transport: transport}
}

// newTransport keeps enough idle connections for every running turn to reuse one.
func newTransport() *http.Transport {
	const idlePerHost = 64
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment}
	if standard, ok := http.DefaultTransport.(*http.Transport); ok {
		transport = standard.Clone()
	}
	transport.MaxIdleConnsPerHost = idlePerHost
	// Calls share an HTTP/2 connection, and one that times out leaves it open. Only a ping shows that it is dead.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 30 * time.Second, PingTimeout: 15 * time.Second}
	return transport
}

// trustExtraRoots adds the certificates of a PEM file to the system's.
func trustExtraRoots(transport *http.Transport, file string) error {
	certificates, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool() // an image may have none
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return fmt.Errorf("%s holds no PEM certificate", file)
	}
	if transport.TLSClientConfig == nil {
		transport.TLSClientConfig = &tls.Config{}
	}
	transport.TLSClientConfig.RootCAs = roots
	return nil
}
