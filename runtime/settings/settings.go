// Package settings gives a Plan's references their values at start, and keeps those values out of everything else.
package settings

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/schema"
)

// The variables that the gateway reads for itself.
const (
	TokenVariable    = "OPENCLAW_GATEWAY_TOKEN"
	PasswordVariable = "OPENCLAW_GATEWAY_PASSWORD"
)

// Sources says where values come from.
type Sources struct {
	// Environ is the process's environment.
	Environ []string
	// EnvFile must exist when it is named. SecretsFile need not.
	EnvFile, SecretsFile string
	StateDir, Home       string
}

// Settings is a Plan on one machine.
type Settings struct {
	Plan *plan.Plan
	// Config is the Plan's, with every reference replaced.
	Config         *schema.Config
	StateDir, Home string
	Mask           *Masker

	// variables is the environment with the env files and env.vars under it.
	variables map[string]string
	values    map[string]string
	secret    map[string]bool
	views     *views
}

// Unresolved returns settings in which every reference stays as typed. It reads nothing.
func Unresolved(p *plan.Plan, sources Sources) *Settings {
	return &Settings{
		Plan: p, Config: &p.Config, StateDir: sources.StateDir, Home: sources.Home, Mask: &Masker{},
		variables: parseEnviron(sources.Environ), values: map[string]string{},
		secret: map[string]bool{TokenVariable: true, PasswordVariable: true}, views: &views{known: map[viewKey]json.RawMessage{}},
	}
}

// ErrEnvFile marks a fault in the file that the operator named, which no command may pass over.
var ErrEnvFile = errors.New("cannot use --env-file")

// Resolve looks up every reference. An error names all that have no value; the
// settings are returned with it, for commands that can do without them.
func Resolve(ctx context.Context, p *plan.Plan, sources Sources) (*Settings, error) {
	s := Unresolved(p, sources)
	lifted, err := s.readFiles(sources)
	if err != nil {
		return s, err
	}
	err = s.lookUp(ctx, lifted, sources)
	if runtime.GOOS != "windows" {
		s.variables["PATH"] = plan.SearchPath(s.variables["PATH"], s.Home, runtime.GOOS)
	}
	s.maskSecrets()
	s.Config = expandAll(&p.Config, s.value)
	return s, errors.Join(err, s.checkChoices(), s.Mask.addPatterns(s.Config.Logging.RedactPatterns))
}

// readFiles keeps the lifted secrets apart, since they are for references only.
func (s *Settings) readFiles(sources Sources) (lifted map[string]string, err error) {
	for _, name := range []string{sources.EnvFile, filepath.Join(sources.StateDir, ".env")} {
		read, err := readEnvFile(name, name == sources.EnvFile)
		if err != nil && name == sources.EnvFile {
			return nil, fmt.Errorf("%w: %w", ErrEnvFile, err)
		} else if err != nil {
			return nil, err
		}
		for key, value := range read {
			if s.variables[key] == "" {
				s.variables[key] = value
			}
		}
	}
	return readEnvFile(sources.SecretsFile, false)
}

func (s *Settings) lookUp(ctx context.Context, lifted map[string]string, sources Sources) error {
	find := s.finder(lifted)
	for _, reference := range s.Plan.References {
		s.secret[reference.Name] = s.secret[reference.Name] || reference.Secret
		if value := find(reference.Name); value != "" {
			s.values[reference.Name] = value
		}
	}
	causes := s.askProviders(ctx)
	for name := range s.Plan.Config.Env.Vars {
		if value := find(name); value != "" {
			s.variables[name] = value
		}
	}
	var missing []string
	for _, reference := range s.Plan.References {
		if s.values[reference.Name] == "" {
			line := fmt.Sprintf("  %s (%s)", reference.Name, strings.Join(reference.Paths, ", "))
			if cause := causes[reference.Name]; cause != nil {
				line += ": " + cause.Error()
			}
			missing = append(missing, line)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("these have no value:\n%s\nSet them in the environment, in a file named with --env-file, or in %s.\nSecrets that were typed into the config are in %s, which belongs beside the binary",
		strings.Join(missing, "\n"), filepath.Join(s.StateDir, ".env"), filepath.Base(sources.SecretsFile))
}

// finder returns the lookup of a name through every source. Values of env.vars may refer to other names.
func (s *Settings) finder(lifted map[string]string) func(name string) string {
	var visiting []string
	var find func(name string) string
	find = func(name string) string {
		for _, source := range []map[string]string{s.variables, lifted, s.values} {
			if source[name] != "" {
				return source[name]
			}
		}
		if slices.Contains(visiting, name) {
			return ""
		}
		visiting = append(visiting, name)
		defer func() { visiting = visiting[:len(visiting)-1] }()
		return plan.Expand(s.Plan.Config.Env.Vars[name], find)
	}
	return find
}

func (s *Settings) maskSecrets() {
	for _, provider := range s.Plan.Providers {
		for _, name := range provider.KeyEnv {
			s.secret[name] = true
		}
	}
	for _, p := range s.Plan.Plugins {
		for _, name := range p.SecretEnv {
			s.secret[name] = true
		}
	}
	var secrets []string
	for name, secret := range s.secret {
		if secret {
			secrets = append(secrets, s.values[name], s.variables[name])
		}
	}
	s.Mask.Add(secrets...)
}

func (s *Settings) checkChoices() error {
	var faults []error
	for _, choice := range s.Plan.Choices {
		value := plan.Expand(choice.Value, s.value)
		if !slices.Contains(choice.Allowed, value) && len(plan.ReferencesIn(value)) == 0 {
			faults = append(faults, fmt.Errorf("%s is %s, which gives %q; it must be one of %s",
				choice.Path, choice.Value, s.Mask.Text(value), strings.Join(choice.Allowed, ", ")))
		}
	}
	return errors.Join(faults...)
}

func (s *Settings) value(name string) string {
	if value, ok := s.values[name]; ok {
		return value
	}
	return "${" + name + "}"
}

// Getenv returns a variable from the environment, the env files or env.vars.
func (s *Settings) Getenv(name string) string { return s.variables[name] }

// Variables returns all that Getenv knows.
func (s *Settings) Variables() map[string]string { return maps.Clone(s.variables) }

// Environ returns the environment for child processes, without the gateway's own secrets.
func (s *Settings) Environ() []string { return s.EnvironWith(nil) }

// EnvironWith is Environ with the named secrets left in.
func (s *Settings) EnvironWith(secrets []string) []string {
	environ := make([]string, 0, len(s.variables))
	for name, value := range s.variables {
		if !s.secret[name] || slices.Contains(secrets, name) {
			environ = append(environ, name+"="+value)
		}
	}
	slices.Sort(environ)
	return environ
}

// Path makes a path from the config absolute.
func (s *Settings) Path(path string) string { return plugin.ResolvePath(path, s.StateDir, s.Home) }

// Own returns a path in the part of the state folder that belongs to built
// gateways. OpenClaw has no file there, so both can share a state folder.
func (s *Settings) Own(elements ...string) string { return OwnPath(s.StateDir, elements...) }

// OwnPath is [Settings.Own] for a state folder.
func OwnPath(stateDir string, elements ...string) string {
	return filepath.Join(append([]string{stateDir, "compiled"}, elements...)...)
}

// IsGatewayCredential reports whether a value opens the gateway itself. No skill gets one by requiring its variable.
func (s *Settings) IsGatewayCredential(value string) bool {
	auth := s.Config.Gateway.Auth
	return slices.Contains([]string{auth.Token, auth.Password, s.Getenv(TokenVariable), s.Getenv(PasswordVariable)}, value)
}
