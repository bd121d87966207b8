package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const repository = "../../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate(repository)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(repository, name)); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run `go generate ./schema`", name)
		}
	}
}

func loadText(t *testing.T, text string) (*source, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.cue"), []byte("package schema\n"+text), 0o644); err != nil {
		t.Fatal(err)
	}
	return load(dir)
}

func TestGoTypes(t *testing.T) {
	src, err := loadText(t, `#A: {
	allowedAgentIds?: [...string]
	baseUrl: *"x" | string
	flag?: bool
	count?: int & >=0
	size?: int & >=1
	peer?: {id!: string} @optional()
	bag?: {...} @raw()
}`)
	if err != nil {
		t.Fatal(err)
	}
	got := string(goTypes(src))
	for _, want := range []string{
		"AllowedAgentIDs []string `json:\"allowedAgentIds,omitzero\"`", "BaseURL string `json:\"baseUrl\"`",
		"Flag *bool", "Count *int", "Size int", "Peer *APeer", "type APeer struct", "Bag json.RawMessage",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestAChoiceOfWordOrBooleanListsAll(t *testing.T) {
	got := typeName(&key{field: &field{shape: &shape{types: typeString | typeBool, enum: []string{"auto"}}}})
	if want := "`auto`, `true`, `false`"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnreadableSchemaIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`#A: {a?: int & >1}`: "a.cue:2:16: the generator cannot read this expression",
		`#A: {a: 1 & "x"}`:   "conflicting values",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestStaleRuleIsRefused(t *testing.T) {
	src, err := loadText(t, "#Config: {a?: int}\n_#OpenClaw: {a: int, b: int}")
	if err != nil {
		t.Fatal(err)
	}
	root := merge(src.definition("#Config"), src.definition("_#OpenClaw"), &key{})
	for name, stale := range map[string]bool{"a": true, "b": false, "c": true} {
		if err := (&rule{Under: []string{""}, Keys: []string{name}}).attach(root); (err != nil) != stale {
			t.Errorf("a rule for %s: got %v", name, err)
		}
	}
}
