package schema

#Skills: {
	// The only bundled skills that may be used. Empty restricts nothing.
	allowBundled?: [...string] @link()
	load?: {
		// More folders of skills, below every other root. A later one beats an earlier one.
		extraDirs?: [...string] @link()
		// Folders that a link in a workspace's skills may lead to.
		allowSymlinkTargets?: [...string] @link()
	}
	limits?: {
		// The most folders looked at in one root.
		maxCandidatesPerRoot: *300 | int & >=1
		// The most skills taken from one root.
		maxSkillsLoadedPerSource: *200 | int & >=1
		// The largest SKILL.md.
		maxSkillFileBytes: *256000 | int & >=0
		// The most skills in a prompt.
		maxSkillsInPrompt: *150 | int & >=0
		// The most characters that they take there.
		maxSkillsPromptChars: *18000 | int & >=0
	}
	// Settings by skill name or `skillKey`.
	entries?: {[string]: #SkillEntry}
}

#SkillEntry: {
	// False leaves the skill out.
	enabled: *true | bool
	// The value of the skill's `primaryEnv` variable.
	apiKey?: string @secret()
	// Variables for the child processes of runs that have the skill.
	env?: {[string]: string} @secret(named)
	// The skill's own settings. `requires.config` is also looked up here.
	config?: {...} @raw() @secret(named)
}

#Plugins: {
	// False turns off every plugin but the store, the core tools and the providers in use.
	enabled: *true | bool
	// The only plugins that may be linked. Empty restricts nothing.
	allow?: [...string] @link()
	// Plugins that are never linked.
	deny?: [...string] @link()
	load?: {
		// Plugin folders or files, or folders of them.
		paths?: [...string] @link()
	}
	// The one plugin that does each of these jobs.
	slots?: {
		// Memory search, or `none`.
		memory: *"memory-core" | string @link()
		// The gateway's state.
		store: *"sqlite" | string @link()
		// Compaction. `legacy` is the built-in one.
		contextEngine: *"legacy" | string @link()
	}
	// Settings by plugin id, or by `id@origin`.
	entries?: {[string]: #PluginEntry}
}

#PluginEntry: {
	// Turns the plugin on or off. A workspace plugin is off until this or `plugins.allow` names it.
	enabled?: bool
	// The plugin's own settings, checked against its `configSchema`.
	config?: {...} @raw() @secret(named)
	// Further paths of this config that the plugin reads with their secrets, such as `gateway.auth.token`.
	configKeys?: [...string]
	// Variables that it gets although they hold secrets, such as a model provider's key.
	secretEnv?: [...string]
	// For a TypeScript plugin. One that passes a limit is restarted.
	limits?: {
		// The most memory that its JavaScript may hold. Defaults to 256.
		memoryMb?: int & >=8 & <=2047
		// The longest that its JavaScript may run without waiting for something. Defaults to 10000.
		busyMs?: int & >=10
	}
	hooks?: {
		// Lets a plugin that is not bundled use the hooks that see conversations.
		allowConversationAccess?: bool
		// False keeps the plugin's hooks from changing prompts.
		allowPromptInjection?: bool
		// The time limit of each of its hooks.
		timeoutMs?: int & >=1
		// The same, by hook name.
		timeouts?: {[string]: int & >=1}
	}
}
