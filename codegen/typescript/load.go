package typescript

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

func loaderOf(name string) api.Loader {
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts":
		return api.LoaderTS
	case ".tsx":
		return api.LoaderTSX
	case ".jsx":
		return api.LoaderJSX
	}
	return api.LoaderJS
}

// isDependency reports whether a file belongs to an installed package, and not to the plugin's author.
// When the plugin is itself installed, its dependencies may lie beside it.
func (b *bundler) isDependency(name string) bool {
	if strings.HasPrefix(name, "../") {
		name = filepath.ToSlash(b.file(name))
	}
	return strings.Contains("/"+name, "/node_modules/")
}

// load gives esbuild a source file. No edit here adds or removes a line.
func (b *bundler) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	data, err := os.ReadFile(args.Path)
	if err != nil {
		return api.OnLoadResult{}, err
	}
	name, text := b.name(args.Path), strings.TrimPrefix(string(data), "\ufeff")
	if strings.HasPrefix(text, "#!") {
		text = "//" + text[2:]
	}
	if strings.Contains(text, "createRequire") || strings.Contains(text, "var __require = ") {
		text = exposeRequires(text)
	}
	text, sourceMap := b.ownMap(name, text)
	if sourceMap != "" {
		if info, err := os.Stat(b.file(sourceMap)); err != nil || !info.Mode().IsRegular() {
			text, sourceMap = withoutMap(text), ""
		}
	}
	prefix := offerPrefix(b.guessed[name])
	if strings.Contains(text, "import.meta") || strings.Contains(text, "__dirname") || strings.Contains(text, "__filename") {
		prefix += placePrefix(name)
	}
	text = prefix + text
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sources[name], b.shifts[name] = text, len([]rune(prefix))
	if sourceMap != "" {
		b.maps = append(b.maps, sourceMap)
	}
	return api.OnLoadResult{Contents: &text, Loader: loaderOf(name), ResolveDir: filepath.Dir(args.Path)}, nil
}

// loadOther stands in for a file that is no module. esbuild takes every file of a folder for an import such as "./lang/" + name.
func (b *bundler) loadOther(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if filepath.Ext(args.Path) == ".json" {
		return api.OnLoadResult{}, nil
	}
	name := b.name(args.Path)
	source := absentSource + "module.exports = fail(" + quote(name+" cannot be imported: it is neither a script nor JSON") + `, "MODULE_NOT_FOUND");`
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unread = append(b.unread, name)
	return api.OnLoadResult{Contents: &source, Loader: api.LoaderJS}, nil
}

// placePrefix declares what import.meta, __dirname and __filename become. Each is a getter, since asking unpacks the plugin's files.
func placePrefix(name string) string {
	return fmt.Sprintf(`var %[1]s = { meta: { get url() { return __plugin.url(%[2]s) }, get filename() { return __plugin.path(%[2]s) }, `+
		`get dirname() { return __plugin.path(%[3]s) }, resolve(name) { if (/^(\.{0,2}\/|\w+:)/.test(name)) return new URL(name, this.url).href; `+
		`throw Object.assign(new Error("a built gateway holds no file for the package " + name), { code: "ERR_MODULE_NOT_FOUND" }) } } };`,
		placeName, quote(name), quote(path.Dir(name)))
}

const mapMark = "//# sourceMappingURL="

// ownMap returns the name of the source map that the plugin's author built a file with.
// A dependency's map is dropped: its sources are seldom installed.
func (b *bundler) ownMap(name, text string) (edited, sourceMap string) {
	at := strings.LastIndex(text, "\n"+mapMark)
	if at < 0 {
		return text, ""
	}
	address, _, _ := strings.Cut(text[at+1+len(mapMark):], "\n")
	switch address = strings.TrimSpace(address); {
	case b.isDependency(name):
		return withoutMap(text), ""
	case strings.HasPrefix(address, "data:"):
		return text, ""
	}
	return text, path.Join(path.Dir(name), address)
}

func withoutMap(text string) string {
	at := strings.LastIndex(text, "\n"+mapMark)
	if rest := strings.TrimSpace(text[at+1:]); strings.Contains(rest, "\n") {
		return text // the mark is inside the code
	}
	return text[:at+1]
}

// exposeRequires lets esbuild see what a file loads through createRequire of its own place, or through the
// stand-in of an earlier bundler: a call with a literal becomes a plain require, and so part of the bundle.
func exposeRequires(text string) string {
	const (
		here = `(?:import\.meta\.url|import\.meta\.filename|__filename|[\w.$]*fileURLToPath\w*\(\s*import\.meta\.url\s*\))`
		// literal ends a call whose only argument is a string.
		literal = "(\\(\\s*(?:\"[^\"\\n]*\"|'[^'\\n]*'|`[^`$\\n]*`)\\s*,?\\s*\\))"
		// notMember is what may stand before a name that is no property and no start of a string.
		notMember = "(^|[^\\w$.'\"`]|\\.\\.\\.)"
	)
	makers := `[\w.$]*[cC]reateRequire[\w$]*`
	for _, alias := range regexp.MustCompile(`createRequire\s+as\s+([\w$]+)`).FindAllStringSubmatch(text, -1) {
		makers += "|" + regexp.QuoteMeta(alias[1])
	}
	made := `(?:\(0,\s*(?:` + makers + `)\)|` + makers + `)\(\s*` + here + `\s*\)`
	var names []string
	if strings.Contains(text, "var __require = ") {
		names = append(names, "__require")
	}
	declaration := regexp.MustCompile(`(\b(?:const|let|var)\s+|,\s*)([\w$]+)((?:\s*:\s*[\w.]+)?\s*=\s*` + made + `\s*[;,\r\n])`)
	for _, match := range declaration.FindAllStringSubmatch(text, -1) {
		names = append(names, match[2])
	}
	if slices.Contains(names, "require") && !regexp.MustCompile(`export\s+const\s+require\b|export\s*\{[^}]*\brequire\b`).MatchString(text) {
		// The variable hides the real require, so it takes another name of the same length, and so do its other uses.
		text = regexp.MustCompile(`(\b(?:const|let|var)\s+|,\s*)require((?:\s*:\s*[\w.]+)?\s*=\s*`+made+`)`).ReplaceAllString(text, "${1}requir$$${2}")
		text = regexp.MustCompile(notMember+`require(\.resolve\(|\.cache\b|\(\s*(?:[\w$]|"[^"\n]*"\s*\+|'[^'\n]*'\s*\+))`).ReplaceAllString(text, "${1}requir$$${2}")
	}
	callers := []string{made}
	for _, name := range names {
		callers = append(callers, regexp.QuoteMeta(name))
	}
	call := regexp.MustCompile(notMember + "(" + strings.Join(callers, "|") + ")" + literal)
	return call.ReplaceAllStringFunc(text, func(found string) string {
		parts := call.FindStringSubmatch(found)
		lines := strings.Repeat("\n", strings.Count(parts[2], "\n"))
		return fmt.Sprintf("%s%-*s%s%s", parts[1], len(parts[2]), "require", lines, parts[3])
	})
}
