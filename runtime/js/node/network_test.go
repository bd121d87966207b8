package node_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

func TestURL(t *testing.T)   { nodetest.Run(t, "url.js") }
func TestFetch(t *testing.T) { nodetest.Run(t, "fetch*.js") }
func TestNet(t *testing.T)   { nodetest.Run(t, "net.js") }
func TestHTTP(t *testing.T)  { nodetest.Run(t, "http*.js") }
func TestDgram(t *testing.T) { nodetest.Run(t, "dgram.js") }
func TestDNS(t *testing.T)   { nodetest.Run(t, "dns.js") }

func TestTLS(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	encode := func(kind string, der []byte, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	validUntil := func(year int) string {
		template := &x509.Certificate{
			SerialNumber: big.NewInt(0xabc), Subject: pkix.Name{CommonName: "name.test", Organization: []string{"Tests"}},
			DNSNames: []string{"name.test", "*.wild.test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
			NotBefore: time.Unix(0, 0), NotAfter: time.Date(year, time.March, 4, 5, 6, 7, 0, time.UTC),
			IsCA: true, BasicConstraintsValid: true,
		}
		der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		return encode("CERTIFICATE", der, err)
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	nodetest.Run(t, "tls.js", "KEY="+encode("PRIVATE KEY", der, err), "CERT="+validUntil(2999), "EXPIRED="+validUntil(2001))
}

func TestWebSocket(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(echoWebSocket))
	t.Cleanup(server.Close)
	nodetest.Run(t, "websocket.js", "ECHO="+server.URL)
}

// echoWebSocket repeats each message but for the orders "name", "close" and "drop".
func echoWebSocket(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/refuse" {
		http.NotFound(w, r)
		return
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"echo"}})
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	for {
		kind, data, err := conn.Read(r.Context())
		switch {
		case err != nil || string(data) == "drop":
			return
		case string(data) == "close":
			_ = conn.Close(4001, "enough")
		case string(data) == "name":
			data = []byte(r.Header.Get("X-Name"))
		}
		_ = conn.Write(r.Context(), kind, data)
	}
}
