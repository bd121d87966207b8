// Package network is the Go side of URL, fetch, WebSocket and Node's net, tls,
// http, dns and dgram modules.
package network

import (
	"context"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// Ops returns the operations of every network module. Those that reach the
// outside are the ones that open something; using what is open is pure.
func Ops() engine.Ops {
	return engine.Ops{
		"url.parse":  engine.Pure(parseURL),
		"url.set":    engine.Pure(setURLPart),
		"url.domain": engine.Pure(convertDomain),

		"fetch.send":      opening(sendRequest),
		"fetch.read":      engine.Pure(readDownload),
		"fetch.upload":    engine.Pure(openUpload),
		"fetch.write":     engine.Pure(writeUpload),
		"fetch.multipart": engine.Pure(parseMultipart),

		"net.connect":   opening(connect),
		"net.attempt":   engine.Pure(beginAttempt),
		"net.listen":    engine.Outside(listen),
		"net.accept":    engine.Pure(accept),
		"net.pair":      engine.Pure(openPair),
		"net.read":      engine.Pure(readSocket),
		"net.write":     engine.Pure(writeSocket),
		"net.flush":     engine.Pure(flushSocket),
		"net.shutdown":  engine.Pure(shutdownSocket),
		"net.destroy":   engine.Pure(destroySocket),
		"net.configure": engine.Pure(configureSocket),
		"net.close":     engine.Pure(closeHandle),
		"net.ip":        engine.Pure(parseIP),

		"http.await": engine.Pure(awaitExchange),

		"tls.check":     engine.Pure(checkCredentials),
		"tls.handshake": engine.Pure(handshake),

		"dns.lookup":  engine.Outside(lookup),
		"dns.query":   engine.Outside(query),
		"dns.servers": engine.Noted(listServers),

		"dgram.bind":      engine.Outside(bindDatagram),
		"dgram.send":      engine.Outside(sendDatagram),
		"dgram.receive":   engine.Pure(receiveDatagram),
		"dgram.configure": engine.Pure(configureDatagram),

		"websocket.open":  opening(openWebSocket),
		"websocket.read":  engine.Pure(readWebSocket),
		"websocket.send":  engine.Pure(sendWebSocket),
		"websocket.close": engine.Pure(closeWebSocket),
	}
}

// ref names something in the host's table of handles.
type ref struct {
	Handle int `json:"handle"`
}

// chunk is the result of a read: bytes, or the end.
type chunk struct {
	Data []byte `json:"data,omitempty"`
	End  bool   `json:"end,omitempty"`
}

// chunkFor is a chunk to be written to a handle.
type chunkFor struct {
	ref
	chunk
}

// chunkSize bounds one read.
const chunkSize = 64 << 10

// closeHandle may be called twice, since an abort, an end and the collector all release a body.
func closeHandle(_ context.Context, host *engine.Host, in ref) (engine.None, error) {
	return engine.None{}, host.Release(in.Handle)
}
