package typescript

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// guesses finds the packages that are loaded through a helper, as in load("proxy-agent"), which esbuild cannot follow.
// Those are the dependencies that a package declares, has in quotes and never imports, if it also loads a computed name.
// They are returned by the file that names them. copies gathers the folders of each, over all builds.
func (b *bundler) guesses(imports graph, copies map[string][]string) map[string][]string {
	computing := regexp.MustCompile(`createRequire|(?:require|import)\(\s*[^\s'")]`)
	computes, imported := map[string]bool{}, map[[2]string]bool{}
	for name, text := range b.sources {
		owner := b.owner(name)
		computes[owner] = computes[owner] || computing.MatchString(text)
		for _, edge := range imports[name].Imports {
			if !slices.Contains(b.guessed[name], edge.Original) {
				imported[[2]string{owner, packageName(edge.Original)}] = true
			}
		}
	}
	guessed := map[string][]string{}
	for name, text := range b.sources {
		owner := b.owner(name)
		if !computes[owner] {
			continue
		}
		m := readManifest(b.file(owner))
		for _, dependency := range slices.Concat(slices.Collect(maps.Keys(m.Dependencies)), slices.Collect(maps.Keys(m.OptionalDependencies))) {
			if imported[[2]string{owner, dependency}] || !strings.Contains(text, dependency) {
				continue
			}
			dir := b.installedAt(dependency, filepath.Dir(b.file(name)))
			if specifiers := quotedUses(text, dependency); dir != "" && len(specifiers) > 0 && !hidesRequire(text) {
				dir, _ = filepath.EvalSymlinks(dir) // it exists
				guessed[name], copies[dependency] = append(guessed[name], specifiers...), slices.Compact(append(copies[dependency], dir))
			}
		}
	}
	for name, specifiers := range guessed {
		// A VM has one package for each name, and the wrong version is worse than none.
		specifiers = slices.DeleteFunc(specifiers, func(specifier string) bool {
			return len(copies[packageName(specifier)]) > 1
		})
		slices.Sort(specifiers)
		guessed[name] = slices.Compact(specifiers)
	}
	maps.DeleteFunc(guessed, func(_ string, specifiers []string) bool { return len(specifiers) == 0 })
	return guessed
}

// owner returns the name of the folder whose package.json declares a file's dependencies.
func (b *bundler) owner(name string) string {
	if b.isDependency(name) {
		return b.packageDir(name)
	}
	return "."
}

// quotedUses returns the strings that name a package or a path in it, other than in imports, resolve calls and keys.
func quotedUses(text, name string) (specifiers []string) {
	const mark = "[\"'`]"
	use := regexp.MustCompile(`(\b(?:from|import|require|resolve)[\s(]*)?` + mark + `(` + regexp.QuoteMeta(name) + `(?:/[\w./-]+)?)` + mark + `(:)?`)
	for _, match := range use.FindAllStringSubmatch(text, -1) {
		if match[1] == "" && match[3] == "" {
			specifiers = append(specifiers, match[2])
		}
	}
	return specifiers
}

func hidesRequire(text string) bool {
	return regexp.MustCompile(`\b(?:const|let|var|function)\s+require\b`).MatchString(text)
}

// offerPrefix puts packages into the bundle without running them. The try tells the bundler that the plugin may do without.
func offerPrefix(specifiers []string) string {
	var text strings.Builder
	for _, specifier := range specifiers {
		fmt.Fprintf(&text, "__plugin.offer(%[1]s, () => { try { return require(%[1]s) } catch (error) { throw error } });", quote(specifier))
	}
	return text.String()
}
