package diag

// Codes of secrets and references.
const (
	// A secret is written out in the config. The build keeps it out of the binary and
	// puts it in `<binary>.secrets.env`; `openclaw migrate --secrets` replaces it with a reference.
	LiteralSecret Code = "literal-secret"
	// A file that would be embedded in the binary holds one of the config's secrets.
	EmbeddedSecret Code = "embedded-secret"
	// A `{source, provider, id}` reference does not fit `secrets.providers`, or a provider there is incomplete.
	BadSecretRef Code = "bad-secret-ref"
	// A `${NAME}` stands in a key that decides what is linked, and neither `env.vars` nor `--var` gives it a value.
	UnsetVariable Code = "unset-variable"
)

// Codes of plugins.
const (
	// The config names a plugin that no origin has. It is an error when the plugin is enabled, fills a slot or is required.
	UnknownPlugin Code = "unknown-plugin"
	// A plugin's manifest is missing, or promises what the plugin cannot do.
	BadPlugin Code = "bad-plugin"
	// Two plugins have one id, and only one of them is used.
	PluginShadowed Code = "plugin-shadowed"
	// A plugin that the config enables or needs is turned off by another rule.
	PluginOff Code = "plugin-off"
	// Two plugins register one name, or a plugin takes a name that the gateway owns.
	PluginConflict Code = "plugin-conflict"
	// Plugins require each other, so none of them can start first.
	PluginCycle Code = "plugin-cycle"
	// A plugin declares a hook that will never run: it is unknown, or the config does not permit it.
	HookIgnored Code = "hook-ignored"
	// A slot names a plugin that is missing, turned off or of another kind.
	BadSlot Code = "bad-slot"
	// A TypeScript plugin is a channel, a model provider or a store. Only a Go plugin can be one of those.
	TypeScriptPlugin Code = "typescript-plugin"
)

// Codes of cross-references.
const (
	// A key names an agent that `agents.entries` does not have.
	UnknownAgent Code = "unknown-agent"
	// A channel has no plugin, or a key names a channel or account that is not configured.
	UnknownChannel Code = "unknown-channel"
	// A model's provider is neither a preset, nor in `models.providers`, nor a plugin's.
	UnknownProvider Code = "unknown-provider"
	// A model has no provider part and is no alias, or its provider does not list it.
	UnknownModel Code = "unknown-model"
	// A policy names a tool or group that nothing offers. It is an error when that leaves an agent with no tool.
	UnknownTool Code = "unknown-tool"
	// A policy removes a tool that the config seems to want.
	ToolHidden Code = "tool-hidden"
	// A setting needs another one that is absent.
	Incomplete Code = "incomplete"
	// Two settings cannot both hold.
	Contradiction Code = "contradiction"
	// A setting is valid but can never take effect.
	NoEffect Code = "no-effect"
	// The settings together let strangers reach more than is likely meant.
	Exposed Code = "exposed"
	// An agent's workspace is not on this machine, so its skills and instructions come from the default place.
	WorkspaceElsewhere Code = "workspace-elsewhere"
	// `build.rules` names a code that does not exist, or tries to lower an error.
	BadRule Code = "bad-rule"
)
