// Package node gives a VM the globals and built-in modules of Node.js. Each is loaded when it is first used.
//
// A module is a CommonJS file under modules/. Its Go side, if it has one, is a set of operations in this package.
package node

import (
	"maps"
	"slices"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node/modules"
	"github.com/openclaw-go/openclaw/runtime/js/thirdparty"
)

// New starts a VM with Node's surface, besides the operations and modules that options name.
func New(options engine.Options) (*engine.VM, error) {
	ops := engine.Ops{}
	for _, set := range slices.Concat([]engine.Ops{processOps(), stdioOps(), osOps()}, ioOps(), networkOps()) {
		maps.Copy(ops, set)
	}
	maps.Copy(ops, options.Ops)
	options.Ops = ops
	options.Modules = slices.Concat(
		[]engine.Folder{{FS: modules.FS()}, {Prefix: "thirdparty", FS: thirdparty.FS()}}, options.Modules)
	options.Preload = slices.Concat([]string{"internal/globals/index"}, options.Preload)
	return engine.New(options)
}
