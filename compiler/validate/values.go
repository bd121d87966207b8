package validate

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/schema/keys"
)

// badValue is an error under a key that we read, and a warning under one that we do not.
func (w *walker) badValue(at place, node *tree.Node, format string, args ...any) *diag.Diagnostic {
	severity := diag.Warning
	if at.key.Implemented {
		severity = diag.Error
	}
	return w.report(severity, diag.BadValue, at, node.Pos, format, args...)
}

func (w *walker) wrongType(at place, node *tree.Node) {
	key := at.key
	if key.OtherTypes.Has(typesOf(node)) && node.Kind != tree.Number {
		w.report(diag.Warning, diag.Unsupported, at, node.Pos, "has no effect in a built gateway when it is %s", node.Kind).
			WithHelp("write %s", describeTypes(key.Type))
		return
	}
	want := key.Type
	if key.Shorthand != "" {
		want |= keys.String
	}
	wanted := describeTypes(want)
	if key.Enum != nil && want == keys.String {
		wanted = quoteAll(key.Enum)
	}
	w.badValue(at, node, "must be %s, not %s", wanted, describeValue(node, want)).Help = typeHelp(node, want, key.Enum != nil)
}

func describeTypes(types keys.Type) string {
	if types.Has(keys.Number) {
		types &^= keys.Int
	}
	var names []string
	for i, name := range []string{"a string", "a whole number", "a number", "true or false", "a list", "an object"} {
		if types.Has(1 << i) {
			names = append(names, name)
		}
	}
	return either(names)
}

// describeValue names a value's type and never its content.
func describeValue(node *tree.Node, want keys.Type) string {
	switch {
	case node.Is(tree.Number) && typesOf(node) == 0:
		return "an infinity or NaN"
	case node.Is(tree.Number) && want.Has(keys.Int):
		return "a fraction"
	}
	return node.Kind.String()
}

func typeHelp(node *tree.Node, want keys.Type, hasEnum bool) string {
	switch {
	case want.Has(keys.List) && (node.Is(tree.String) || node.Is(tree.Number)):
		return "put it in square brackets"
	case isSymbolic(node):
		return "a ${VAR} reference only works where a string is expected"
	case want.Has(keys.String) && node.Is(tree.Number) && !hasEnum:
		return "put it in quotes"
	}
	return ""
}

func either(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return either(quoted)
}

func (w *walker) reference(at place, node *tree.Node) bool {
	if fault, where := referenceFault(node); fault != "" {
		w.badValue(at, where, "is a secret reference, which %s", fault).Code = diag.BadSecretRef
		return false
	}
	if source := node.Get("source"); source.Text == "store" && at.key.Implemented {
		w.report(diag.Error, diag.Unsupported, at, source.Pos, "refers to OpenClaw's secret store, which a built gateway cannot read").
			WithHelp("use the source env, file or exec")
		return false
	}
	return true
}

// largestInt is what an int holds on every target.
const largestInt = math.MaxInt32

func (w *walker) number(at place, node *tree.Node) bool {
	key, number := at.key, numberOf(node)
	if key.Min.Set && number < key.Min.Value || key.Max.Set && number > key.Max.Value {
		w.badValue(at, node, "must be %s, not %s", describeRange(key), node.Text)
		return false
	}
	if key.Type == keys.Int {
		if math.Abs(number) > largestInt {
			number = math.Copysign(largestInt, number)
			w.report(diag.Note, diag.Limit, at, node.Pos, "is taken as %s, the most that every target can hold", spellNumber(number))
		}
		node.Text = strconv.Itoa(int(number))
	}
	return true
}

func describeRange(key *keys.Key) string {
	switch {
	case !key.Max.Set:
		return "at least " + spellNumber(key.Min.Value)
	case !key.Min.Set:
		return "at most " + spellNumber(key.Max.Value)
	}
	return "from " + spellNumber(key.Min.Value) + " to " + spellNumber(key.Max.Value)
}

