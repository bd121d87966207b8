package main

import (
	"context"

	"github.com/openclaw-go/openclaw/codegen/typescript"
	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// withScripts bundles a project's TypeScript plugins, and checks it again with what they register.
func withScripts(ctx context.Context, result *compiler.Result) *compiler.Result {
	return result.Bundled(func(code plan.Code, resolved *plan.Plan, place func(string) string, diags *diag.List) *plan.Bundle {
		return typescript.Link(ctx, code, resolved, place, diags)
	})
}
