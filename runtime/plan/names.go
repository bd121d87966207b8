package plan

// The names that the gateway itself owns. A plugin that takes one fails the check.

// CoreCommands lists the built-in chat commands.
func CoreCommands() []string {
	return []string{"approve", "commands", "compact", "help", "model", "new", "reset", "skill", "skills", "status", "stop", "whoami"}
}

// CoreCLICommands lists the built binary's own subcommands, and those kept free for it.
func CoreCLICommands() []string {
	return []string{
		"agent", "approvals", "backup", "call", "completion", "cron", "devices", "doctor", "gateway", "help",
		"pairing", "queue", "restore", "sessions", "status", "store", "version",
	}
}

// CoreRoutes lists the gateway's own paths. One that ends in a slash covers all
// below it. The config adds hooks.path and the path of each webhook.
func CoreRoutes() []string {
	return []string{"/health", "/healthz", "/ready", "/readyz", "/startupz", "/rpc", "/tools/invoke", "/v1/"}
}

// CoreMethods lists the gateway's own RPC methods. One that ends in a dot covers all that start with it.
func CoreMethods() []string {
	return []string{
		"agent", "agent.", "agents.", "channels.", "chat.", "config.", "connect", "cron.", "device.", "exec.approval.", "gateway.inventory",
		"health", "models.", "pairing.", "plugins.", "queue.", "send", "sessions.", "skills.", "status", "system-presence", "tools.", "wake",
	}
}

// RuntimeTools lists the tools that the gateway has without any plugin.
func RuntimeTools() []Tool {
	tool := func(name, permission string) Tool { return Tool{Name: name, Core: true, Permission: permission} }
	return []Tool{
		tool("cron", "execute"), tool("message", "write"), tool("session_status", "read"), tool("sessions_history", "read"),
		tool("sessions_list", "read"), tool("sessions_send", "execute"), tool("sessions_spawn", "execute"),
	}
}

// ConversationHooks lists the hooks that a plugin which is not bundled may use
// only with plugins.entries.<id>.hooks.allowConversationAccess.
func ConversationHooks() []string {
	return []string{"agent_end", "before_prompt_build", "llm_input", "llm_output"}
}

// PromptHooks lists the hooks that hooks.allowPromptInjection: false turns off.
func PromptHooks() []string {
	return []string{"agent:bootstrap", "before_agent_start", "before_prompt_build"}
}

// InstructionNames lists the workspace files that are embedded. The first
// [PromptInstructions] of them enter the system prompt, in this order.
func InstructionNames() []string {
	return []string{"AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "TOOLS.md", "HEARTBEAT.md", "BOOT.md", "SOUL_EVIL.md"}
}

// PromptInstructions counts the [InstructionNames] that every prompt holds.
const PromptInstructions = 5
