// The keys that a built gateway honours. Attributes:
//
//	@secret()          the value is a secret
//	@secret(named)     each entry whose name or value looks like one is a secret
//	@link()            the value decides what is linked, so a ${VAR} in it is filled at build time
//	@model()           a model reference; its provider part is as @link()
//	@format(F)         a string in the format duration, timezone, clock, regexp or redaction
//	@shorthand(KEY)    a string stands for {KEY: string}; on a list, for [string]
//	@override()        overrides a setting made elsewhere, so no default is filled in below it
//	@optional()        the object counts only when written; its Go type is a pointer
//	@restriction()     a value that OpenClaw knows and this schema lacks is an error, not a warning
//	@raw()             the Go type is json.RawMessage
//	@embedded()        a definition that embeds this one embeds its Go type too, and does not copy its fields
package schema

// A project's config.
#Config: {
	// Settings of the compiler itself. OpenClaw refuses this key, so keep it in openclaw.hcl or openclaw.cue if the JSON must serve both.
	build?:   #Build
	gateway?: #Gateway
	env?: {
		// Values for `${VAR}` references and for child processes, used when the environment has none.
		vars?: {[string]: string} @secret(named)
	}
	secrets?: #Secrets
	logging?: {
		// The least severe lines that are logged.
		level: *"info" | "silent" | "fatal" | "error" | "warn" | "debug" | "trace"
		// Replaces `level` for standard error, the gateway's only log.
		consoleLevel?: "silent" | "fatal" | "error" | "warn" | "info" | "debug" | "trace"
		// `json` logs one object a line; the others log key=value text.
		consoleStyle: *"pretty" | "compact" | "json"
		// Regular expressions whose matches are masked like secrets, in the log and in conversations. A bare one ignores case; `/pattern/flags` sets its own.
		redactPatterns?: [...string] @format(redaction)
	}
	diagnostics?: {
		// `false` leaves the route of the `diagnostics-prometheus` plugin empty.
		enabled?: bool
	}
	models?: #Models
	agents?: #Agents
	// Rules that route a channel's messages to an agent. The most specific match wins.
	bindings?: [...#Binding]
	// Chat channels by id. A channel's plugin adds its own keys to these shared ones.
	channels?: {[string]: #Channel @raw()}
	session?:  #Session
	messages?: #Messages
	commands?: #Commands
	tools?:    #Tools
	memory?:   #Memory
	mcp?: {
		// MCP servers by name. Their tools are called `<name>__<tool>`.
		servers?: {[string]: #MCPServer}
	}
	skills?:  #Skills
	plugins?: #Plugins
	cron?: {
		// Runs stored jobs and offers the `cron` tool.
		enabled: *true | bool
		// Skips a job whose time passed while the gateway was down. Otherwise it runs once at start.
		skipMissedJobs: *false | bool
	}
	hooks?: #Hooks
	// Signed GitHub-style webhooks by name.
	webhooks?: {[string]: #Webhook}
}

#Build: {
	// The machine that the gateway will run on.
	target?: {
		// A Go operating system name. Defaults to the builder's.
		os?: "linux" | "darwin" | "windows" @link()
		// A Go architecture name. Defaults to the builder's.
		arch?: "amd64" | "arm64" | "arm" | "riscv64" @link()
		// Every program on the target's PATH that matters. When absent, the gateway looks at start.
		bins?: [...string] @link()
		// Every variable that is set on the target. When absent, the gateway looks at start.
		env?: [...string] @link()
	}
	// Go plugins to add, each a folder or `module@version`.
	plugins?: [...string] @link()
	// By the id of a TypeScript plugin: the packages and Node.js modules that it may lack. Using one then throws.
	allowMissing?: {[string]: [...string]} @link()
	// The severity of a warning or note, by its code.
	rules?: {[string]: "error" | "warning" | "note" | "off"} @link()
	// Plugin origins, highest first. Those left out follow in the default order: config, workspace, global, bundled.
	precedence?: [...("config" | "workspace" | "global" | "bundled" | "builtin" | "project" | "user")] @link()
}

#Gateway: {
	// The port for every route. `--port` and OPENCLAW_GATEWAY_PORT come first.
	port: *18789 | int & >=1 & <=65535
	// `lan` listens on every interface, and `custom` on `customBindHost`. `auto` is loopback.
	bind: *"loopback" | "lan" | "custom" | "auto"
	// The address for `bind: "custom"`.
	customBindHost?: string
	auth?: {
		// Defaults to `password` when only a password is set, else `token`. `none` needs a loopback bind.
		mode?: "token" | "password" | "none" | "trusted-proxy" @restriction()
		// Defaults to OPENCLAW_GATEWAY_TOKEN, else to a token made at first start and kept in the state folder.
		token?: string @secret()
		// Defaults to OPENCLAW_GATEWAY_PASSWORD.
		password?: string @secret()
		// For the mode `trusted-proxy`, in which a proxy among `gateway.trustedProxies` says who the caller is.
		trustedProxy?: {
			// The header that names the user. The mode needs it.
			userHeader?: string
			// Headers that the proxy must also have set.
			requiredHeaders?: [...string]
			// The only users who are admitted. Empty admits all.
			allowUsers?: [...string]
			// Accepts a proxy on this machine, and so trusts every local process.
			allowLoopback: *false | bool
			// Pairs the devices of the proxy's users without asking.
			deviceAutoApprove?: {
				// Turns it on.
				enabled: *false | bool
				// The most that such a device gets. Defaults to reading, writing and approvals.
				scopes?: [...string]
			}
		}
		// The limit on failed logins from one address.
		rateLimit?: {
			// Failures that lock an address out.
			maxAttempts: *10 | int & >=1
			// The time in which they count.
			windowMs: *60000 | int & >=1
			// The length of the lockout.
			lockoutMs: *300000 | int & >=1
			// Never locks out this machine.
			exemptLoopback: *true | bool
		}
	}
	// Addresses and CIDR ranges of reverse proxies, whose `X-Forwarded-For` gives the caller's address.
	trustedProxies?: [...string]
	// Reads a trusted proxy's `X-Real-IP` when it sends no `X-Forwarded-For`.
	allowRealIpFallback: *false | bool
	// Serves HTTPS and WSS in place of plain HTTP.
	tls?: {
		// Turns it on.
		enabled: *false | bool
		// Makes a self-signed certificate when neither file exists.
		autoGenerate: *true | bool
		// The certificate, as PEM, on the target. Defaults to a file in the state folder.
		certPath?: string
		// Its private key, as PEM.
		keyPath?: string
		// Intermediate certificates, as PEM, to send after the gateway's own.
		caPath?: string
	}
	// The web page, and the browsers that may connect.
	controlUi?: {
		// Links and serves the web page.
		enabled: *true | bool
		// The path that the page is served under.
		basePath?: string
		// Origins whose pages may connect, or `*`. The gateway's own needs no entry on loopback or a private network.
		allowedOrigins?: [...string]
		// Also accepts any origin that equals the request's `Host` header.
		dangerouslyAllowHostHeaderOriginFallback: *false | bool
		// Gives browsers, and callers of `/rpc`, their scopes from anywhere without pairing.
		dangerouslyDisableDeviceAuth: *false | bool
	}
	// Limits `/tools/invoke` and the method `tools.invoke`, on top of the agent's tool policy.
	tools?: {
		// Takes tools off the built-in deny list.
		allow?: [...string]
		// Adds tools to it.
		deny?: [...string]
	}
	http?: endpoints?: {
		// OpenAI's chat completions API.
		chatCompletions?: {
			// Serves `/v1/chat/completions` and `/v1/models`.
			enabled: *false | bool
			// The largest request.
			maxBodyBytes: *20971520 | int & >=1
		}
		// OpenAI's responses API.
		responses?: {
			// Serves `/v1/responses` and `/v1/models`.
			enabled: *false | bool
			// The largest request.
			maxBodyBytes: *20971520 | int & >=1
		}
	}
}

#Secrets: {
	// Where `{source, provider, id}` references are looked up, by provider name.
	providers?: {[string]: #SecretProvider}
	// The provider for a reference that names none.
	defaults?: {
		// For the source `env`.
		env?: string
		// For the source `file`.
		file?: string
		// For the source `exec`.
		exec?: string
	}
}

#SecretProvider: {
	// The kind of provider.
	source!: "env" | "file" | "exec"
	// For `env`: the only variables that may be read.
	allowlist?: [...string]
	// For `file`: the file, on the target.
	path?: string
	// For `file`: `json` takes each id as a JSON pointer, and `singleValue` takes the whole file.
	mode: *"json" | "singleValue"
	// For `exec`: the absolute path of a program that speaks OpenClaw's secret protocol.
	command?: string
	// For `exec`: its arguments.
	args?: [...string]
	// For `exec`: its environment.
	env?: {[string]: string} @secret(named)
	// For `exec`: the gateway's variables that it also gets.
	passEnv?: [...string]
	// For `exec`: false accepts plain text when one secret is asked for.
	jsonOnly: *true | bool
	// For `exec`: how long it may take.
	timeoutMs: *5000 | int & >=1
}
