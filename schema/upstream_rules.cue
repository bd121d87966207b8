package schema

// What it means when a config sets a key of _#OpenClaw that #Config lacks.
// With no rule the key has no effect, and `check` warns of that.
_#Rule: {
	// Where the keys are. A `*` is every entry of a map or list.
	under: *[""] | [...string]
	keys!: [...string]
	// The keys record what OpenClaw did or concern its own upkeep, so they pass in silence.
	bookkeeping: *false | bool
	// Values that describe what a built gateway does anyway. They pass in silence.
	same: *[] | [...]
	// The keys limit something that a built gateway runs, so setting one is an error. The text completes "a built gateway would ...".
	restricts: *"" | string
	// Values of such a key that ask for no limit. They only get the warning.
	lax: *[] | [...]
	// The limit only counts while one of these keys is set to something other than false, "off" or "full".
	while: *[] | [...string]
	// What to do in place of setting the keys.
	help: *"" | string
}

_agents: ["agents.defaults", "agents.entries.*"]
_tools: ["tools", "agents.entries.*.tools"]
_memory: ["memory.search", "agents.entries.*.memory.search"]
_channels: ["channels.*", "channels.*.accounts.*"]
_attachments: [for kind in ["chatCompletions.images", "responses.images", "responses.files"] {"gateway.http.endpoints.\(kind)"}]
_sandboxed: [for agent in _agents {"\(agent).sandbox.mode"}]
_execListed: [for tools in _tools for key in ["mode", "security", "ask"] {"\(tools).exec.\(key)"}]

_rules: [..._#Rule] & [
	for rule in _bookkeeping {rule},
	for rule in _alreadySo {rule},
	for rule in _restrictions {rule},
	for rule in _channelRestrictions {rule},
]

_bookkeeping: [
	{keys: ["$schema", "meta", "wizard", "update", "plugins.installs", "hooks.internal.installs"], bookkeeping: true},
	{keys: ["bindings.*.comment", "telemetry.consentedAt", "models.providers.*.models.*.metadataSource"], bookkeeping: true},

	// Migration moves the agents out, and has reported any that it left.
	{keys: ["agents.list"], bookkeeping: true},
]

_alreadySo: [
	{keys: ["gateway.mode"], same: ["local"], help: "a built gateway always runs where it is started"},
	{keys: ["gateway.tailscale.mode"], same: ["off"], help: "run `tailscale serve` in front of the gateway"},
	{under: _attachments, keys: ["allowUrl"], same: [false], help: "a built gateway fetches no URL from a request"},
	{keys: ["gateway.controlUi.allowInsecureAuth"], same: [false], help: "the web page pairs over plain HTTP without it"},
	{keys: ["gateway.reload.mode"], same: ["off"], help: "a new config is a new build"},
	{keys: ["hooks.presets"], same: [[]]},
	{keys: ["discovery.mdns.mode", "messages.responseUsage", "tts.auto", "logging.audit.messages"], same: ["off"]},
	{keys: ["logging.redactSensitive"], same: ["tools"]},
	{keys: ["memory.backend"], same: ["builtin"]},
	{keys: ["session.scope"], same: ["per-sender"]},
	{keys: ["session.groupScope", "bindings.*.session.groupScope"], same: ["per-group"]},
	{keys: ["bindings.*.type"], same: ["route"], help: "every binding routes to an ordinary agent"},
	{keys: ["agents.entries.*.runtime.type"], same: ["embedded"]},
	{keys: ["agents.defaults.skipBootstrap", "commands.useAccessGroups", "mcp.servers.*.sslVerify"], same: [true]},
	{keys: ["agents.defaults.compaction.mode"], same: ["default"]},
	{keys: ["models.providers.*.auth"], same: ["api-key"]},
	{keys: ["models.providers.*.request.allowPrivateNetwork"], same: [true]},
	{keys: ["hooks.mappings.*.sessionMode"], same: ["isolated"]},
	{under: ["models.providers.*.models.*.cost"], keys: ["input", "output", "cacheRead", "cacheWrite"], same: [0]},
	{under: ["models.providers.*.models.*.compat"], keys: ["supportsStore", "supportsDeveloperRole", "supportsStrictMode"], same: [false]},
	{under: ["commands"], keys: ["bash", "config", "debug", "mcp", "plugins", "restart"], same: [false]},
	{under: ["tools"], keys: ["toolSearch", "updatePlan", "web.fetch.useTrustedEnvProxy", "web.fetch.readability"], same: [false]},
	{under: _tools, keys: ["codeMode", "swarm", "exec.notifyOnExit"], same: [false]},
	{under: _agents, keys: ["verboseDefault", "reasoningDefault", "elevatedDefault", "blockStreamingDefault", "humanDelay.mode", "contextPruning.mode"], same: ["off"]},
	{under: _agents, keys: ["fastModeDefault", "heartbeat.includeReasoning"], same: [false]},
	{under: _agents, keys: ["sandbox.sessionToolsVisibility"], same: ["spawned"]},
	{under: _memory, keys: ["fallback"], same: ["none"]},
	{under: _memory, keys: ["sources"], same: [["memory"]]},
	{under: _memory, keys: ["experimental.sessionMemory", "rememberAcrossConversations"], same: [false]},
	{under: _channels, keys: ["configWrites", "dangerouslyAllowNameMatching", "blockStreaming", "commands.native", "commands.nativeSkills"], same: [false]},
	{under: _channels, keys: ["streaming", "streaming.mode", "streamMode", "reactionLevel", "reactionNotifications"], same: ["off", false]},
	{
		keys: [
			"gateway.auth.allowTailscale", "gateway.tailscale.resetOnExit", "skills.load.watch",
			"hooks.mappings.*.allowUnsafeExternalContent", "skills.install.allowUploadedArchives",
		]
		same: [false]
	},
	{keys: ["auth.profiles", "auth.order"], help: "give each provider its key in models.providers.<id>.apiKey, or in its usual variable"},
	{
		under: ["tools.web"]
		keys: ["search.firecrawl", "search.gemini", "search.grok", "search.kimi", "search.perplexity", "x_search", "fetch.firecrawl"]
		help: "OpenClaw now reads this from its plugin's entry under plugins.entries; a built gateway searches with brave or searxng"
	},
	{under: ["tools.media"], keys: ["audio.models", "image.models", "video.models"], help: "OpenClaw now reads these from tools.media.models"},
	{under: ["talk"], keys: ["apiKey", "modelId", "outputFormat", "voiceAliases", "voiceId"], help: "OpenClaw now reads this from talk.providers.<provider>"},
	{keys: ["memory.qmd"], help: "list its paths in memory.search.extraPaths"},
	{keys: ["logging.file"], help: "a built gateway logs to standard error"},
	{keys: ["models.providers.*.models.*.api", "models.providers.*.models.*.baseUrl"], help: "set it on the provider, or give this model a provider of its own"},
	{under: _memory, keys: ["remote"], help: "describe the server under models.providers, and name it in memory.search.provider"},
]

