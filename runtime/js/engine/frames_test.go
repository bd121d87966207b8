package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

const typed = `interface Order { id: string }

function check(order: Order): string {
  throw new Error("no order " + order.id);
}
export const fine = () => "fine";
export function run(): string {
  return check({ id: "7" }) + "";
}
export function stack(): string {
  try { return run() + ""; } catch (error) { return (error as Error).stack!; }
}
export function hog(): void {
  const all: Uint8Array[] = [];
  while (all.length >= 0)
    all.push(new Uint8Array(1e6));
}
`

func TestPositionsAreThoseOfTheTypeScript(t *testing.T) {
	for _, minified := range []bool{false, true} {
		t.Run(fmt.Sprint("minified ", minified), func(t *testing.T) {
			built := api.Transform(typed, api.TransformOptions{
				Loader: api.LoaderTS, Format: api.FormatCommonJS, Sourcefile: "src/orders.ts", Sourcemap: api.SourceMapExternal,
				MinifyWhitespace: minified,
			})
			reads := 0
			script := engine.Script{File: "/my (plugins)/bundle.js", Source: string(built.Code), SourceMap: func() ([]byte, error) {
				reads++
				return built.Map, nil
			}}
			vm := start(t, "", engine.Options{Scripts: map[string]engine.Script{"plugin": script}, MemoryLimit: 8 << 20})
			expect(t, fmt.Sprint(call(t, vm, "fine", nil), " ", reads), "fine 0")
			expect(t, call(t, vm, "run", nil), "error: Error: no order 7 (src/orders.ts:4:13)")
			expect(t, call(t, vm, "stack", nil),
				"Error: no order 7\n    at check (src/orders.ts:4:13)\n    at run (src/orders.ts:8:10)\n    at stack (src/orders.ts:11:16)")
			if got := call(t, vm, "hog", nil); !strings.HasPrefix(got, "error: JavaScript ran out of memory: the limit is 8 MB (at src/orders.ts:16:") {
				t.Error(got)
			}
			expect(t, fmt.Sprint(reads), "1")
		})
	}
}

func TestABrokenMapLeavesTheBundlesPositions(t *testing.T) {
	for _, sourceMap := range []func() ([]byte, error){
		func() ([]byte, error) { return nil, errors.New("lost") },
		func() ([]byte, error) { return []byte("{"), nil },
		func() ([]byte, error) { return []byte(`{"version":3,"sources":[],"mappings":"AAAA;AACA"}`), nil },
	} {
		script := engine.Script{Source: "#!/bin/sh\nthrow new Error('x')", SourceMap: sourceMap}
		vm := start(t, "", engine.Options{Scripts: map[string]engine.Script{"plugin": script}})
		expect(t, call(t, vm, "", nil), "error: Error: x (plugin:2:16)")
	}
}

func TestASyntaxErrorNamesItsPlace(t *testing.T) {
	vm := start(t, "let x = ;", engine.Options{})
	expect(t, call(t, vm, "", nil), "error: SyntaxError: unexpected token in expression: ';' (plugin.js:2:9)")
}
