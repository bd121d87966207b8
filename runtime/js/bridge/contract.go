package bridge

import (
	"slices"

	"github.com/openclaw-go/openclaw/schema"
)

// Contract returns the record in the form of a manifest. It leaves out the commands that may replace a built-in one.
func (r Record) Contract() schema.Contract {
	var c schema.Contract
	for _, registration := range r.Registrations {
		name := registration.Name
		switch registration.Kind {
		case KindTool:
			addTools(&c, registration.Optional, name)
		case KindFactory:
			addTools(&c, registration.Optional, registration.Names...)
		case KindHook, KindEvent:
			c.Hooks = append(c.Hooks, schema.HookContract{Name: name, Priority: registration.Priority, Matcher: registration.Matcher})
		case KindCommand:
			if !registration.Replaces {
				c.CommandAliases = append(c.CommandAliases, schema.CommandContract{Name: name, Description: registration.Description})
			}
		case KindCLI:
			c.CLICommands = append(c.CLICommands, schema.CommandContract{Name: name, Description: registration.Description})
		case KindRoute, KindFallback:
			c.HTTPRoutes = append(c.HTTPRoutes, schema.RouteContract{Path: name, Match: registration.match(), Auth: registration.Auth})
		case KindMethod:
			c.GatewayMethods = append(c.GatewayMethods, name)
		case KindService:
			c.Services = append(c.Services, name)
		}
	}
	return c
}

func addTools(c *schema.Contract, optional bool, names ...string) {
	for _, name := range names {
		if slices.Contains(c.Contracts.Tools, name) {
			continue
		}
		c.Contracts.Tools = append(c.Contracts.Tools, name)
		if !optional {
			continue
		}
		if c.ToolMetadata == nil {
			c.ToolMetadata = map[string]schema.ToolMetadata{}
		}
		c.ToolMetadata[name] = schema.ToolMetadata{Optional: true}
	}
}

func (r Registration) match() string {
	switch {
	case r.Kind == KindFallback:
		return "fallback"
	case r.Prefix:
		return "prefix"
	}
	return "exact"
}
