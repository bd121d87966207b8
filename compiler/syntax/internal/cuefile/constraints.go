package cuefile

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/schema/keys"
)

// Supply returns root with the absent values that the file has a default for, or can compute given root.
func (f *File) Supply(root *tree.Node, diags *diag.List) *tree.Node {
	filled := root.Clone()
	if !f.guarded(diags, func(*diag.List) {
		(&extractor{File: f}).fill(filled, f.stated, f.with(filled, nil), nil)
	}) {
		return root
	}
	f.supplied = filled.Clone()
	return filled
}

func (x *extractor) fill(into, stated *tree.Node, value cue.Value, at []string) {
	value, _ = value.Default()
	for i, item := range into.Items {
		index := strconv.Itoa(i)
		x.fill(item, stated.Get(index), value.LookupPath(cue.MakePath(cue.Index(i))), append(at, index))
	}
	fields, err := value.Fields()
	if err != nil || !into.Is(tree.Object) {
		return
	}
	present, said := membersOf(into), membersOf(stated)
	for fields.Next() {
		key := fields.Selector().Unquoted()
		if present[key] != nil {
			x.fill(present[key], said[key], fields.Value(), append(at, key))
		} else if said[key] == nil { // what the file stated and is gone has been migrated
			if child := x.node(fields.Value(), append(at, key), diag.WholeFile(x.name)); child != nil {
				keyPos, _ := x.locate(fields.Value(), append(at, key), child.Pos)
				into.Fields = append(into.Fields, &tree.Field{Key: key, Pos: keyPos, Value: child})
			}
		}
	}
}

func membersOf(object *tree.Node) map[string]*tree.Node {
	members := make(map[string]*tree.Node, len(object.Members()))
	for _, field := range object.Members() {
		members[field.Key] = field.Value
	}
	return members
}

// with unifies the file with a config, less the values to leave out.
func (f *File) with(root *tree.Node, leaveOut map[*tree.Node]bool) cue.Value {
	return f.value.Unify(f.context.BuildExpr(expression(root, f.stated, leaveOut)))
}

// expression spells a config as CUE. What the file itself states is left out: Unify
// has compared it already, and migration may have changed it since.
func expression(node, stated *tree.Node, leaveOut map[*tree.Node]bool) ast.Expr {
	switch {
	case leaveOut[node]:
		return ast.NewIdent("_")
	case node.Is(tree.Object):
		object, said := &ast.StructLit{}, membersOf(stated)
		for _, field := range node.Fields {
			if own := said[field.Key]; !leaveOut[field.Value] && (own == nil || own.Is(tree.Object) && field.Value.Is(tree.Object)) {
				object.Elts = append(object.Elts, &ast.Field{Label: ast.NewString(field.Key), Value: expression(field.Value, own, leaveOut)})
			}
		}
		return object
	case node.Is(tree.List):
		list := &ast.ListLit{}
		for _, item := range node.Items {
			list.Elts = append(list.Elts, expression(item, nil, leaveOut))
		}
		return list
	case node.Is(tree.String):
		return ast.NewString(node.Text)
	case node.Is(tree.Bool):
		return ast.NewBool(node.IsTrue())
	case string(node.JSON()) == "null":
		return ast.NewNull()
	}
	digits, negative := strings.CutPrefix(node.Text, "-")
	number := ast.NewLit(token.INT, digits)
	if strings.ContainsAny(digits, ".e") {
		number.Kind = token.FLOAT
	}
	if negative {
		return &ast.UnaryExpr{Op: token.SUB, X: number}
	}
	return number
}

// Check reports each value of the final config that breaks a constraint, and each that is required and absent.
func (f *File) Check(final *tree.Node, diags *diag.List) {
	final = final.Clone()
	f.guarded(diags, func(own *diag.List) {
		c := &checker{File: f, final: final, diags: own, reported: map[string]bool{}, leaveOut: map[*tree.Node]bool{}}
		// One fault can hide another, so the values at fault are taken out until no new one shows.
		value := f.with(final, nil)
		for round := 0; round < maxRounds && c.violations(value); round++ {
			value = f.with(final, c.leaveOut)
		}
		c.missing(value, final, nil)
	})
}

const (
	maxRounds = 10
	// maxQuoted is the longest constraint that a message repeats.
	maxQuoted = 100
)

type checker struct {
	*File
	final    *tree.Node
	diags    *diag.List
	reported map[string]bool
	leaveOut map[*tree.Node]bool
}

func (c *checker) violations(value cue.Value) (found bool) {
	for _, broken := range faultsOf(value.Validate()) {
		if len(broken.path) == 0 {
			broken.path = pathOfError(value, c.final, broken.message)
		}
		if c.reported[pathKey(broken.path)] {
			continue
		}
		found, c.reported[pathKey(broken.path)] = true, true
		node := c.final.Get(broken.path...)
		if node == nil || len(broken.path) == 0 || strings.Contains(broken.message, tooLarge) {
			c.report(diag.Constraint, []*fault{broken}, c.diags)
			continue
		}
		c.leaveOut[node] = true
		c.violation(broken, node)
	}
	return found
}

// pathOfError finds the value that met _|_ or error(), for which CUE gives no path.
func pathOfError(value cue.Value, node *tree.Node, message string) []string {
	search := func(key string, selector cue.Selector, child *tree.Node) []string {
		inner := value.LookupPath(cue.MakePath(selector))
		if !inner.Exists() || !slices.ContainsFunc(faultsOf(inner.Validate()), func(f *fault) bool { return f.message == message }) {
			return nil
		}
		return append([]string{key}, pathOfError(inner, child, message)...)
	}
	for _, field := range node.Fields {
		if path := search(field.Key, cue.Str(field.Key), field.Value); path != nil {
			return path
		}
	}
	for i, item := range node.Items {
		if path := search(strconv.Itoa(i), cue.Index(i), item); path != nil {
			return path
		}
	}
	return nil
}

