package network

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync"

	"github.com/coder/websocket"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// maxMessage keeps a peer from filling the gateway's memory, which the VM's cap does not cover.
const maxMessage = 100 << 20

type webSocket struct {
	conn *websocket.Conn
	// closing is held during our own closing handshake, and farewell is its outcome.
	closing  sync.Mutex
	farewell error
}

// Close does not wait, since it may run on the event loop.
func (s *webSocket) Close() error {
	go func() { _ = s.conn.CloseNow() }()
	return nil
}

type webSocketOptions struct {
	URL       string      `json:"url"`
	Protocols []string    `json:"protocols"`
	Headers   [][2]string `json:"headers"`
	Insecure  bool        `json:"insecure"`
}

type openedWebSocket struct {
	Handle   int    `json:"handle"`
	Protocol string `json:"protocol"`
}

func openWebSocket(ctx context.Context, host *engine.Host, in webSocketOptions) (openedWebSocket, error) {
	options := &websocket.DialOptions{HTTPClient: clientOf(host, in.Insecure), Subprotocols: in.Protocols, HTTPHeader: http.Header{"User-Agent": {"node"}}}
	for _, field := range in.Headers {
		options.HTTPHeader.Set(field[0], toLatin1(field[1]))
	}
	conn, _, err := websocket.Dial(ctx, in.URL, options) //nolint:bodyclose // Dial owns the body.
	if wrapper := (*url.Error)(nil); errors.As(err, &wrapper) {
		err = wrapper.Err
	}
	if err != nil {
		return openedWebSocket{}, connectionError(err)
	}
	conn.SetReadLimit(maxMessage)
	return openedWebSocket{Handle: host.Add(&webSocket{conn: conn}), Protocol: conn.Subprotocol()}, nil
}

// frame is a text message, a binary one, or with Code the closing.
type frame struct {
	ref
	Text   *string `json:"text,omitempty"`
	Data   []byte  `json:"data,omitempty"`
	Code   int     `json:"code,omitempty"`
	Reason string  `json:"reason"`
}

func readWebSocket(_ context.Context, host *engine.Host, in ref) (frame, error) {
	s, err := engine.Handle[*webSocket](host, in.Handle)
	if err != nil {
		return frame{}, err
	}
	kind, data, err := s.conn.Read(host.Context())
	if errors.Is(err, net.ErrClosed) {
		// The handshake may have read the peer's closing frame before we could.
		s.closing.Lock()
		err = cmp.Or(s.farewell, err)
		s.closing.Unlock()
	}
	var closed websocket.CloseError
	switch {
	case errors.As(err, &closed):
		return frame{Code: int(closed.Code), Reason: closed.Reason}, nil
	case kind == websocket.MessageText:
		return frame{Text: new(string(data))}, err
	}
	return frame{Data: data}, err
}

func sendWebSocket(_ context.Context, host *engine.Host, in frame) (engine.None, error) {
	s, err := engine.Handle[*webSocket](host, in.Handle)
	if err != nil {
		return engine.None{}, err
	}
	if in.Text != nil {
		return engine.None{}, s.conn.Write(host.Context(), websocket.MessageText, []byte(*in.Text))
	}
	return engine.None{}, s.conn.Write(host.Context(), websocket.MessageBinary, in.Data)
}

func closeWebSocket(_ context.Context, host *engine.Host, in frame) (engine.None, error) {
	s, err := engine.Handle[*webSocket](host, in.Handle)
	if err != nil {
		return engine.None{}, err
	}
	s.closing.Lock()
	defer s.closing.Unlock()
	code := websocket.StatusCode(in.Code)
	s.farewell = cmp.Or[error](s.conn.Close(code, in.Reason), websocket.CloseError{Code: code, Reason: in.Reason})
	return engine.None{}, nil
}