// respell gives a string the spelling of the choice that it names, if it names one.
func respell(node *tree.Node, choices []string) bool {
	if slices.Contains(choices, node.Text) {
		return true
	}
	i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(node.Text)) })
	if i >= 0 {
		node.Text = choices[i]
	}
	return i >= 0
}

func (w *walker) enum(at place, node *tree.Node) bool {
	key := at.key
	if key.Enum == nil || respell(node, key.Enum) || !w.manifest && isSymbolic(node) {
		return true
	}
	switch known := respell(node, key.OtherEnum); {
	case known && key.Restriction:
		w.report(diag.Error, diag.Unenforced, at, node.Pos, "is %q, which a built gateway cannot enforce", node.Text).
			WithHelp("use %s", quoteAll(key.Enum))
	case known && key.Required:
		w.report(diag.Warning, diag.Unsupported, at, node.Pos, "is %q, which a built gateway lacks, so %s is left out", node.Text, tree.Dotted(at.path[:len(at.path)-1]...)).
			WithHelp("use %s", quoteAll(key.Enum))
	case known:
		w.report(diag.Warning, diag.Unsupported, at, node.Pos, "is %q, which a built gateway lacks, so the default applies", node.Text).
			WithHelp("use %s", quoteAll(key.Enum))
	case isShortWord(node.Text) && key.Secret == keys.SecretNo:
		w.badValue(at, node, "must be %s, not %q", quoteAll(key.Enum), node.Text).Suggest(node.Text, key.Enum)
	default:
		w.badValue(at, node, "must be %s", quoteAll(key.Enum))
	}
	return false
}

// isShortWord tells a wrong choice from a secret that was pasted into the wrong key.
func isShortWord(text string) bool {
	return len(text) <= 24 && (len(text) <= 12 || !strings.ContainsAny(text, "0123456789"))
}

func (w *walker) format(at place, node *tree.Node) bool {
	if isSymbolic(node) {
		return true
	}
	var err error
	switch at.key.Format {
	case "duration":
		_, err = plan.ParseDuration(node.Text)
	case "clock":
		_, err = plan.ParseClock(node.Text)
	case "timezone":
		_, err = plan.ParseTimezone(node.Text, time.UTC)
	case "redaction":
		_, err = plan.ParseRedaction(node.Text)
	case "regexp":
		return w.pattern(at, node)
	}
	if err != nil {
		w.badValue(at, node, "is not valid: %v", err)
	}
	return err == nil
}

// pattern drops a mention pattern that Go cannot read. OpenClaw skips its invalid ones too, and fewer mentions are never more open.
func (w *walker) pattern(at place, node *tree.Node) bool {
	_, err := plan.ParsePattern(node.Text)
	if err != nil {
		w.report(diag.Warning, diag.BadValue, at, node.Pos, "is left out, because it is not a pattern that Go can read: %v", err).
			WithHelp("lookarounds and backreferences are not available")
	}
	return err == nil
}

// combinations reports keys of one object that exclude or need each other.
func (w *walker) combinations(at place, node *tree.Node) {
	if at.key.Field("alsoAllow") != nil && len(node.Get("allow").Elements()) > 0 && len(node.Get("alsoAllow").Elements()) > 0 {
		w.exclusive(at, node, "alsoAllow", "allow").WithHelp("move its names into allow, or replace allow with a profile")
	}
	if at.key.Field("security") != nil && at.key.Field("ask") != nil && node.Field("mode") != nil {
		for _, older := range []string{"security", "ask"} {
			if node.Field(older) != nil {
				w.exclusive(at, node, older, "mode").WithHelp("mode replaces both security and ask")
			}
		}
	}
}

func (w *walker) exclusive(parent place, node *tree.Node, name, other string) *diag.Diagnostic {
	pos := node.Delete(name).Pos
	return w.report(diag.Error, diag.ExclusiveKeys, parent.below(name, nil, pos), pos, "cannot stand beside %s.%s", parent, other).
		WithRelated(node.Field(other).Pos, "%s is set here", other)
}
