package settings

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

// expandAll returns a deep copy with the references in every string replaced.
func expandAll[T any](original *T, value func(string) string) *T {
	expanded := new(T)
	expandInto(reflect.ValueOf(expanded).Elem(), reflect.ValueOf(original).Elem(), value)
	return expanded
}

func expandInto(to, from reflect.Value, value func(string) string) {
	switch kind := from.Kind(); {
	case from.IsZero():
	case from.Type() == reflect.TypeFor[json.RawMessage]():
		to.SetBytes(expandJSON(from.Bytes(), value))
	case kind == reflect.String:
		to.SetString(plan.Expand(from.String(), value))
	case kind == reflect.Pointer:
		to.Set(reflect.New(from.Type().Elem()))
		expandInto(to.Elem(), from.Elem(), value)
	case kind == reflect.Struct:
		for i := range from.NumField() {
			expandInto(to.Field(i), from.Field(i), value)
		}
	case kind == reflect.Slice:
		to.Set(reflect.MakeSlice(from.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			expandInto(to.Index(i), from.Index(i), value)
		}
	case kind == reflect.Map:
		to.Set(reflect.MakeMapWithSize(from.Type(), from.Len()))
		for key, item := range from.Seq2() {
			expanded := reflect.New(item.Type()).Elem()
			expandInto(expanded, item, value)
			to.SetMapIndex(key, expanded)
		}
	default:
		to.Set(from)
	}
}

// expandJSON escapes each value, so that it stays inside its string.
func expandJSON(encoded []byte, value func(string) string) []byte {
	return []byte(plan.Expand(string(encoded), func(name string) string { return escapeJSON(value(name)) }))
}

func escapeJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

// find encodes only what the path leads to, since plugins ask while the gateway starts.
func find(at reflect.Value, steps []string) json.RawMessage {
	for ; len(steps) > 0 && at.IsValid() && at.Kind() != reflect.Slice; steps = steps[1:] {
		at = child(reflect.Indirect(at), steps[0])
	}
	if !at.IsValid() {
		return nil
	}
	encoded, err := json.Marshal(at.Interface())
	for _, step := range steps {
		encoded = member(encoded, step)
	}
	if err != nil || string(encoded) == "null" {
		return nil
	}
	return encoded
}

func child(parent reflect.Value, key string) reflect.Value {
	if parent.Kind() == reflect.Map {
		return parent.MapIndex(reflect.ValueOf(key))
	}
	if parent.Kind() == reflect.Struct {
		for field, value := range parent.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == key && (options == "" || !value.IsZero()) {
				return value
			}
		}
	}
	return reflect.Value{}
}
