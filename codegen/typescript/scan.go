package typescript

import (
	"regexp"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/openclaw-go/openclaw/runtime/js/bridge"
)

// scan bundles one file alone, and returns where esbuild objects to each name that the pattern finds in its errors.
// esbuild shows no syntax tree, so its errors are how it tells a place.
func (b *bundler) scan(name, pattern string, plugins ...api.Plugin) map[string]bridge.Site {
	run := sync.OnceValue(func() map[string]bridge.Site {
		b.mu.Lock()
		text := b.sources[name]
		b.mu.Unlock()
		result := api.Build(api.BuildOptions{
			Stdin:  &api.StdinOptions{Contents: text, Loader: loaderOf(name)},
			Bundle: true, Format: api.FormatESModule, Platform: api.PlatformNeutral, LogLevel: api.LogLevelSilent, Plugins: plugins,
			AbsWorkingDir: b.script.Dir, TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
		})
		sites, objection := map[string]bridge.Site{}, regexp.MustCompile(pattern)
		for _, message := range result.Errors {
			if match := objection.FindStringSubmatch(message.Text); match != nil && message.Location != nil && sites[match[1]].File == "" {
				message.Location.File = name
				sites[match[1]] = b.siteOf(message.Location)
			}
		}
		return sites
	})
	stored, _ := b.scans.LoadOrStore([2]string{name, pattern}, run)
	run, _ = stored.(func() map[string]bridge.Site)
	return run()
}

// unguarded returns the imports of a file whose failure it does not catch. esbuild passes over the others when it cannot resolve them.
func (b *bundler) unguarded(name string) map[string]bridge.Site {
	return b.scan(name, `^Could not resolve "(.*)"$`)
}

// checkSDKNames notes the helpers that a file imports by name and the gateway lacks.
func (b *bundler) checkSDKNames(args api.OnResolveArgs) {
	name := b.name(args.Importer)
	for helper, site := range b.scan(name, `^No matching export in .* for import "(.*)"$`, api.Plugin{Name: "sdk", Setup: onlySDK}) {
		b.note(gap{kind: lacksHelper, piece: helper, importer: name, site: site})
	}
}

func onlySDK(build api.PluginBuild) {
	source := "let helper; export default helper;"
	for _, name := range bridge.SDKNames() {
		source += "export { helper as " + name + " };"
	}
	build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if isSDK(args.Path) {
			return made("sdk", source), nil
		}
		return api.OnResolveResult{Path: args.Path, External: true}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: hostSpace}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: &source}, nil
	})
}

// mention returns the first place where a file has a text in quotes.
func (b *bundler) mention(name, text string) (bridge.Site, bool) {
	source := b.sources[name]
	for _, mark := range []string{`"`, "'"} {
		if at := strings.Index(source, mark+text+mark); at >= 0 {
			start := strings.LastIndexByte(source[:at], '\n') + 1
			return b.siteOf(&api.Location{File: name, Line: strings.Count(source[:at], "\n") + 1, Column: at - start, LineText: source[start:at]}), true
		}
	}
	return bridge.Site{File: name}, false
}
