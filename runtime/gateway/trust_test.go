package gateway_test

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/cli"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func TestExtraAuthoritiesAreTrusted(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	for name, c := range map[string]struct {
		file    []byte
		trusted bool
	}{
		"a certificate": {pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), true},
		"other text":    {[]byte("hello"), false},
	} {
		file := filepath.Join(t.TempDir(), "roots.pem")
		if err := os.WriteFile(file, c.file, 0o600); err != nil {
			t.Fatal(err)
		}
		var client *http.Client
		g := gt.Start(t, gt.Project{Env: []string{"NODE_EXTRA_CA_CERTS=" + file}, Plugins: cli.Plugins{"caller": func(api *plugin.API) error {
			client = api.HTTP
			return nil
		}}})
		response, err := client.Get(server.URL)
		if err == nil {
			response.Body.Close()
		}
		if warned := strings.Contains(g.Log(), "roots.pem holds no PEM certificate"); (err == nil) != c.trusted || warned == c.trusted {
			t.Errorf("%s: the request gave %v, and the log is:\n%s", name, err, g.Log())
		}
	}
}
