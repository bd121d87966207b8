package bridge_test

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
	"github.com/openclaw-go/openclaw/schema"
)

func TestMain(m *testing.M) { gatewaytest.Main(m) }

// body makes a plugin of the statements of its register function, keeping their line numbers.
func body(statements string) string {
	return "export default function (api: any) {" + statements + "\n}"
}

// bundle compiles one TypeScript file, index.ts.
func bundle(t testing.TB, source string) bridge.Bundle {
	t.Helper()
	result := esbuild.Transform(source, esbuild.TransformOptions{
		Loader: esbuild.LoaderTS, Format: esbuild.FormatCommonJS, Sourcemap: esbuild.SourceMapExternal, Sourcefile: "index.ts",
	})
	if len(result.Errors) > 0 {
		t.Fatalf("line %d: %s", result.Errors[0].Location.Line, result.Errors[0].Text)
	}
	return bridge.Bundle{Code: string(result.Code), SourceMap: string(result.Map), Entry: "index.ts"}
}

func archive(t testing.TB, files map[string]string) string {
	t.Helper()
	var data strings.Builder
	writer := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := writer.Create(name)
		must(t, err)
		_, err = file.Write([]byte(files[name]))
		must(t, err)
	}
	must(t, writer.Close())
	return data.String()
}

func capture(t testing.TB, code bridge.Bundle, config string) bridge.Record {
	t.Helper()
	record, err := bridge.Capture(t.Context(), bridge.Subject{ID: "test", Bundle: code, Config: json.RawMessage(config)})
	must(t, err)
	return record
}

func link(t testing.TB, code bridge.Bundle, config string) func(*plugin.API) error {
	t.Helper()
	record, err := bridge.CaptureOnce(t.Context(), bridge.Subject{ID: "test", Bundle: code, Config: json.RawMessage(config)})
	must(t, err)
	return bridge.Link(code, encode(t, record))
}

// load captures a plugin with the config that it then runs with.
func load(t testing.TB, source string, options ...plugintest.Options) *plugintest.Harness {
	t.Helper()
	chosen := append(options, plugintest.Options{})[0]
	return plugintest.Load(t, link(t, bundle(t, source), chosen.Config), chosen)
}

// project holds plugins by id, each with the manifest that its capture gives.
func project(t testing.TB, config string, sources map[string]string) gatewaytest.Project {
	t.Helper()
	p := gatewaytest.Project{Config: cmp.Or(config, "{}"), Files: map[string]string{}, Plugins: map[string]func(*plugin.API) error{}}
	for id, source := range sources {
		code := bundle(t, source)
		slot := `{"plugins": {"slots": {"contextEngine": "` + id + `"}}}`
		record, err := bridge.CaptureOnce(t.Context(), bridge.Subject{ID: id, Bundle: code, Settings: json.RawMessage(slot)})
		must(t, err)
		manifest := schema.Manifest{ID: id, Contract: record.Contract(), ConfigSchema: json.RawMessage(`{"type": "object"}`)}
		if slices.ContainsFunc(record.Registrations, func(r bridge.Registration) bool { return r.Kind == bridge.KindContextEngine }) {
			manifest.Kind = []string{"context-engine"}
		}
		p.Files["extensions/"+id+"/openclaw.plugin.json"] = encode(t, manifest)
		register := bridge.Link(code, encode(t, record))
		p.Plugins[id] = func(api *plugin.API) error {
			if api.Logger == nil { // gatewaytest asks with an empty host what a plugin registers, and the manifest above replaces the answer
				return nil
			}
			return register(api)
		}
	}
	return p
}

func encode(t testing.TB, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	must(t, err)
	return string(encoded)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s:\n got %v\nwant %v", what, got, wanted)
	}
}

func wantIn(t testing.TB, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("%q is not in:\n%s", piece, text)
		}
	}
}

// wantJSON ignores spacing and the order of keys.
func wantJSON(t testing.TB, what, got, wanted string) {
	t.Helper()
	normal := func(text string) string {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return "not JSON: " + text
		}
		return encode(t, value)
	}
	want(t, what, normal(got), normal(wanted))
}

func command(t testing.TB, h *plugintest.Harness, name string, args ...string) string {
	t.Helper()
	reply, err := h.Command(name, strings.Join(args, " "))
	if err != nil {
		return "error: " + err.Error()
	}
	return reply
}

func remarks(list []bridge.Remark) string {
	var lines []string
	for _, remark := range list {
		lines = append(lines, remark.Site.String()+" "+remark.Message)
	}
	return strings.Join(lines, "\n")
}
