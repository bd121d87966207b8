package bridge

import (
	"regexp"
	"slices"
	"strings"
)

// addUnseenCLI keeps the CLI commands of a plugin that gave up before it registered them, as one does that checks the
// form of its key. Their names are read from the options that it gives registerCli. A wrong one says so when it is run.
func (r *Record) addUnseenCLI(code string) {
	isCLI := func(r Registration) bool { return r.Kind == KindCLI }
	if len(r.Dynamic) == 0 || slices.ContainsFunc(r.Registrations, isCLI) || !strings.Contains(code, "registerCli") {
		return
	}
	// esbuild has printed the code, so every string is in double quotes.
	options := regexp.MustCompile(`,\s*\{\s*(?:commands:\s*\[((?:\s*"[\w-]+",?)+)\s*\]|descriptors:\s*\[\s*\{\s*name:\s*("[\w-]+"))`)
	for _, match := range options.FindAllStringSubmatch(code, -1) {
		for _, name := range strings.Fields(strings.NewReplacer(`"`, " ", ",", " ").Replace(match[1] + match[2])) {
			key := "cli " + name + " 1"
			if _, found := find(r.Registrations, key); !found {
				r.Registrations = append(r.Registrations, Registration{Kind: KindCLI, Name: name, Key: key, Implied: true})
			}
		}
	}
	r.sift()
}
