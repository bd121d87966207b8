package plan

import "github.com/openclaw-go/openclaw/schema"

// Script is the source of a TypeScript or JavaScript plugin. Its names have slashes and start at Dir.
type Script struct {
	// Dir is the plugin's folder on the builder, with links followed.
	Dir     string
	Entries []string
	// Events and Export, for a HOOK.md hook, are those of its frontmatter.
	Events []string
	Export string
	// Files are the plugin's own, which it finds beside its code at run time. They are sorted.
	Files []File
	// Dependencies are the packages that its package.json needs.
	Dependencies []string
	// AllowMissing names the imports that may fail at run time instead of failing the build.
	AllowMissing []string
	// Bundle is nil until the plugin has been bundled.
	Bundle *Bundle
}

// Bundle is a plugin's code with its dependencies, ready to embed.
type Bundle struct {
	Code, SourceMap string
	// Files is a zip archive of [Script.Files], and Record the JSON from which the gateway registers the plugin.
	Files, Record string
	Capture       Capture
	// Inputs names the files that Code was made from.
	Inputs   []string
	Packages []Package
}

// Package is an npm package with code in a bundle.
type Package struct {
	Name, Version string
	// License is what its package.json declares.
	License string
	// Dir is its folder on the builder. One that the compiler supplies has LicenseText instead.
	Dir, LicenseText string
}

// Capture is what a plugin registered when the build ran it.
type Capture struct {
	Contract schema.Contract `json:"contract"`
	// Replaces names the chat commands that may stand in for built-in ones. The contract lacks them.
	Replaces []string `json:"replaces,omitempty"`
	// Dynamic is true when it may register more at start.
	Dynamic bool `json:"dynamic,omitempty"`
	// Sites has the place of each registration, by a kind and a name, as in "tool greet".
	// The kinds are tool, hook, command, cli, route and method.
	Sites map[string]Site `json:"sites,omitempty"`
}

// Site is a place in a plugin's source.
type Site struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}
