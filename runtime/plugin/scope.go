package plugin

// Trigger is the kind of input that began a run.
type Trigger string

// The six inputs.
const (
	TriggerMessage   Trigger = "message"
	TriggerHeartbeat Trigger = "heartbeat"
	TriggerCron      Trigger = "cron"
	TriggerHook      Trigger = "hook"
	TriggerWebhook   Trigger = "webhook"
	TriggerAgent     Trigger = "agent"
)

// Scope says for whom a tool, hook or command runs, and within which limits.
type Scope struct {
	AgentID    string
	SessionKey string
	SessionID  string
	RunID      string
	Trigger    Trigger
	// Chat and Sender are zero unless the run answers a channel.
	Chat   Chat
	Sender Sender
	// Owner is true for the gateway's operator.
	Owner bool
	// Shared is true when other people can read the session, as in a group.
	// Private memory must stay out of it.
	Shared bool
	// Tools names the tools on offer. It is set only in a tool call and in a [PromptEvent].
	Tools []string

	// Workspace is the absolute folder that relative paths start at. In a
	// sandbox without write access to the agent's workspace, it is a private folder.
	Workspace string
	// Confined is true when file tools must stay inside Workspace, and may also read ReadOnly.
	Confined bool
	// ReadOnly holds the absolute folders that can always be read: the skills
	// and, in a sandbox with workspaceAccess "ro", the agent's workspace.
	ReadOnly []string
	// Sandboxed is true when child processes must be held to those same folders, with no network.
	Sandboxed bool
	// Env is the whole environment for child processes: [API.Environ] plus the
	// env and apiKey of the agent's skills, which a sandboxed run does not get.
	Env []string
}
