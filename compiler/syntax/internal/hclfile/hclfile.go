// Package hclfile evaluates a config written in HCL into a positioned tree.
package hclfile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/syntax/internal/guard"
	"github.com/openclaw-go/openclaw/compiler/syntax/json5"
	"github.com/openclaw-go/openclaw/compiler/syntax/lines"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/schema/keys"
)

const (
	includeKey = "$include"
	// maxOperators bounds the parser's recursion, which a chain of operators deepens.
	maxOperators = 50_000
)

type evaluator struct {
	index   *lines.Index
	diags   diag.List
	context *hcl.EvalContext
	locals  map[string]*local
	// pending names the locals being evaluated, outermost first.
	pending []string
	spent   int
	// fields indexes each object's members, so that a body of many blocks stays linear.
	fields map[*tree.Node]map[string]*tree.Field
}

// Parse returns the data of an HCL file, or nil after reporting why there is none.
// at is the key path at which the file is included.
func Parse(file, text string, at []string, diags *diag.List) *tree.Node {
	e := &evaluator{
		index: lines.New(file, text), context: &hcl.EvalContext{Functions: functions()},
		locals: map[string]*local{}, fields: map[*tree.Node]map[string]*tree.Field{},
	}
	var root *tree.Node
	at = slices.Clone(at)
	if err := guard.Run(func() { root = e.file(text, at) }); err != nil {
		diags.Errorf(diag.Limit, diag.WholeFile(file), "%s", err)
		return nil
	}
	diags.Append(e.diags.Sorted()...)
	if e.spent > maxWork {
		return nil
	}
	return root
}

func (e *evaluator) file(text string, at []string) *tree.Node {
	if !e.withinNestingLimit(text) {
		return nil
	}
	file, faults := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	if faults.HasErrors() || !ok {
		e.report(diag.Syntax, faults)
		return nil
	}
	body.Blocks = slices.DeleteFunc(body.Blocks, e.declareLocals)
	root := tree.NewObject(e.index.Pos(0))
	e.body(body, root, at)
	for _, name := range slices.Sorted(maps.Keys(e.locals)) {
		e.local(name, e.locals[name].attribute.NameRange) // an unused local can be at fault too
	}
	return root
}

func (e *evaluator) withinNestingLimit(text string) bool {
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos) // the parser reports these faults again
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(depth-1, 0)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion, hclsyntax.TokenPlus, hclsyntax.TokenStar:
			operators++
		}
		if depth > json5.MaxDepth || operators > maxOperators {
			e.diags.Errorf(diag.Limit, e.pos(token.Range), "the file nests more than %d deep, or has more than %d operators", json5.MaxDepth, maxOperators)
			return false
		}
	}
	return true
}

func (e *evaluator) pos(r hcl.Range) diag.Pos { return e.index.Pos(r.Start.Byte) }

// describeCall names the function apart from the library's text, in which whatever is quoted may be a secret.
func describeCall(fault *hcl.Diagnostic) string {
	function, cause := "the function", fault.Detail
	if call, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](fault); ok {
		function = call.CalledFunctionName() + "()"
	}
	if _, after, found := strings.Cut(cause, ": "); found {
		cause = after
	}
	return function + " fails: " + strings.TrimSuffix(guard.Scrub(cause, false), ".")
}

// report keeps one fault a line: those that follow are the parser losing its way.
func (e *evaluator) report(code diag.Code, faults hcl.Diagnostics) {
	reported := map[int]bool{}
	for _, fault := range faults {
		pos := e.index.Pos(0)
		if fault.Subject != nil {
			pos = e.pos(*fault.Subject)
		}
		if reported[pos.Line] || e.spent > maxWork {
			continue
		}
		reported[pos.Line] = true
		summary := strings.ToLower(fault.Summary[:1]) + fault.Summary[1:]
		switch fault.Summary {
		case "Unknown variable", "Variables not allowed":
			e.diags.Errorf(code, pos, "this name is not defined").WithHelp(`put text in "double quotes"; a local is local.NAME, and a variable is env("NAME")`)
		case "Invalid multi-line string", "Unterminated template string":
			e.diags.Errorf(code, pos, "this string is never closed").WithHelp("add the closing quote, or use <<EOT for several lines")
			return
		case "Error in function call", "Invalid function argument":
			e.diags.Errorf(code, pos, "%s", describeCall(fault))
		default:
			quotesValues := strings.Contains(summary, "function argument") || strings.HasPrefix(summary, "duplicate object")
			e.diags.Errorf(code, pos, "%s: %s", guard.Scrub(summary, true), strings.TrimSuffix(guard.Scrub(fault.Detail, !quotesValues), "."))
		}
	}
}

