package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/schema"
)

// maxTracked bounds the addresses whose failures are remembered.
const maxTracked = 10_000

// The modes of gateway.auth.
const (
	ModeToken    = "token"
	ModePassword = "password"
	ModeNone     = "none"
	ModeProxy    = "trusted-proxy"
)

// Login is how a caller was admitted.
type Login struct {
	// Method is one of the modes.
	Method string
	// Own is true for the binary's own commands.
	Own bool
	// Limit, unless nil, holds the only scopes that the caller may use.
	Limit []string
}

// Guard admits callers that know a secret, and locks out addresses that keep guessing.
type Guard struct {
	// Mode defaults to ModeToken.
	Mode string
	// Secrets are the bearer tokens that are accepted. Under ModeProxy they serve local callers only.
	Secrets []string
	// OwnSecret is that of the binary's own commands.
	OwnSecret string
	// Header is a second place for the secret, or empty.
	Header   string
	Limit    schema.GatewayAuthRateLimit
	Proxy    schema.GatewayAuthTrustedProxy
	Browsers schema.GatewayControlUI

	mu       sync.Mutex
	failures map[netip.Addr]*strikes
}

type strikes struct {
	count int
	// until ends the window in which they count, or the lockout.
	until time.Time
}

// Admit reports whether a request may go on. If not, it has been answered.
func (g *Guard) Admit(w http.ResponseWriter, r *http.Request) bool {
	caller := CallerOf(r)
	given := r.Header.Get(g.Header)
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(token)
	}
	login, ok := g.Check(r, given)
	if wait := g.Lockout(caller); wait > 0 && !login.Own {
		skipBody(w)
		TooMany(w, wait, "Too many failed logins from this address. Try again later.")
		return false
	}
	if ok {
		caller.Login = login
		return true
	}
	g.Strike(caller)
	skipBody(w)
	w.Header().Set("WWW-Authenticate", "Bearer")
	WriteError(w, http.StatusUnauthorized, "unauthorized", "Unauthorized")
	return false
}

// Check says whether a request, with the secret that it gave, is admitted. It counts no failure.
func (g *Guard) Check(r *http.Request, secret string) (Login, bool) {
	caller := CallerOf(r)
	known := slices.ContainsFunc(g.Secrets, func(want string) bool { return SameSecret(secret, want) })
	switch {
	case SameSecret(secret, g.OwnSecret):
		return Login{Method: ModeToken, Own: true}, true
	case known && g.Mode == ModeProxy:
		return Login{Method: ModePassword}, caller.Local
	case known:
		return Login{Method: g.Mode}, true
	}
	// With no secret in the request, any page could have made the operator's browser send it.
	vouched := g.Mode == ModeNone && caller.Local || g.Mode == ModeProxy && g.proxyVouches(r, caller)
	return Login{Method: g.Mode, Limit: declaredScopes(r.Header)}, vouched && OriginAllowed(r, g.Browsers)
}

func (g *Guard) proxyVouches(r *http.Request, caller *Caller) bool {
	if !caller.Proxy.IsValid() || caller.Proxy.IsLoopback() && !g.Proxy.AllowLoopback {
		return false
	}
	// With two values, one may be the client's own, which the proxy added to.
	users := r.Header.Values(g.Proxy.UserHeader)
	absent := func(name string) bool { return strings.TrimSpace(r.Header.Get(name)) == "" }
	if len(users) != 1 || absent(g.Proxy.UserHeader) || slices.ContainsFunc(g.Proxy.RequiredHeaders, absent) {
		return false
	}
	return len(g.Proxy.AllowUsers) == 0 || slices.Contains(g.Proxy.AllowUsers, strings.TrimSpace(users[0]))
}

func declaredScopes(header http.Header) []string {
	values := header.Values("X-Openclaw-Scopes")
	if values == nil {
		return nil
	}
	return append([]string{}, strings.Fields(strings.ReplaceAll(strings.Join(values, ","), ",", " "))...)
}

// SameSecret compares digests, so that the time shows neither content nor length. Nothing equals an empty secret.
func SameSecret(given, want string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(want))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && want != ""
}

func (g *Guard) exempt(caller *Caller) bool { return g.Limit.ExemptLoopback && caller.Local }

// network is what failures are counted by. One IPv6 host can take any address of its /64.
func (c *Caller) network() netip.Addr {
	if prefix, err := c.Address.Prefix(64); err == nil && c.Address.Is6() {
		return prefix.Addr()
	}
	return c.Address
}

// Lockout returns how long a caller must still wait. It is not positive for one who need not.
func (g *Guard) Lockout(caller *Caller) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.failures[caller.network()]; s != nil && s.count >= g.Limit.MaxAttempts && !g.exempt(caller) {
		return time.Until(s.until)
	}
	return 0
}

// makeRoom forgets lockouts last, so that failures from many addresses do not lift them.
func (g *Guard) makeRoom() {
	maps.DeleteFunc(g.failures, func(_ netip.Addr, s *strikes) bool { return s.count < g.Limit.MaxAttempts || time.Now().After(s.until) })
	maps.DeleteFunc(g.failures, func(netip.Addr, *strikes) bool { return len(g.failures) > maxTracked/2 })
}

// Strike counts a failed login.
func (g *Guard) Strike(caller *Caller) {
	if g.exempt(caller) {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.failures == nil {
		g.failures = map[netip.Addr]*strikes{}
	} else if len(g.failures) >= maxTracked {
		g.makeRoom()
	}
	s := g.failures[caller.network()]
	if s == nil || time.Now().After(s.until) {
		s = &strikes{until: time.Now().Add(time.Duration(g.Limit.WindowMs) * time.Millisecond)}
		g.failures[caller.network()] = s
	}
	if s.count++; s.count >= g.Limit.MaxAttempts {
		s.until = time.Now().Add(time.Duration(g.Limit.LockoutMs) * time.Millisecond)
	}
}
