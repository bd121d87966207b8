// Package bridge runs a bundled TypeScript plugin as a [plugin.API] plugin.
//
// The build calls [Capture] to learn what the plugin registers. The gateway
// calls the function that [Link] returns, which registers the same from that
// record and starts the plugin's VM on first use.
package bridge

import (
	"encoding/json"
	"fmt"
)

// Bundle is a plugin as the build packs it.
type Bundle struct {
	// Code is the body of `async function (module, exports, require, __plugin)`. It leaves the entry's exports in
	// module.exports, or a list of them for several entries. __plugin.path(name) and __plugin.url(name) give the
	// place of a file or folder, named with slashes from the plugin's folder. __plugin.offer(name, load) serves a
	// bundled package to a require of a computed name.
	Code string
	// SourceMap maps Code to files named from the plugin's folder.
	SourceMap string
	// Files is a zip archive of the plugin's own files, or empty.
	Files string
	// Entry names the entry file from the plugin's folder.
	Entry string
	// Events, for a HOOK.md hook, are the events of its frontmatter. The entry then exports a handler.
	Events []string
	// Export names that handler, and defaults to the default export.
	Export string
}

// Record is what a plugin's register did.
type Record struct {
	Registrations []Registration `json:"registrations,omitempty"`
	// Dynamic gives the reasons why the plugin must register again at each start. Registrations may then be incomplete.
	Dynamic []Remark `json:"dynamic,omitempty"`
	// Unhonoured lists the registrations that have no effect, and what else the user should be warned of.
	Unhonoured []Remark `json:"unhonoured,omitempty"`
}

// Site is a place in the plugin's source. File is named from the plugin's folder.
type Site struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func (s Site) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// Remark is a sentence on what a plugin did, with "it" for the plugin.
type Remark struct {
	Message string `json:"message"`
	// Fatal keeps the plugin from linking.
	Fatal bool `json:"fatal,omitempty"`
	Site  Site `json:"site,omitzero"`
}

// Kind says what a [Registration] is.
type Kind string

// The kinds.
const (
	KindTool    Kind = "tool"
	KindFactory Kind = "factory"
	// KindHook is a typed hook, and KindEvent a string event.
	KindHook  Kind = "hook"
	KindEvent Kind = "event"
	// KindCommand is a chat command, and KindCLI a subcommand of the binary.
	KindCommand Kind = "command"
	KindCLI     Kind = "cli"
	// KindRoute is named by its path. KindFallback is the catch-all HTTP handler.
	KindRoute         Kind = "route"
	KindFallback      Kind = "fallback"
	KindMethod        Kind = "method"
	KindService       Kind = "service"
	KindContextEngine Kind = "contextEngine"
)

// Registration is one thing that a plugin registered.
type Registration struct {
	Kind        Kind   `json:"kind"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Site        Site   `json:"site,omitzero"`
	// Key finds its handler in the VM: its kind, its name, and its number among those that share both.
	Key string `json:"key"`
	// Implied is set for the CLI command that comes with a chat command's action.
	Implied bool `json:"implied,omitempty"`

	// These belong to tools and factories. A factory's Names hold "*" when it may make tools that are not listed.
	Parameters json.RawMessage `json:"parameters,omitempty"`
	Names      []string        `json:"names,omitempty"`
	Optional   bool            `json:"optional,omitempty"`
	// Prepares is set for a tool with prepareArguments.
	Prepares bool `json:"prepares,omitempty"`

	// These belong to hooks.
	Priority  int    `json:"priority,omitempty"`
	Matcher   string `json:"matcher,omitempty"`
	TimeoutMs int    `json:"timeoutMs,omitempty"`

	// These belong to chat commands. Replaces is set by registerAutoReply, whose command goes before a built-in one.
	AcceptsArgs bool `json:"acceptsArgs,omitempty"`
	Public      bool `json:"public,omitempty"`
	Replaces    bool `json:"replaces,omitempty"`

	// Auth and Prefix belong to routes, and Scope to methods.
	Auth   string `json:"auth,omitempty"`
	Prefix bool   `json:"prefix,omitempty"`
	Scope  string `json:"scope,omitempty"`
}

// Subject is a plugin to capture.
type Subject struct {
	ID, Name, Version string
	Bundle            Bundle
	// Config is plugins.entries.<id>.config with its defaults, and Settings the whole config. References in both stay ${NAME}.
	Config, Settings json.RawMessage
	// Agents are the ids of the gateway's agents, the default one first.
	Agents []string
	// OS and Arch name the target as Go does. They default to the builder's.
	OS, Arch string
}

// Failure is an error that a plugin's code threw while it was loaded or registered.
type Failure struct {
	Message string
	Site    Site
}

func (f *Failure) Error() string {
	if f.Site.File == "" {
		return f.Message
	}
	return f.Message + " (" + f.Site.String() + ")"
}