_restrictions: [
	{keys: ["gateway.roles", "gateway.auth.identityScopes"], restricts: "give every caller who has the token full rights"},
	{
		under: _attachments, keys: ["allowedMimes", "maxBytes"], restricts: "take any image or text file that fits into the request"
		help: "limit the whole request with maxBodyBytes"
	},
	{keys: ["accessGroups"], restricts: "not know who belongs to these groups", help: "list the senders in each allowFrom"},
	{keys: ["session.sendPolicy"], restricts: "send replies to every session", same: [{default: "allow"}, {default: "allow", rules: []}, {rules: []}]},
	{keys: ["bindings.*.session.dmScope"], restricts: "split this binding's direct messages only as session.dmScope says", lax: ["main"], help: "set session.dmScope"},
	{keys: ["proxy"], restricts: "connect without this proxy", help: "set HTTPS_PROXY on the target, and block other traffic there"},
	{keys: ["secrets.egressProxy"], restricts: "let commands reach any host"},
	{keys: ["secrets.providers.*.trustedDirs"], restricts: "run the secret provider's command from any folder", same: [[]]},
	{keys: ["models.providers.*.request.proxy"], restricts: "reach the model server without this proxy"},
	{keys: ["models.providers.*.request.tls.ca"], restricts: "trust the target's certificate authorities, and not only this one"},
	{
		under: ["models.providers.*.models.*.compat"]
		keys: ["openRouterRouting.only", "openRouterRouting.ignore", "openRouterRouting.zdr", "openRouterRouting.data_collection", "vercelGatewayRouting.only"]
		restricts: "let the router send conversations to any of its providers"
		same: [[], false, "allow"]
	},
	{keys: ["hooks.mappings.*.transform"], restricts: "pass on requests that the transform would drop or change", while: ["hooks.enabled"], help: "use match and the templates, or a plugin's HTTP route"},
	{under: ["plugins.entries.*"], keys: ["llm.allowedModels", "llm.allowedCompletionModels", "subagent.allowedModels"], restricts: "let the plugin use any model", same: [["*"]]},
	{under: ["plugins.entries.*"], keys: ["llm.allowAgentIdOverride", "llm.allowModelOverride", "subagent.allowModelOverride"], restricts: "let the plugin choose its agent and model", lax: [true]},
	{under: _agents, keys: ["heartbeat.directPolicy"], restricts: "send heartbeats to direct chats", same: ["allow"], help: "set the heartbeat's target to \"none\", or send it to a group and remove the key"},
	{under: _agents, keys: ["subagents.requireAgentId"], restricts: "spawn runs that name no agent", same: [false]},
	{under: _agents, keys: ["sandbox.backend"], restricts: "run sandboxed commands on its own machine", lax: ["docker", "podman"], while: _sandboxed},

	// The Landlock sandbox has no network and cannot write outside its workspace, which is what these values ask of Docker.
	{under: _agents, keys: ["sandbox.docker.network"], same: ["none"], help: "a sandboxed command never has a network"},
	{under: _agents, keys: ["sandbox.docker.readOnlyRoot"], same: [true]},
	{
		under: _agents
		keys: [for key in ["memory", "memorySwap", "cpus", "pidsLimit", "ulimits", "seccompProfile", "apparmorProfile"] {"sandbox.docker.\(key)"}]
		restricts: "run sandboxed commands without this limit"
		lax: [0, -1, "unconfined"]
		while: _sandboxed
		help:  "put the limit on the gateway's own container or service"
	},
	{under: _tools, keys: ["exec.strictInlineEval"], restricts: "let a listed interpreter run inline code with no approval", same: [false], while: _execListed},
	{under: _tools, keys: ["exec.safeBinProfiles"], restricts: "not hold safe programs to these arguments", while: _execListed},
	{under: _tools, keys: ["exec.applyPatch.allowModels"], restricts: "offer apply_patch to every model", same: [[]], help: "deny apply_patch, or remove the key and deny it for the other providers in tools.byProvider"},
	{under: _tools, keys: ["message.actions.allow"], restricts: "let the message tool send", same: [[], ["send"]], help: "deny the message tool, or allow only \"send\""},
	{
		under: _tools
		keys: ["message.allowCrossContextSend", "message.crossContext.allowWithinProvider", "message.crossContext.allowAcrossProviders"]
		restricts: "let the message tool write to other chats"
		lax: [true]
		help: "deny the message tool"
	},
]

