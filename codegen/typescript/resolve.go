package typescript

import (
	_ "embed"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/openclaw-go/openclaw/runtime/js/node/modules"
	"github.com/openclaw-go/openclaw/runtime/js/thirdparty/typebox"
)

// hostSpace has the modules that are made here, and suppliedSpace the packages that the compiler brings.
const hostSpace, suppliedSpace = "gateway", "supplied"

//go:embed absent.js
var absentSource string

// asked marks a question of ours to esbuild's resolver, which comes back through our own callback.
type asked struct{}

func (b *bundler) setUp(build api.PluginBuild) {
	builtins := modules.Builtins()
	build.OnResolve(api.OnResolveOptions{Filter: ".*", Namespace: hostSpace}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: args.Path, External: true}, nil
	})
	build.OnResolve(api.OnResolveOptions{Filter: ".*", Namespace: suppliedSpace}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: suppliedSpace}, nil
	})
	build.OnResolve(api.OnResolveOptions{Filter: `^[^./]|\.node$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.PluginData == (asked{}) {
			return api.OnResolveResult{}, nil
		}
		return b.resolve(build, args, builtins), nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: hostSpace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, _ := args.PluginData.(string)
		return api.OnLoadResult{Contents: &source}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: suppliedSpace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, _ := typebox.Source(args.Path)
		return api.OnLoadResult{Contents: &source}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: `\.[cm]?[jt]sx?$`, Namespace: "file"}, b.load)
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: "file"}, b.loadOther)
}

// made is a module with the given source. Modules of one name must have one source.
// The brackets keep an ending such as .mjs from deciding its format.
func made(name, source string) api.OnResolveResult {
	return api.OnResolveResult{Path: "<" + name + ">", Namespace: hostSpace, PluginData: source}
}

// served is a module that the gateway has. An import of it that nothing uses is dropped.
func served(name, source string) api.OnResolveResult {
	module := made(name, source)
	module.SideEffects = api.SideEffectsFalse
	return module
}

func (b *bundler) resolve(build api.PluginBuild, args api.OnResolveArgs, builtins []string) api.OnResolveResult {
	name, prefixed := strings.CutPrefix(args.Path, "node:")
	isCall := args.Kind == api.ResolveJSRequireCall || args.Kind == api.ResolveJSRequireResolve
	switch isBuiltin := prefixed || slices.Contains(nodeModules(), name); {
	case isCall && isSDK(args.Path):
		return api.OnResolveResult{Path: args.Path, External: true}
	case isCall && isBuiltin && slices.Contains(builtins, name):
		return api.OnResolveResult{Path: name, External: true}
	case isBuiltin && slices.Contains(builtins, name):
		return served("node/"+name, "module.exports = require("+quote(name)+");")
	case isBuiltin:
		return b.lacking(args, gap{kind: lacksBuiltin, piece: "node:" + name})
	case isSDK(args.Path):
		b.checkSDKNames(args)
		// An import copies own properties only, and a name that the SDK lacks must still reach it.
		return served(args.Path, "const sdk = require("+quote(args.Path)+");\nmodule.exports = Object.defineProperties(Object.create(sdk), Object.getOwnPropertyDescriptors(sdk));")
	}
	return b.resolvePackage(build, args)
}

func (b *bundler) resolvePackage(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	found := build.Resolve(args.Path, api.ResolveOptions{
		Importer: args.Importer, Namespace: args.Namespace, ResolveDir: args.ResolveDir, Kind: args.Kind, With: args.With, PluginData: asked{},
	})
	supplied, isSupplied := typebox.Resolve(args.Path)
	switch {
	case found.External && args.Kind == api.ResolveJSImportStatement:
		return api.OnResolveResult{Errors: []api.Message{{Text: args.Path + " is a URL, and only files and installed packages can be imported"}}}
	case path.Ext(args.Path) == ".node" && len(found.Errors) > 0, filepath.Ext(found.Path) == ".node":
		return b.lacking(args, gap{kind: lacksAddon, piece: args.Path})
	case len(found.Errors) > 0 && isSupplied:
		return api.OnResolveResult{Path: supplied, Namespace: suppliedSpace}
	case len(found.Errors) > 0 && b.installedAt(packageName(args.Path), args.ResolveDir) != "":
		return b.lacking(args, gap{kind: lacksFile, piece: args.Path})
	case len(found.Errors) > 0:
		return b.lacking(args, gap{kind: lacksPackage, piece: packageName(args.Path)})
	}
	if dir := b.installedAt(packageName(args.Path), args.ResolveDir); dir != "" && b.isAddon(dir) {
		return b.lacking(args, gap{kind: lacksAddon, piece: packageName(args.Path)})
	}
	// esbuild resolves it again, and so learns the package's type and tsconfig, which a result of ours cannot carry.
	return api.OnResolveResult{}
}

// lacking notes a gap, and stands in for it with a module that throws.
func (b *bundler) lacking(args api.OnResolveArgs, g gap) api.OnResolveResult {
	g.importer, g.specifier, g.dynamic = b.name(args.Importer), args.Path, args.Kind == api.ResolveJSDynamicImport
	site, unguarded := b.unguarded(g.importer)[args.Path]
	g.site, g.guarded = site, !unguarded
	if !slices.Contains(b.guessed[g.importer], args.Path) {
		b.note(g)
	}
	name, code := fmt.Sprintf("%s for %s", args.Path, g.importer), "MODULE_NOT_FOUND"
	if g.kind == lacksBuiltin && unguarded && !g.dynamic {
		// Libraries import these for features that few use, so only a use may throw.
		return made("unused "+g.piece, absentSource+"module.exports = absent("+quote(g.piece)+");")
	}
	if g.dynamic {
		name, code = name+" (import)", "ERR_MODULE_NOT_FOUND"
	}
	return made(name, absentSource+fmt.Sprintf("module.exports = fail(%s, %q);", quote("Cannot find module '"+args.Path+"': "+g.cause()), code))
}

// isSDK knows the names under which OpenClaw has served its helpers.
func isSDK(specifier string) bool {
	return slices.Contains([]string{"openclaw", "clawdbot", "moltbot", "@openclaw/plugin-sdk", "@openclaw/types"}, packageName(specifier)) &&
		path.Ext(specifier) != ".json"
}

func packageName(specifier string) string {
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// nodeModules are the modules of Node.js that need no node: prefix.
func nodeModules() []string {
	return strings.Fields(`_http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _stream_duplex
		_stream_passthrough _stream_readable _stream_transform _stream_wrap _stream_writable _tls_common _tls_wrap assert
		assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
		dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path path/posix
		path/win32 perf_hooks process punycode querystring readline readline/promises repl stream stream/consumers
		stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url util util/types v8 vm
		wasi worker_threads zlib`)
}
