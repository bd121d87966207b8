package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// None is the parameters of a method that takes none.
type None struct{}

// Done is the result of a method that has nothing else to say.
type Done struct {
	OK bool `json:"ok"`
}

// OK returns the result of an action.
func OK(err error) (Done, error) { return Done{OK: err == nil}, err }

// Method makes a method from a function of typed parameters. A parameter that
// the type lacks is refused, since it may be a limit that would go unenforced,
// unless it is among the hints: names or dotted paths that are safe to ignore.
func Method[Params, Result any](name, scope string, run func(context.Context, Params) (Result, error), hints ...string) plugin.Method {
	return newMethod(name, scope, hints, reflect.TypeFor[Params](), func(ctx context.Context, params any) (any, error) {
		return run(ctx, *params.(*Params))
	})
}

// newMethod is not generic, since every method would add a copy of it to the binary. run gets a pointer to a value of the kind.
func newMethod(name, scope string, hints []string, kind reflect.Type, run func(context.Context, any) (any, error)) plugin.Method {
	return plugin.Method{Name: name, Scope: scope, Run: func(ctx context.Context, call plugin.MethodCall) (json.RawMessage, error) {
		params, err := decodeStrictly(call.Params, kind)
		if err != nil {
			params, err = decodeWithout(call.Params, kind, hints)
		}
		if err != nil {
			return nil, fmt.Errorf("invalid %s params: %w", name, err)
		}
		result, err := run(ctx, params)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}}
}

func decodeStrictly(data []byte, kind reflect.Type) (any, error) {
	value := reflect.New(kind).Interface()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return value, decoder.Decode(value)
}

func decodeWithout(data json.RawMessage, kind reflect.Type, hints []string) (any, error) {
	if err := httpapi.DecodeInto(data, reflect.New(kind).Interface()); err != nil {
		return nil, err
	}
	for _, hint := range hints {
		data = without(data, hint)
	}
	value, err := decodeStrictly(data, kind)
	if err != nil {
		err = fmt.Errorf("this gateway does not take %s", strings.TrimPrefix(err.Error(), "json: unknown field "))
	}
	return value, err
}

func without(object json.RawMessage, path string) json.RawMessage {
	var members map[string]json.RawMessage
	name, rest, nested := strings.Cut(path, ".")
	if !bytes.Contains(object, []byte(`"`+name+`"`)) || json.Unmarshal(object, &members) != nil || members[name] == nil {
		return object
	}
	if nested {
		members[name] = without(members[name], rest)
	} else {
		delete(members, name)
	}
	return Encode(members)
}