// A key that the channel's plugin declares is implemented, so these only apply to the rest.
_channelRestrictions: [
	{keys: ["channels.defaults.groupPolicy"], restricts: "answer in the groups that each channel allows", same: ["allowlist"], lax: ["open"], help: "set groupPolicy on each channel"},
	{under: ["channels.defaults", "channels.*", "channels.*.accounts.*"], keys: ["contextVisibility"], restricts: "show the model what unlisted senders wrote", same: ["all"]},
	{
		under: _channels
		keys: [
			"guilds", "channels", "rooms", "teams", "peers", "authorization", "guard", "groupChannels", "dm.groupChannels",
			"dm.allowFrom", "dmAllowlist", "groupInviteAllowlist", "groupSenderAllowFrom", "autoJoinAllowlist", "allowedRoles",
			"defaultAuthorizedShips", "mentionPatterns.allowIn", "mentionPatterns.denyIn", "interactions.allowedSourceIps",
			"groups.*.users", "groups.*.groupAllowFrom", "groups.*.topics.*.allowFrom", "direct.*.allowFrom", "direct.*.topics.*.allowFrom",
		]
		restricts: "answer chats and senders that this list keeps out"
		same: [[], ["*"]]
	},
	{
		under: _channels
		keys: ["dm.policy", "groups.*.groupPolicy", "groups.*.topics.*.groupPolicy", "requestPolicy", "mentionPatterns.mode", "direct.*.dmPolicy"]
		restricts: "answer chats that this policy keeps out"
		lax: ["open", "allow"]
	},
	{under: _channels, keys: ["dm.enabled", "groups.*.allow", "groups.*.topics.*.enabled", "direct.*.enabled", "direct.*.topics.*.enabled"], restricts: "answer these chats", same: [true]},
	{
		under: _channels
		keys: ["requireMention", "groups.*.topics.*.requireMention", "thread.requireExplicitMention", "allowlistOnly", "direct.*.requireTopic"]
		restricts: "answer messages that this rule keeps out"
		lax: [false]
	},
	{under: _channels, keys: ["groups.*.topics.*.skills", "direct.*.skills", "direct.*.tools", "direct.*.toolsBySender", "toolsAllow"], restricts: "offer every skill and tool there"},
	{under: _channels, keys: ["actions.sendMessage", "actions.messages"], restricts: "let the message tool send on this channel", same: [true], help: "deny the message tool"},
	{under: _channels, keys: ["execApprovals.approvers"], restricts: "take approvals from every operator", same: [[]], help: "list them in commands.ownerAllowFrom"},
	{
		under: ["channels.defaults", "channels.*", "channels.*.accounts.*"]
		keys: ["implicitMentions.quotedBot", "implicitMentions.replyToBot", "implicitMentions.threadParticipation"]
		restricts: "take a reply to the bot as a mention"
		lax: [true]
	},
	{under: _channels, keys: ["proxy"], restricts: "connect without this proxy", same: [""]},
	{under: _channels, keys: ["tls", "encryption"], restricts: "connect without encryption", same: [false]},
	{under: _channels, keys: ["mediaAllowHosts", "mediaAuthAllowHosts"], restricts: "fetch attachments from any host", same: [["*"]]},
]
