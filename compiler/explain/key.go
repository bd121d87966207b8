package explain

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/report"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/schema/keys"
)

// KeyAnswer says what a config key means, and where its value comes from.
type KeyAnswer struct {
	Path        string `json:"path"`
	Doc         string `json:"doc,omitempty"`
	Implemented bool   `json:"implemented"`
	// Retired is the last release of OpenClaw that had the key, if the newest lacks it.
	Retired string   `json:"retired,omitempty"`
	Allowed []string `json:"allowed,omitempty"`
	// Value has references in place of secrets. It is absent for a key that is not set or not honoured.
	Value   json.RawMessage `json:"value,omitempty"`
	Default json.RawMessage `json:"default,omitempty"`
	// Sources are the places that give the value.
	Sources []diag.Reason `json:"sources"`
	// InBinary is false for what only the build reads, and for settings of what is not linked.
	InBinary    bool              `json:"inBinary"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
}

// Key explains a dotted config path.
func Key(r *compiler.Result, dotted string) (KeyAnswer, error) {
	dotted = strings.NewReplacer("[", ".", "]", "").Replace(dotted)
	path := splitPath(r.Config, dotted)
	key, node := keys.Config().Find(path...), r.Config.Get(path...)
	answer := KeyAnswer{Path: dotted, InBinary: r.Final.Get(path...) != nil, Sources: sources(r, path), Diagnostics: []diag.Diagnostic{}}
	for _, d := range r.Diagnostics {
		if d.Path != "" && (strings.HasPrefix(d.Path+".", dotted+".") || node == nil && strings.HasPrefix(dotted, d.Path+".")) {
			answer.Diagnostics = append(answer.Diagnostics, d)
		}
	}
	if key == nil && node == nil && len(answer.Diagnostics) == 0 {
		return answer, unknownKey(path)
	}
	answer.Implemented = node != nil
	if key != nil {
		answer.Doc, answer.Allowed, answer.Implemented = key.Doc, key.Enum, key.Implemented || answer.InBinary
		answer.Retired = key.Retired
		if key.Default != "" {
			answer.Default = json.RawMessage(key.Default)
		}
	}
	if node != nil {
		answer.Value = masked(node, r.Secrets).JSON()
	}
	return answer, nil
}

// splitPath keeps the dots of keys that the config has, such as a model's name.
func splitPath(node *tree.Node, dotted string) []string {
	var path []string
	for parts := strings.Split(dotted, "."); len(parts) > 0; {
		n := len(parts)
		for n > 1 && node.Get(strings.Join(parts[:n], ".")) == nil {
			n--
		}
		name := strings.Join(parts[:n], ".")
		path, node, parts = append(path, name), node.Get(name), parts[n:]
	}
	return path
}

func masked(node *tree.Node, secrets []string) *tree.Node {
	node = node.Clone()
	node.Walk(func(_ []string, value *tree.Node) bool {
		if value.Is(tree.String) || value.Is(tree.Number) {
			if text := report.Mask(value.Text, secrets); text != value.Text {
				value.Kind, value.Text = tree.String, text
			}
		}
		return true
	})
	return node
}

func sources(r *compiler.Result, path []string) []diag.Reason {
	found := []diag.Reason{}
	for _, doc := range r.Documents {
		if node := doc.Root.Get(path...); node != nil {
			found = append(found, diag.Because(node.Pos, "the config sets it"))
		}
	}
	switch node := r.Config.Get(path...); {
	case len(found) > 0 || node == nil:
	case r.Written.Get(path...) != nil:
		found = append(found, diag.Because(node.Pos, "a CUE rule supplies it"))
	case node.Default:
		found = append(found, diag.Because(diag.Pos{}, "it is a default"))
	case len(path) > 3 && slices.Equal(path[:2], []string{"agents", "entries"}):
		found = append(found, diag.Because(node.Pos, "the agent inherits it"))
	default:
		found = append(found, diag.Because(node.Pos, "it follows from another setting"))
	}
	return found
}

func unknownKey(path []string) error {
	parent, i := keys.Config(), 0
	for ; parent.Child(path[i]) != nil; i++ {
		parent = parent.Child(path[i])
	}
	var siblings []string
	for field := range parent.Fields() {
		siblings = append(siblings, field.Name)
	}
	if nearest, ok := diag.Nearest(path[i], siblings); ok {
		return fmt.Errorf("there is no key %s; did you mean %s?", tree.Dotted(path...), tree.Dotted(slices.Concat(path[:i], []string{nearest}, path[i+1:])...))
	}
	return fmt.Errorf("there is no key %s", tree.Dotted(path...))
}

func (a KeyAnswer) String() string {
	page := newPage()
	switch {
	case a.Value != nil:
		page.line("%s is %s", a.Path, string(a.Value))
	case a.Implemented:
		page.line("%s has no value", a.Path)
	case a.Retired != "":
		page.line("%s is an old key, last in OpenClaw %s; `openclaw migrate` shows its replacement, if it has one", a.Path, a.Retired)
	default:
		page.line("%s is not a key that a built gateway honours", a.Path)
	}
	for _, source := range a.Sources {
		page.field("because", because(source))
	}
	if a.Value != nil && !a.InBinary {
		page.field("binary", "it does not hold this key: only the build reads it, or it belongs to something that is left out")
	}
	page.field("meaning", a.Doc)
	page.field("allowed", strings.Join(a.Allowed, ", "))
	page.field("default", string(a.Default))
	for _, d := range a.Diagnostics {
		page.field(string(d.Severity), because(diag.Reason{Text: d.Message, Pos: d.Pos}))
	}
	return page.String()
}

// CodeAnswer says what a diagnostic's code means.
type CodeAnswer diag.CodeInfo

// Code explains a diagnostic's code. It needs no project.
func Code(name string) (CodeAnswer, error) {
	var known []string
	for _, info := range diag.Codes() {
		if string(info.Code) == name {
			return CodeAnswer(info), nil
		}
		known = append(known, string(info.Code))
	}
	return CodeAnswer{}, unknown("diagnostic code", name, append(known, "skill", "plugin", "tool", "route", "key", "graph", "plan"))
}

func (a CodeAnswer) String() string { return fmt.Sprintf("%s\n  %s\n", a.Code, a.Text) }
