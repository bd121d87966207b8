package cli

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

// client calls the gateway that holds the state folder. When none runs, it
// opens that folder itself, so that every command also works while the gateway is down.
type client struct {
	app *app
	// runsAgents is true for a command that needs the queue to be worked off.
	runsAgents bool
	// runsTools is true for one that calls a tool with no agent, which every plugin's hooks must still see.
	runsTools bool
	local     *gateway.Gateway
}

var errNoGateway = errors.New("no gateway is running")

func (c *client) Call(ctx context.Context, request rpc.Request) (rpc.Response, error) {
	if c.local == nil {
		if response, err := c.callRunning(ctx, request); !errors.Is(err, errNoGateway) {
			return response, err
		}
		if err := c.openLocal(ctx); err != nil {
			return rpc.Response{}, err
		}
	}
	return c.local.Call(ctx, request)
}

func (c *client) callRunning(ctx context.Context, request rpc.Request) (answer rpc.Response, err error) {
	sources, err := c.app.sources()
	if err != nil {
		return answer, err
	}
	contact, err := gateway.ReadContact(sources.StateDir)
	if err != nil {
		return answer, errNoGateway
	}
	body, err := json.Marshal(request)
	if err != nil {
		return answer, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, contact.URL+rpc.Path, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	post.Header.Set("Authorization", "Bearer "+contact.Token)
	// This transport ignores the proxy variables, which are for the outside world.
	response, err := (&http.Transport{DisableKeepAlives: true, TLSClientConfig: pinned(contact.Fingerprint)}).RoundTrip(post)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" || notTLS || errors.Is(err, errNoGateway) {
		return answer, errNoGateway
	} else if err != nil {
		return answer, fmt.Errorf("the gateway at %s did not answer: %w", contact.URL, err)
	}
	defer response.Body.Close()
	// An answer that breaks off may be that of a call that took effect, so it is not made again on the state itself.
	body, err = io.ReadAll(response.Body)
	if err != nil {
		return answer, fmt.Errorf("the gateway at %s did not answer: %w", contact.URL, err)
	}
	if json.Unmarshal(body, &answer) != nil || !fromOurGateway(response.StatusCode, answer) {
		return rpc.Response{}, errNoGateway
	}
	return answer, nil
}

// fromOurGateway is false for another server, which can have the port that a killed gateway left in its contact.
func fromOurGateway(status int, answer rpc.Response) bool {
	switch {
	case status == http.StatusUnauthorized:
		return false
	case answer.Error == nil:
		return answer.OK
	}
	return answer.Error.Code != "" || status != http.StatusNotFound && status != http.StatusMethodNotAllowed
}

// probe returns nil when a gateway answers for the state folder, and errNoGateway when surely none does.
func (a *app) probe(ctx context.Context) error {
	_, err := (&client{app: a}).callRunning(ctx, rpc.Request{Method: "health"})
	return err
}

// pinned trusts the one certificate that the gateway named in its state folder, whoever signed it.
func pinned(fingerprint string) *tls.Config {
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(state tls.ConnectionState) error {
		if gateway.Fingerprint(state.PeerCertificates[0].Raw) != fingerprint {
			return errNoGateway // another server has the port now
		}
		return nil
	}}
}

func (c *client) openLocal(ctx context.Context) error {
	level := slog.LevelError + 1
	if c.runsAgents {
		level = slog.LevelError
	}
	g, err := c.app.load(ctx, loading{allSecrets: c.runsAgents, runsTools: c.runsTools, logLevel: level})
	if err != nil {
		return err
	}
	c.local = g
	if err := g.Open(ctx); err != nil || !c.runsAgents {
		return err
	}
	return g.StartAgents(ctx)
}

func (c *client) close(ctx context.Context) {
	if c.local != nil {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		c.local.Close(ctx)
	}
}

// call makes one call and is done with the gateway.
func (a *app) call(ctx context.Context, method string, params, result any) error {
	c := &client{app: a, runsAgents: slices.Contains([]string{"agent", "sessions.patch", "sessions.reset", "sessions.delete"}, method)}
	c.runsTools = method == "tools.invoke"
	defer c.close(ctx)
	return gateway.Call(ctx, c, method, params, result)
}