func (c *checker) violation(broken *fault, node *tree.Node) {
	key := tree.Dotted(broken.path...)
	rulePos, rule := c.rule(broken.path, broken.positions)
	closed := broken.message == "field not allowed"
	var d *diag.Diagnostic
	switch {
	case node.Default && (closed || c.forbidsKey(rulePos)):
		return // a key that may not be written has not been
	case closed:
		d = c.diags.Errorf(diag.Constraint, node.Pos, "%s is not allowed by %s", key, c.name)
	case node.Default:
		d = c.diags.Errorf(diag.Constraint, c.final.PosOf(broken.path...), "%s is not set, and its default, %s, breaks %s", key, node.JSON(), rule).WithHelp("set %s", key)
	default:
		d = c.diags.Errorf(diag.Constraint, node.Pos, "%s breaks %s", key, rule)
	}
	if d.WithPath(key); d.File == "" {
		d.Pos = rulePos
	} else if rulePos != d.Pos && rulePos != diag.WholeFile(c.name) {
		d.WithRelated(rulePos, "the constraint is here")
	}
}

// forbidsKey reports whether the rule at pos is key?: _|_ or key?: error("...").
func (c *checker) forbidsKey(pos diag.Pos) bool {
	offset, _ := c.index.Offset(pos.Line, pos.Column)
	label, rule := strings.TrimRight(c.text[:offset], " \t"), c.text[offset:]
	return strings.HasSuffix(label, "?:") && (strings.HasPrefix(rule, "_|_") || strings.HasPrefix(rule, "error("))
}

// rule returns the place and the wording of the innermost field around any of the positions.
func (c *checker) rule(at []string, positions []token.Pos) (diag.Pos, string) {
	if written, ok := c.places.byPath[pathKey(at)]; ok {
		positions = append(slices.Clone(positions), written.value)
	}
	best := extent{end: len(c.text) + 1}
	for _, pos := range positions {
		for _, field := range c.places.fields {
			around := c.owns(pos) && field.start <= pos.Offset() && pos.Offset() < field.end
			if around && (best.end > len(c.text) || field.start > best.start && field.end <= best.end) {
				best = field
			}
		}
	}
	if best.end > len(c.text) {
		return diag.WholeFile(c.name), "a constraint in " + c.name
	}
	if strings.HasPrefix(c.text[best.end-1:], "_|_") { // CUE's parser ends this literal after its first character
		best.end += len("|_")
	}
	text := strings.Join(strings.Fields(c.text[best.valueStart:best.end]), " ")
	if key := keys.Config().Find(at...); key == nil || key.Secret != keys.SecretNo || len(text) > maxQuoted || strings.Contains(text, ": ") {
		return c.index.Pos(best.valueStart), "a constraint in " + c.name
	}
	return c.index.Pos(best.valueStart), "the constraint " + text + " in " + c.name
}

// missing reports the fields that the file asks for and the config lacks.
func (c *checker) missing(value cue.Value, node *tree.Node, at []string) {
	value, _ = value.Default()
	if items, err := value.List(); err == nil {
		for i := 0; items.Next(); i++ {
			c.missing(items.Value(), node.Get(strconv.Itoa(i)), append(at, strconv.Itoa(i)))
		}
		return
	}
	fields, err := value.Fields(cue.Optional(true))
	if err != nil {
		c.undecided(value, at)
		return
	}
	members := membersOf(node)
	for fields.Next() {
		key, constraint := fields.Selector().Unquoted(), fields.Selector().ConstraintType()
		path, child := append(at, key), fields.Value()
		switch kind := child.IncompleteKind(); {
		case constraint == cue.OptionalConstraint, c.reported[pathKey(path)]:
		case members[key].Is(tree.Object), members[key].Is(tree.List):
			c.missing(child, members[key], path)
		case members[key] != nil:
			c.undecided(child, path)
		case c.stated.Get(path...) != nil, c.supplied.Get(path...) != nil:
		case constraint == cue.RequiredConstraint:
			c.absent(child, path, diag.Error)
		case kind == cue.StructKind:
			c.missing(child, nil, path)
		case kind == cue.ListKind && isComplete(child) && !child.LookupPath(cue.MakePath(cue.Index(0))).Exists():
		case node == nil:
			c.absent(child, path, diag.Warning)
		default:
			c.absent(child, path, diag.Error)
		}
	}
	c.undecided(value, at)
}

// undecided reports a constraint that still cannot be evaluated, so that it never passes in silence.
func (c *checker) undecided(value cue.Value, at []string) {
	if len(c.reported) > 0 {
		return // the values that were taken out, or are absent, explain it
	}
	for _, broken := range faultsOf(value.Err()) {
		c.reported[pathKey(at)] = true
		broken.path, broken.message = at, "the constraint cannot be decided: "+broken.message
		c.report(diag.Constraint, []*fault{broken}, c.diags)
	}
}

func (c *checker) absent(value cue.Value, at []string, severity diag.Severity) {
	c.reported[pathKey(at)] = true
	key := tree.Dotted(at...)
	rulePos, _ := c.locate(value, at, diag.WholeFile(c.name))
	d := c.diags.Addf(severity, diag.Constraint, rulePos, "%s is not set, and %s requires it", key, c.name).WithPath(key).
		WithHelp("set it; or, in %s, put ? after each key that may be absent", c.name)
	if around := c.final.PosOf(at...); severity == diag.Error && around.File != "" && around.File != c.name {
		d.WithRelated(rulePos, "it is required here").Pos = around
	}
}
