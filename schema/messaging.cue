package schema

#Binding: {
	// The agent that answers.
	agentId!: string @link()
	// Every field given must match.
	match!: {
		// The channel's id.
		channel!: string @link()
		// An account, or `*`. When absent, the default account.
		accountId?: string
		// One chat.
		peer?: {
			// Its type.
			kind!: "direct" | "group" | "channel"
			// Its id, or `*`.
			id!: string
		} @optional()
		// A Discord server.
		guildId?: string
		// A Slack or Teams workspace.
		teamId?: string
		// Roles in that server, of which the sender needs one.
		roles?: [...string]
	}
}

#ChannelAccess: {
	// False turns the channel or account off.
	enabled: *true | bool
	// Who may write directly: strangers get a pairing code, only `allowFrom`, everybody (with `*` in `allowFrom`), or nobody.
	dmPolicy: *"pairing" | "allowlist" | "open" | "disabled" @restriction()
	// The senders that may write directly: ids, `@username`, phone numbers or `*`.
	allowFrom?: [...string]
	// Which groups are answered: those in `groups`, for listed senders; all; or none.
	groupPolicy: *"allowlist" | "open" | "disabled" @restriction()
	// The senders that are answered in groups. Defaults to `allowFrom`.
	groupAllowFrom?: [...string]
	// Groups by id. `*` stands for the rest.
	groups?: {[string]: #Group}
	// The most characters in one message, when that is below the service's limit.
	textChunkLimit?: int & >=1
	// The largest attachment, in or out, in MiB. The default depends on the channel.
	mediaMaxMb?: number & >=0
	// Which messages of a reply quote the message that they answer; `batched` is `first` when several shared the turn. Defaults to `first` in groups, else `off`.
	replyToMode?: "off" | "first" | "all" | "batched"
	// Replaces `messages.responsePrefix`.
	responsePrefix?: string @optional()
	...
}

#Channel: {
	#ChannelAccess

	// Accounts by id. Each can replace any of the channel's keys.
	accounts?: {[string]: #ChannelAccess @raw()} @override()
}

#Group: {
	// False ignores the group.
	enabled?: bool
	// Answers only messages that mention the bot. Defaults to true.
	requireMention?: bool
	// Replaces `groupAllowFrom`.
	allowFrom?: [...string]
	// Added to the system prompt.
	systemPrompt?: string
	// The only skills offered in the group.
	skills?: [...string]
	// Tool rules for the group.
	tools?: #ToolRules @optional()
	// Tool rules by sender, which replace the group's.
	toolsBySender?: {[string]: #ToolRules}
}

#GroupChat: {
	// Patterns that count as a mention. Case is ignored.
	mentionPatterns?: [...string] @format(regexp)
}

#Session: {
	// How direct messages are split into sessions.
	dmScope: *"main" | "per-peer" | "per-channel-peer" | "per-account-channel-peer" @restriction()
	// The last part of the main session's key.
	mainKey: *"main" | string
	// One person's `channel:id` addresses, by a name for the session that they share.
	identityLinks?: {[string]: [...string]}
	// When a session starts afresh.
	reset?: #Reset
	// Replaces `reset` for `direct`, `group` or `thread` sessions.
	resetByType?: {
		// For direct chats.
		direct?: #Reset @optional()
		// For groups.
		group?: #Reset @optional()
		// For threads.
		thread?: #Reset @optional()
	}
	// Replaces both, by channel.
	resetByChannel?: {[string]: #Reset}
	// More messages that act as `/new`.
	resetTriggers?: [...string]
}

#Reset: {
	// Defaults to `idle` when `idleMinutes` is set, else `none`.
	mode?: "none" | "daily" | "idle"
	// The hour of the daily reset.
	atHour: *4 | int & >=0 & <=23
	// The silence after which a session is reset.
	idleMinutes?: int & >=0
}

#QueueMode: "steer" | "followup" | "collect" | "interrupt"

