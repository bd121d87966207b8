// Package models turns provider/model references into calls, with retries and fallbacks.
package models

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/settings"
	"github.com/openclaw-go/openclaw/schema"
)

// These are assumed of a model that the config and its preset say nothing about.
const (
	defaultContextWindow = 128_000
	defaultMaxTokens     = 8192
)

// Models calls the configured providers.
type Models struct {
	Settings  *settings.Settings
	Providers map[string]plugin.Provider
	Log       *slog.Logger
	Meter     *plugin.Meter
}

// Model is a model that can be called.
type Model struct {
	plugin.Model
	// Ref is provider/model.
	Ref string
	// TextOnly is true when the config says that it reads no images.
	TextOnly bool
	provider plugin.Provider
}

// Resolve looks up provider/model with an agent's settings for it. An error says what to set.
func (m *Models) Resolve(ref string, agent *schema.Agent) (Model, error) {
	name, id, _ := strings.Cut(ref, "/")
	server, configured := m.Settings.Config.Models.Providers[name]
	if !configured || id == "" {
		known := slices.Sorted(maps.Keys(m.Settings.Config.Models.Providers))
		return Model{}, fmt.Errorf("%q is not provider/model with one of this gateway's providers (%s)", ref, strings.Join(known, ", "))
	}
	provider, loaded := m.Providers[server.API]
	if !loaded {
		return Model{}, fmt.Errorf("the plugin that speaks %s for the provider %s did not load; see the gateway's log", server.API, name)
	}
	preset := m.preset(name)
	key, err := m.key(preset, server)
	if err != nil {
		return Model{}, err
	}
	var listed schema.ProviderModel
	if i := slices.IndexFunc(server.Models, func(model schema.ProviderModel) bool { return model.ID == id }); i >= 0 {
		listed = server.Models[i]
	}
	window := cmp.Or(listed.ContextWindow, server.ContextWindow, defaultContextWindow)
	window = min(window, cmp.Or(listed.ContextTokens, window), cmp.Or(agent.ContextTokens, window))
	return Model{
		Ref: ref, provider: provider, TextOnly: len(listed.Input) > 0 && !slices.Contains(listed.Input, "image"),
		Model: plugin.Model{
			Provider: name, ID: id, BaseURL: server.BaseURL, APIKey: key, BearerAuth: server.AuthHeader, Headers: server.Headers,
			ContextWindow: window, MaxTokens: min(cmp.Or(listed.MaxTokens, server.MaxTokens, defaultMaxTokens), max(1, window/2)),
			Reasoning: listed.Reasoning, IdleTimeout: time.Duration(server.TimeoutSeconds) * time.Second,
			Params: overlay(listed.Params, agent.Models[ref].Params), Compat: overlay(json.RawMessage(preset.Compat), listed.Compat),
		},
	}, nil
}

func (m *Models) preset(name string) plan.Provider {
	for _, provider := range m.Settings.Plan.Providers {
		if provider.Name == name {
			return provider
		}
	}
	return plan.Provider{Name: name}
}

func (m *Models) key(preset plan.Provider, server schema.Provider) (string, error) {
	key := server.APIKey
	for _, variable := range preset.KeyEnv {
		key = cmp.Or(key, m.Settings.Getenv(variable))
	}
	if key != "" || preset.KeyedURL == "" || strings.TrimRight(server.BaseURL, "/") != strings.TrimRight(preset.KeyedURL, "/") {
		return key, nil
	}
	remedy := "set models.providers." + preset.Name + ".apiKey and build again"
	if len(preset.KeyEnv) > 0 {
		remedy = fmt.Sprintf("set %s in the gateway's environment or in %s, and restart it", preset.KeyEnv[0], m.Settings.Path(".env"))
	}
	return "", &plugin.ModelError{
		Kind:    plugin.FailureAuth,
		Message: fmt.Sprintf("the provider %s has no API key: %s. For a server of your own, set %s", preset.Name, remedy, m.addressSetting(preset.Name)),
	}
}

// addressSetting names what decides a provider's address: a variable, if the config leaves it to one.
func (m *Models) addressSetting(provider string) string {
	if variables := plan.ReferencesIn(m.Settings.Plan.Config.Models.Providers[provider].BaseURL); len(variables) > 0 {
		return strings.Join(variables, " and ")
	}
	return "models.providers." + provider + ".baseUrl"
}

// overlay merges the top-level members of two JSON objects.
func overlay(under, over json.RawMessage) json.RawMessage {
	if len(under) == 0 {
		return over
	}
	var members map[string]json.RawMessage
	if len(over) == 0 || json.Unmarshal(under, &members) != nil || json.Unmarshal(over, &members) != nil {
		return under
	}
	merged, _ := json.Marshal(members) // they were just decoded
	return merged
}

// Choose turns what a user typed, an alias or a reference, into a model that the agent may use.
func (m *Models) Choose(typed string, agent *schema.Agent) (string, error) {
	offered := Offered(agent)
	for _, ref := range offered {
		_, id, _ := strings.Cut(ref, "/")
		if strings.EqualFold(typed, ref) || strings.EqualFold(typed, agent.Models[ref].Alias) || typed == id {
			return ref, nil
		}
	}
	switch allowed := agent.ModelPolicy.Allow; {
	case !permitted(typed, agent):
		return "", fmt.Errorf("%q is not allowed by modelPolicy.allow: %s", typed, strings.Join(allowed, ", "))
	case len(allowed) == 0 && len(agent.Models) > 0:
		return "", fmt.Errorf("%q is not one of this agent's models: %s", typed, strings.Join(offered, ", "))
	}
	_, err := m.Resolve(typed, agent)
	return typed, err
}

// Offered lists an agent's own models, then the others that its config names, as far as its policy allows.
func Offered(agent *schema.Agent) []string {
	offered := Chain(agent.Model)
	for _, ref := range slices.Sorted(maps.Keys(agent.Models)) {
		if !slices.Contains(offered, ref) {
			offered = append(offered, ref)
		}
	}
	return slices.DeleteFunc(offered, func(ref string) bool { return !permitted(ref, agent) })
}

func permitted(ref string, agent *schema.Agent) bool {
	allowed := agent.ModelPolicy.Allow
	return len(allowed) == 0 || ref == agent.Model.Primary || slices.ContainsFunc(allowed, func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, "/*")
		return ref == pattern || wild && strings.HasPrefix(ref, prefix+"/")
	})
}

// Chain returns a choice's models in the order in which they are tried.
func Chain(choice schema.ModelChoice) []string {
	if choice.Primary == "" {
		return slices.Clone(choice.Fallbacks)
	}
	return append([]string{choice.Primary}, choice.Fallbacks...)
}

// Embed turns texts into vectors.
func (m *Models) Embed(ctx context.Context, ref string, texts []string) ([][]float32, error) {
	model, err := m.Resolve(ref, &schema.Agent{})
	if err != nil {
		return nil, err
	}
	vectors, err := model.provider.Embed(ctx, model.Model, texts)
	if err == nil && len(vectors) != len(texts) {
		err = fmt.Errorf("%s returned %d vectors for %d texts", ref, len(vectors), len(texts))
	}
	return vectors, err
}