func (e *evaluator) body(body *hclsyntax.Body, object *tree.Node, at []string) {
	var members []hclsyntax.Node
	for _, attribute := range body.Attributes {
		members = append(members, attribute)
	}
	for _, block := range body.Blocks {
		members = append(members, block)
	}
	slices.SortFunc(members, func(a, b hclsyntax.Node) int { return cmp.Compare(a.Range().Start.Byte, b.Range().Start.Byte) })
	for _, member := range members {
		switch member := member.(type) {
		case *hclsyntax.Attribute:
			e.attribute(object, member.Name, member.NameRange, member.Expr, at)
		case *hclsyntax.Block:
			e.block(member, object, at)
		}
	}
}

// attribute leaves out a computed null, so that `cond ? value : null` sets a key only sometimes.
func (e *evaluator) attribute(object *tree.Node, key string, keyRange hcl.Range, expr hclsyntax.Expression, at []string) {
	value := e.node(expr, append(at, key))
	if _, literal := unwrap(expr).(*hclsyntax.LiteralValueExpr); value == nil || value.Is(tree.Null) && !literal {
		return
	}
	if earlier := e.fields[object][key]; earlier != nil {
		e.duplicate(earlier, keyRange, at)
		return
	}
	e.add(object, key, keyRange, value)
}

func (e *evaluator) add(object *tree.Node, key string, keyRange hcl.Range, value *tree.Node) *tree.Field {
	field := &tree.Field{Key: key, Pos: e.pos(keyRange), Value: value}
	if e.fields[object] == nil {
		e.fields[object] = map[string]*tree.Field{}
	}
	e.fields[object][key], object.Fields = field, append(object.Fields, field)
	return field
}

func (e *evaluator) duplicate(earlier *tree.Field, keyRange hcl.Range, at []string) {
	key := tree.Dotted(append(at, earlier.Key)...)
	e.diags.Errorf(diag.DuplicateKey, e.pos(keyRange), "duplicate key: %s is already set on line %d", key, earlier.Pos.Line).
		WithPath(key).WithRelated(earlier.Pos, "it is first set here").WithHelp("remove one of the two")
}

// block merges with earlier blocks of its name, or adds an item where the schema has a list.
func (e *evaluator) block(block *hclsyntax.Block, object *tree.Node, at []string) {
	if block.Type == "include" && len(block.Labels) == 1 && len(block.Body.Attributes)+len(block.Body.Blocks) == 0 {
		e.include(block, object)
		return
	}
	ranges := append([]hcl.Range{block.TypeRange}, block.LabelRanges...)
	for i, key := range append([]string{block.Type}, block.Labels...) {
		kind, pos := tree.Object, e.pos(ranges[i])
		if i == len(block.Labels) && isList(append(at, key)) {
			kind = tree.List
		}
		field := e.fields[object][key]
		if field == nil {
			field = e.add(object, key, ranges[i], &tree.Node{Kind: kind, Pos: pos})
		} else if field.Value.Kind != kind || kind == tree.Object && len(e.fields[field.Value]) != len(field.Value.Fields) {
			e.duplicate(field, ranges[i], at)
			return
		}
		object, at = field.Value, append(at, key)
		if kind == tree.List {
			at = append(at, strconv.Itoa(len(object.Items)))
			object.Items = append(object.Items, tree.NewObject(pos))
			object = object.Items[len(object.Items)-1]
		}
	}
	e.body(block.Body, object, at)
}

// isList reports whether a block at the given key path is an item of a list.
func isList(at []string) bool {
	key := keys.Config().Find(at...)
	return key != nil && key.Type&keys.List != 0 && key.Type&keys.Object == 0
}

func (e *evaluator) include(block *hclsyntax.Block, object *tree.Node) {
	name := tree.NewString(block.Labels[0], e.pos(block.LabelRanges[0]))
	switch field := e.fields[object][includeKey]; {
	case field == nil:
		e.add(object, includeKey, block.TypeRange, name)
	case field.Value.Is(tree.List):
		field.Value.Items = append(field.Value.Items, name)
	default:
		field.Value = &tree.Node{Kind: tree.List, Pos: field.Value.Pos, Items: []*tree.Node{field.Value, name}}
	}
}