#Messages: {
	// What happens to a channel's messages that arrive during a run.
	queue?: {
		// They join the run, get a turn each, share the next turn, or stop the run.
		mode: *"steer" | #QueueMode
		// Replaces `mode`, by channel.
		byChannel?: {[string]: #QueueMode}
		// In `collect` mode, the wait for more.
		debounceMs: *500 | int & >=0
		// The most that wait in one session.
		cap: *20 | int & >=1
		// Beyond the cap: the oldest are shortened into the next turn, the oldest are dropped, or the newest is.
		drop: *"summarize" | "old" | "new"
	}
	inbound?: {
		// The pause that ends a burst of messages from one sender, which then share a turn.
		debounceMs: *0 | int & >=0
		// Replaces `debounceMs`, by channel.
		byChannel?: {[string]: int & >=0}
	}
	groupChat?: #GroupChat
	// Put before each reply to a channel.
	responsePrefix?: string
	// The emoji put on a message once it is stored, where the channel can. Defaults to the agent's `identity.emoji`, then 👀. Empty turns it off.
	ackReaction?: string @optional()
	// Which messages get it.
	ackReactionScope: *"group-mentions" | "group-all" | "direct" | "all" | "off" | "none"
}

#Commands: {
	// Takes messages that start with a slash as commands.
	text: *true | bool
	// Registers the commands in each service's own menu. `auto` leaves it to the channel.
	native?: "auto" | bool @raw()
	// Adds the skills' commands to that menu.
	nativeSkills?: "auto" | bool @raw()
	// The only senders that may use commands, by channel or `*`. Defaults to those who may write directly.
	allowFrom?: {[string]: [...string]}
	// The operator's addresses, as `channel:id` or an id. Defaults to the senders named in `allowFrom` of each channel.
	ownerAllowFrom?: [...string]
}

#Hooks: {
	// Serves the `/hooks` routes. It needs `token`.
	enabled: *false | bool
	// The bearer token of those routes.
	token?: string @secret()
	// Their prefix.
	path: *"/hooks" | string @link()
	// The largest request.
	maxBodyBytes: *262144 | int & >=1
	// The session of a request that names none. Otherwise each gets its own.
	defaultSessionKey?: string
	// Lets a request name its session.
	allowRequestSessionKey: *false | bool
	// The only beginnings that such a key may have.
	allowedSessionKeyPrefixes?: [...string]
	// The only agents that requests may reach, or `*`.
	allowedAgentIds?: [...string]
	// Turns other payloads into inputs. The first match wins.
	mappings?: [...#HookMapping]
	internal?: {
		// False turns off every internal hook.
		enabled: *true | bool
		load?: {
			// More `HOOK.md` hooks, packs or folders of them. With any, every hook that is found is on.
			extraDirs?: [...string] @link()
		}
		// Internal hooks by name: session-memory, boot-md, bootstrap-extra-files, command-logger, soul-evil, and your own.
		entries?: {[string]: {
			// Turns the hook on.
			enabled: *true | bool
			...
		} @raw()}
	}
}

#HookMapping: {
	// A label for logs.
	id?: string
	// The source's name, as the model is told it.
	name?: string
	match?: {
		// The path after the prefix.
		path?: string
		// The payload's `source` field.
		source?: string
	}
	// `agent` runs a turn; `wake` leaves a note in the main session.
	action: *"agent" | "wake"
	// For `wake`: whether the note starts a turn or waits for the next.
	wakeMode: *"now" | "next-heartbeat"
	// The agent. Defaults to the default one.
	agentId?: string @link()
	// The session, as a template.
	sessionKey?: string
	// For `agent`: the message. `{{a.b}}`, `{{headers.x}}` and `{{query.x}}` expand.
	messageTemplate?: string
	// For `wake`: the note, likewise.
	textTemplate?: string
	// Sends the reply to a chat.
	deliver: *true | bool
	// That chat's channel, or `last`.
	channel?: string
	// That chat's id.
	to?: string
	// Replaces the agent's model.
	model?: string @model()
	// Replaces the agent's time limit.
	timeoutSeconds?: int & >=1
}

#Webhook: {
	// The path to serve. Defaults to `/webhook/<name>`.
	path?: string @link()
	// The key of the X-Hub-Signature-256 header.
	secret!: string @secret()
	// The agent that gets each delivery.
	agent: *"default" | string @link()
	// The only X-GitHub-Event values taken. Empty takes all.
	events?: [...string]
	// The channel that gets the reply. Defaults to the main session's last chat.
	channel?: string
	// The chat on that channel.
	to?: string
}
