// Package plugin is the API for plugin authors. A plugin is a Go package with
//
//	func Register(api *plugin.API) error
//
// and an openclaw.plugin.json beside it. Register declares what the plugin
// offers and does no I/O: the compiler reads it to write the manifest, so the
// names it registers must be constants. Work starts in services and handlers.
//
// Structs in this package only gain fields, so write them with field names.
package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// Level counts the releases that added to this API. A manifest's minApiLevel is compared with it.
const Level = 1

// API is one plugin's view of the gateway. It stays valid after Register
// returns, but registering then panics.
type API struct {
	// ID, Name and Version come from the manifest. Origin is config, workspace, global or bundled.
	ID, Name, Version, Origin string
	// Logger tags each line with the plugin's id, and masks secrets.
	Logger *slog.Logger
	// HTTP honours the proxy variables and has no timeout: use a context.
	HTTP *http.Client
	// KV holds the plugin's own stored values.
	KV KV
	// Runtime calls into the running gateway.
	Runtime Runtime

	host       Host
	registered *Registrations
}

// Config decodes plugins.entries.<id>.config, with the defaults of the
// manifest's configSchema filled in and its secrets resolved.
func (a *API) Config(into any) error {
	return decodeSetting("plugins.entries."+a.ID+".config", a.host.Config, into)
}

// Setting decodes the part of the gateway's config at a dotted path, or all of
// it for "". An absent key leaves into untouched. Secrets stay ${NAME}
// references, except at the paths that the manifest lists under configKeys.
func (a *API) Setting(path string, into any) error {
	if a.host.Setting == nil {
		return nil
	}
	return decodeSetting(path, a.host.Setting(path), into)
}

// AgentSetting decodes the setting at path, then the agent's own
// agents.entries.<agent>.<path> on top of it.
func (a *API) AgentSetting(agentID, path string, into any) error {
	if err := a.Setting(path, into); err != nil {
		return err
	}
	return a.Setting("agents.entries."+agentID+"."+path, into)
}

func decodeSetting(path string, value json.RawMessage, into any) error {
	if len(value) == 0 {
		return nil
	}
	if err := json.Unmarshal(value, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// StateDir returns a folder that belongs to this plugin and survives restarts, creating it if needed.
func (a *API) StateDir() (string, error) {
	if a.host.PluginDir == "" {
		return "", errors.New("this host gives plugins no state folder")
	}
	return a.host.PluginDir, os.MkdirAll(a.host.PluginDir, 0o700)
}

// ResolvePath makes a path from the config absolute: a relative path and
// ~/.openclaw start at the gateway's state folder, and ~ is the home folder.
func (a *API) ResolvePath(path string) string {
	return ResolvePath(path, a.host.StateDir, a.host.Home)
}

// ResolvePath is [API.ResolvePath] for the given state and home folders.
func ResolvePath(path, stateDir, home string) string {
	slashed := filepath.ToSlash(path) + "/"
	if rest, ok := strings.CutPrefix(slashed, "~/.openclaw/"); ok {
		return filepath.Join(stateDir, rest)
	}
	if rest, ok := strings.CutPrefix(slashed, "~/"); ok {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(stateDir, path)
}

// Environ returns the environment for a child process: the gateway's own, with
// env.vars and without its secrets, except the manifest's own channelEnvVars.
// Inside a run, use [Scope.Env].
func (a *API) Environ() []string {
	if a.host.Environ == nil {
		return nil
	}
	return a.host.Environ()
}

// SecretPaths lists the paths under which [API.Setting] gives secrets.
func (a *API) SecretPaths() []string { return a.host.SecretPaths }

// Passive reports whether this process runs no agent and no tool, as in most commands of the binary.
func (a *API) Passive() bool { return a.host.Passive }

// Defer adds a function that runs when the gateway, or a command, is done with the plugin. Call it during Register.
func (a *API) Defer(release func()) {
	if a.host.Defer != nil {
		a.host.Defer(release)
	}
}

// Agents lists the gateway's agents, the default one first.
func (a *API) Agents() []Agent { return a.host.Agents }

// Agent describes a configured agent.
type Agent struct {
	ID   string
	Name string
	// Workspace is an absolute path.
	Workspace string
	// Timezone is the user's IANA time zone, or "" for the host's.
	Timezone string
}

// Host is what a gateway, or plugintest, supplies to one plugin. Authors do not need it.
type Host struct {
	ID, Name, Version, Origin string
	Config                    json.RawMessage
	// Setting returns the JSON at a dotted path of the config, or nil.
	Setting func(path string) json.RawMessage
	Environ func() []string
	Agents  []Agent
	// StateDir is the gateway's state folder, and PluginDir this plugin's part of it.
	StateDir, PluginDir, Home string
	Logger                    *slog.Logger
	HTTP                      *http.Client
	KV                        KV
	Runtime                   Runtime
	Meter                     *Meter
	SecretPaths               []string
	Passive                   bool
	Defer                     func(release func())
}

// Load calls register and returns what it registered. A panic becomes an error.
func Load(host Host, register func(*API) error) (*Registrations, error) {
	registered := &Registrations{}
	api := &API{
		ID: host.ID, Name: host.Name, Version: host.Version, Origin: host.Origin,
		Logger: host.Logger, HTTP: host.HTTP, KV: host.KV, Runtime: host.Runtime,
		host: host, registered: registered,
	}
	err := Protect(func() error { return register(api) })
	api.registered = nil
	if err = errors.Join(err, registered.check()); err != nil {
		return nil, err
	}
	return registered, nil
}

// Skills names a folder of skills that ships with the plugin, relative to the
// plugin's own folder. The compiler embeds it.
func (a *API) Skills(folder string) {
	if !fs.ValidPath(strings.TrimPrefix(folder, "./")) {
		panic(fmt.Sprintf("the skills folder %q must lie inside the plugin's folder", folder))
	}
	a.open().Skills = append(a.open().Skills, folder)
}

// ValidateConfig adds a check for what configSchema cannot express. It runs at
// start, and an error keeps the plugin from loading.
func (a *API) ValidateConfig(validate func() error) {
	a.open().Validators = append(a.open().Validators, validate)
}

func (a *API) open() *Registrations {
	if a.registered == nil {
		panic("plugin " + a.ID + " registered something after Register returned")
	}
	return a.registered
}
