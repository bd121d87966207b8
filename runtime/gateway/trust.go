package gateway

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
)

// extraRootsVariable is Node's, and so how an OpenClaw behind a private authority is already set up.
const extraRootsVariable = "NODE_EXTRA_CA_CERTS"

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
