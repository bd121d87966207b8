package typescript

import (
	"slices"

	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/schema"
)

// captureOf puts a record into the words of a manifest.
func captureOf(record bridge.Record) plan.Capture {
	capture := plan.Capture{Dynamic: len(record.Dynamic) > 0, Sites: map[string]plan.Site{}}
	for _, r := range record.Registrations {
		kind, names := add(&capture, r)
		for _, name := range names {
			if r.Site.File != "" {
				capture.Sites[string(kind)+" "+name] = plan.Site(r.Site)
			}
		}
	}
	return capture
}

// add returns the names that a diagnostic may be about, and their kind.
func add(capture *plan.Capture, r bridge.Registration) (bridge.Kind, []string) {
	contract, command := &capture.Contract, schema.CommandContract{Name: r.Name, Description: r.Description}
	switch r.Kind {
	case bridge.KindTool:
		return bridge.KindTool, addTools(contract, r, r.Name)
	case bridge.KindFactory:
		return bridge.KindTool, addTools(contract, r, r.Names...)
	case bridge.KindHook, bridge.KindEvent:
		contract.Hooks = append(contract.Hooks, schema.HookContract{Name: r.Name, Priority: r.Priority, Matcher: r.Matcher})
		return bridge.KindHook, []string{r.Name}
	case bridge.KindCommand:
		if r.Replaces {
			capture.Replaces = append(capture.Replaces, r.Name)
		} else {
			contract.CommandAliases = append(contract.CommandAliases, command)
		}
	case bridge.KindCLI:
		contract.CLICommands = append(contract.CLICommands, command)
	case bridge.KindMethod:
		contract.GatewayMethods = append(contract.GatewayMethods, r.Name)
	case bridge.KindRoute:
		route := schema.RouteContract{Path: r.Name, Match: "exact", Auth: r.Auth}
		if r.Prefix {
			route.Match = "prefix"
		}
		contract.HTTPRoutes = append(contract.HTTPRoutes, route)
	case bridge.KindFallback:
		contract.HTTPRoutes = append(contract.HTTPRoutes, schema.RouteContract{Match: "fallback", Auth: r.Auth})
		return r.Kind, nil
	case bridge.KindService:
		contract.Services = append(contract.Services, r.Name)
		return r.Kind, nil
	default:
		return r.Kind, nil
	}
	return r.Kind, []string{r.Name}
}

// addTools lists a factory's name once, since several factories may each make it for other runs.
func addTools(contract *schema.Contract, r bridge.Registration, names ...string) []string {
	for _, name := range names {
		if r.Kind == bridge.KindTool || !slices.Contains(contract.Contracts.Tools, name) {
			contract.Contracts.Tools = append(contract.Contracts.Tools, name)
		}
		if r.Optional {
			if contract.ToolMetadata == nil {
				contract.ToolMetadata = map[string]schema.ToolMetadata{}
			}
			contract.ToolMetadata[name] = schema.ToolMetadata{Optional: true}
		}
	}
	return names
}
