package schema

// A plugin's openclaw.plugin.json. Fields that only OpenClaw reads are let through.
#Manifest: {
	// The plugin's only identity.
	id!: string
	// A label.
	name?: string
	// What the plugin does.
	description?: string
	// The plugin's own version.
	version?: string
	// What linking it means for the binary's licence. `build` prints it after the plugin's id.
	licenseNotice?: string
	// The slots that it can hold: memory, store, context-engine.
	kind?: [...string] @shorthand()
	// For a store: several replicas of a gateway can use it at once.
	sharedStore: *false | bool
	// False leaves the plugin off until the user turns it on.
	enabledByDefault?: bool
	// Earlier ids that configs may still use.
	legacyPluginIds?: [...string]
	// A JSON Schema for `plugins.entries.<id>.config`. Its defaults are filled in.
	configSchema?: {...} @raw()
	// Remarks on config fields, by dotted path.
	uiHints?: {[string]: {
		// The field is a secret.
		sensitive: *false | bool
		...
	}}
	// Paths of the gateway's config that the plugin reads with their secrets. A channel's own is implied.
	configKeys?: [...string]
	activation?: {
		// Links the plugin only when one of these config paths is set and not disabled.
		onConfigPaths?: [...string]
		...
	}
	// What the target must have. Otherwise the plugin is hidden.
	requires?: #Requirements
	// Plugins that must be linked, and that start before this one.
	requiresPlugins?: [...string]
	// For bundled plugins: its tools count as OpenClaw's core tools, so tool policy alone decides whether it is linked.
	core: *false | bool
	go?: {
		// Build tags that its code needs.
		tags?: [...string]
		// The lowest `plugin.Level` that it works with.
		minApiLevel?: int & >=1
	}
	// Model servers that it knows, by the name that model references use.
	providerPresets?: {[string]: #ProviderPreset}
	// The names in a model's `params` that each of its providers reads. With a list, `check` warns of any other name.
	providerParams?: {[string]: [...string]}
	// The variables from which it takes secrets. They are masked, and no other plugin or command is given them.
	secretEnv?: [...string]
	// Schemas for the keys that its channels add under `channels.<id>`.
	channelConfigs?: {[string]: {
		// A JSON Schema.
		schema?: {...} @raw()
		...
	}}
	// The variables from which each of its channels takes secrets. They are masked, and no other plugin or command is given them.
	channelEnvVars?: {[string]: [...string]}
	// The hosts that its code calls, for `openclaw inspect`. Each maps to the key of its config or channel that replaces it, or to "".
	hosts?: {[string]: string}
	// MCP servers that it brings.
	mcpServers?: {[string]: #MCPServer}

	#Contract
	...
}

// The part of a manifest that lists what Register registers. `openclaw plugins sync` writes it.
#Contract: {
	contracts?: {
		// Its tools. A `*` stands for names that are only known at run time.
		tools?: [...string]
		...
	}
	// Facts about those tools, by name.
	toolMetadata?: {[string]: #ToolMetadata}
	// Its typed hooks and string events, in the order of registration.
	hooks?: [...#HookContract]
	// Its chat commands.
	commandAliases?: [...#CommandContract]
	// Its subcommands of the built binary.
	cliCommands?: [...#CommandContract]
	// Its HTTP routes.
	httpRoutes?: [...#RouteContract]
	// Its RPC methods.
	gatewayMethods?: [...string]
	// Its background services.
	services?: [...string]
	// Its channels.
	channels?: [...string]
	// Its model providers.
	providers?: [...string]
	// Its folders of skills.
	skills?: [...string]
} @embedded()

#ToolMetadata: {
	// The tool is offered only when a policy names it.
	optional: *false | bool
	// Defaults to `execute`.
	permission?: "read" | "write" | "execute"
	// Tool profiles that include it.
	profiles?: [...string]
	...
}

#HookContract: {
	// A typed hook, or a string event such as `command:new`.
	name!: string
	// A higher one runs earlier.
	priority: *0 | int
	// The tools that it applies to.
	matcher?: string
} @shorthand(name)

#CommandContract: {
	// The command's name.
	name!: string
	// What it does.
	description?: string
	...
} @shorthand(name)

#RouteContract: {
	// The path. A fallback has none.
	path?: string
	// How the path is matched.
	match: *"exact" | "prefix" | "fallback"
	// Who checks the caller.
	auth!: "gateway" | "plugin"
}

#ProviderPreset: {
	// The protocol: a provider that some plugin registers.
	api!: string
	// The server's address.
	baseUrl?: string
	// The variables that can hold its key.
	env?: [...string]
	// The server needs no key.
	keyOptional: *false | bool
	// It takes the key as a bearer token, whatever the protocol's habit.
	authHeader: *false | bool
	// The context size to assume.
	contextWindow?: int & >=1
	// The reply limit to assume.
	maxTokens?: int & >=1
	// The embedding model to assume.
	embeddingModel?: string
	// As `compat` of a model.
	compat?: {...} @raw()
}

#Requirements: {
	// Platforms, of which the target must be one: linux, darwin, win32.
	os?: [...string]
	// Programs that must all be on PATH.
	bins?: [...string]
	// Programs of which one must be.
	anyBins?: [...string]
	// Variables that must be set.
	env?: [...string]
	// Config paths that must be truthy.
	config?: [...string]
}
