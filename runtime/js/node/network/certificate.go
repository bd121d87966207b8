package network

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// certificate is what tlsSocket.getPeerCertificate returns.
type certificate struct {
	Subject        distinguishedName `json:"subject"`
	Issuer         distinguishedName `json:"issuer"`
	AltNames       string            `json:"subjectaltname,omitempty"`
	CA             bool              `json:"ca"`
	ValidFrom      string            `json:"valid_from"`
	ValidTo        string            `json:"valid_to"`
	Fingerprint    string            `json:"fingerprint"`
	Fingerprint256 string            `json:"fingerprint256"`
	SerialNumber   string            `json:"serialNumber"`
	Raw            []byte            `json:"raw"`
}

func describeCertificate(c *x509.Certificate) certificate {
	const layout = "Jan _2 15:04:05 2006 GMT"
	short, long := sha1.Sum(c.Raw), sha256.Sum256(c.Raw)
	return certificate{
		Subject: describeName(c.Subject), Issuer: describeName(c.Issuer), AltNames: altNames(c), CA: c.IsCA,
		ValidFrom: c.NotBefore.UTC().Format(layout), ValidTo: c.NotAfter.UTC().Format(layout),
		Fingerprint: colonHex(short[:]), Fingerprint256: colonHex(long[:]),
		SerialNumber: fmt.Sprintf("%X", c.SerialNumber.Bytes()), Raw: c.Raw,
	}
}

func colonHex(data []byte) string { return strings.ReplaceAll(fmt.Sprintf("% X", data), " ", ":") }

type distinguishedName struct {
	C  string `json:",omitempty"`
	ST string `json:",omitempty"`
	L  string `json:",omitempty"`
	O  string `json:",omitempty"`
	OU string `json:",omitempty"`
	CN string `json:",omitempty"`
}

func describeName(name pkix.Name) distinguishedName {
	join := func(values []string) string { return strings.Join(values, ", ") }
	return distinguishedName{
		C: join(name.Country), ST: join(name.Province), L: join(name.Locality),
		O: join(name.Organization), OU: join(name.OrganizationalUnit), CN: name.CommonName,
	}
}

func altNames(c *x509.Certificate) string {
	var names []string
	for _, name := range c.DNSNames {
		// The list is split at commas again, so one name must not pass for two.
		if strings.Contains(name, ",") {
			name = strings.ReplaceAll(strconv.Quote(name), ",", `\u002c`)
		}
		names = append(names, "DNS:"+name)
	}
	for _, ip := range c.IPAddresses {
		names = append(names, "IP Address:"+ip.String())
	}
	return strings.Join(names, ", ")
}

// verifyChain checks a peer's chain against roots, or the system's when roots is nil.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool, ofClient bool) *engine.Error {
	if len(chain) == 0 {
		return &engine.Error{Code: "UNABLE_TO_GET_ISSUER_CERT", Message: "peer did not return a certificate"}
	}
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	if ofClient {
		options.KeyUsages = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return certificateError(err, chain)
	}
	return nil
}

// certificateError gives OpenSSL's code and words for a failed verification.
func certificateError(err error, chain []*x509.Certificate) *engine.Error {
	var invalid x509.CertificateInvalidError
	last := chain[len(chain)-1]
	selfSigned := bytes.Equal(last.RawIssuer, last.RawSubject)
	code, message := "UNABLE_TO_GET_ISSUER_CERT_LOCALLY", "unable to get local issuer certificate"
	switch {
	case errors.As(err, new(x509.HostnameError)):
		code, message = "ERR_TLS_CERT_ALTNAME_INVALID", "Hostname/IP does not match certificate's altnames: "+err.Error()
	case errors.As(err, &invalid) && invalid.Reason != x509.Expired:
		code, message = "CERT_REJECTED", err.Error()
	case invalid.Cert != nil && time.Now().Before(invalid.Cert.NotBefore):
		code, message = "CERT_NOT_YET_VALID", "certificate is not yet valid"
	case invalid.Cert != nil:
		code, message = "CERT_HAS_EXPIRED", "certificate has expired"
	case selfSigned && len(chain) == 1:
		code, message = "DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate"
	case selfSigned:
		code, message = "SELF_SIGNED_CERT_IN_CHAIN", "self-signed certificate in certificate chain"
	case len(chain) == 1:
		code, message = "UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate"
	}
	return &engine.Error{Code: code, Message: message}
}
