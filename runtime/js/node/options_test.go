package node_test

import (
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

func TestAnOptionWithNoEffectIsSaidOnce(t *testing.T) {
	t.Parallel()
	expectText(t, nodetest.Output(t, `
		const zlib = require('zlib'), tls = require('tls'), http = require('http'), fs = require('fs');
		process.emitWarning = console.log;
		zlib.inflateSync(zlib.deflateSync('a', { windowBits: 15, level: 1 }), { windowBits: 9 });
		tls.createSecureContext({ ecdhCurve: 'auto', ciphers: undefined });
		console.log('nothing yet');
		for (const windowBits of [9, 10]) zlib.deflateSync('a', { windowBits });
		tls.createSecureContext({ ciphers: 'AES128-SHA' });
		fs.createReadStream('absent', { fs: {} }).on('error', () => {});
		const server = http.createServer({ insecureHTTPParser: true }, (_, res) => res.end());
		server.maxRequestsPerSocket = 1;
		server.listen(0, '127.0.0.1', () => http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) => {
			res.resume();
			server.close();
		}));`, engine.Options{}), `nothing yet
The "windowBits" option of zlib has no effect in this gateway
The "ciphers" option of tls has no effect in this gateway
The "fs" option of a file stream has no effect in this gateway
The "insecureHTTPParser" option of http has no effect in this gateway
The "maxRequestsPerSocket" option of http has no effect in this gateway
`)
}

func TestHTTPSTrustsWhatTheHostTrustsAndKeepsToSecureProtocol(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, tls.VersionName(r.TLS.Version))
	}))
	defer server.Close()
	script := `
		const get = (options) => new Promise((resolve, reject) => require('https')
			.get('` + server.URL + `', { agent: false, ...options }, (res) => res.on('data', resolve)).on('error', reject)
		).then(String, (error) => error.code).then(console.log);
		get({}).then(() => get({ secureProtocol: 'TLSv1_2_method' })).then(() => get({ secureProtocol: 'SSLv3_method' }));`
	expectText(t, nodetest.Output(t, script, engine.Options{HTTP: server.Client()}), "TLS 1.3\nTLS 1.2\nERR_TLS_INVALID_PROTOCOL_METHOD\n")
	expectText(t, nodetest.Output(t, script, engine.Options{}), "DEPTH_ZERO_SELF_SIGNED_CERT\nDEPTH_ZERO_SELF_SIGNED_CERT\nERR_TLS_INVALID_PROTOCOL_METHOD\n")
}
