package network

import (
	"context"
	"fmt"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

type urlParts struct {
	Href     string `json:"href"`
	Protocol string `json:"protocol"`
	Username string `json:"username"`
	Password string `json:"password"`
	Host     string `json:"host"`
	Hostname string `json:"hostname"`
	Port     string `json:"port"`
	Pathname string `json:"pathname"`
	Search   string `json:"search"`
	Hash     string `json:"hash"`
}

func partsOf(u *whatwg.Url) *urlParts {
	return &urlParts{
		Href: u.Href(false), Protocol: u.Protocol(), Username: u.Username(), Password: u.Password(), Host: u.Host(),
		Hostname: u.Hostname(), Port: u.Port(), Pathname: u.Pathname(), Search: u.Search(), Hash: u.Hash(),
	}
}

type urlInput struct {
	Input string  `json:"input"`
	Base  *string `json:"base"`
}

// parseURL gives null for an invalid URL, which URL.canParse asks about without an exception.
func parseURL(_ context.Context, _ *engine.Host, in urlInput) (*urlParts, error) {
	parse := whatwg.Parse
	if in.Base != nil {
		base, _ := whatwg.Parse(*in.Base)
		if base == nil {
			return nil, nil
		}
		parse = base.Parse
	}
	if parsed, err := parse(in.Input); err == nil {
		return partsOf(parsed), nil
	}
	return nil, nil
}

type urlChange struct {
	Href  string `json:"href"`
	Part  string `json:"part"`
	Value string `json:"value"`
}

func setURLPart(_ context.Context, _ *engine.Host, in urlChange) (*urlParts, error) {
	u, err := whatwg.Parse(in.Href)
	if err != nil {
		return nil, err
	}
	set, ok := map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword, "host": u.SetHost,
		"hostname": u.SetHostname, "port": u.SetPort, "pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}[in.Part]
	if !ok {
		return nil, fmt.Errorf("a URL has no part %q", in.Part)
	}
	set(in.Value)
	return partsOf(u), nil
}

type domainName struct {
	Domain string `json:"domain"`
}

type domainForms struct {
	ASCII   string `json:"ascii"`
	Unicode string `json:"unicode"`
}

// convertDomain is lenient: the idna package returns its best effort beside an error.
func convertDomain(_ context.Context, _ *engine.Host, in domainName) (domainForms, error) {
	ascii, _ := idna.Lookup.ToASCII(in.Domain)
	unicode, _ := idna.Punycode.ToUnicode(in.Domain)
	return domainForms{ASCII: ascii, Unicode: unicode}, nil
}
