// Package modules holds the JavaScript of Node's built-in modules: one CommonJS file for each, and private parts under
// internal/.
package modules

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.js */*.js internal
var files embed.FS

// FS has the module x as x.js.
func FS() fs.FS { return files }

// Builtins lists the modules that exist, such as "fs/promises", without "node:".
func Builtins() []string {
	top, _ := fs.Glob(files, "*.js") // Only a bad pattern fails.
	nested, _ := fs.Glob(files, "*/*.js")
	var names []string
	for _, file := range append(top, nested...) {
		if !strings.HasPrefix(file, "internal/") {
			names = append(names, strings.TrimSuffix(file, ".js"))
		}
	}
	return names
}
