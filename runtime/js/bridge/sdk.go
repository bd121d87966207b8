package bridge

import (
	"io/fs"
	"slices"
	"strings"
)

// SDKNames lists the helpers that openclaw/plugin-sdk has, in order. Its root and all its subpaths serve the same ones.
func SDKNames() []string {
	var names []string
	files, _ := fs.Glob(scripts, "scripts/sdk/*.js") // the pattern is valid
	for _, file := range files {
		source, _ := scripts.ReadFile(file) // it is embedded
		for line := range strings.Lines(string(source)) {
			if rest, ok := strings.CutPrefix(line, "exports."); ok {
				name, _, _ := strings.Cut(rest, " ")
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}
