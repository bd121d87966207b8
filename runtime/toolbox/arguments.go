package toolbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// checker holds arguments to one tool's schema.
type checker struct {
	schema jsonschema.Schema
	// resolved is nil for a schema that the library cannot use. Such a tool, usually an MCP server's, checks for itself.
	resolved *jsonschema.Resolved
}

func (b *Box) checker(schema json.RawMessage) *checker {
	cached, _ := b.checkers.Load(string(schema))
	if c, ok := cached.(*checker); ok {
		return c
	}
	c := &checker{}
	err := json.Unmarshal(schema, &c.schema)
	if err == nil {
		if !strings.Contains(c.schema.Schema, "draft-07") {
			c.schema.Schema = ""
		}
		c.resolved, err = c.schema.Resolve(nil)
	}
	if err != nil {
		b.Log.Warn("a tool's schema cannot be used, so its arguments are not checked", "error", err)
	}
	b.checkers.Store(string(schema), c)
	return c
}

// normalize mends the slips that models often make: null for an absent field, a number or boolean in quotes,
// and a key in another case. Go's decoder ignores case, so a hook that reads "path" would otherwise miss "Path".
func (c *checker) normalize(arguments json.RawMessage) json.RawMessage {
	var given map[string]json.RawMessage
	if json.Unmarshal(arguments, &given) != nil {
		return arguments
	}
	members := map[string]json.RawMessage{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name, property := c.property(key)
		if _, exact := given[name]; exact && name != key {
			continue
		}
		if value := given[key]; property == nil || property.Type == "" {
			members[name] = value
		} else if string(value) != "null" || slices.Contains(c.schema.Required, name) {
			members[name] = unquoted(value, property.Type)
		}
	}
	return c.inGivenOrder(members, arguments)
}

// inGivenOrder writes members as arguments has them: a JavaScript plugin sees the order, and puts it into queries and files.
func (c *checker) inGivenOrder(members map[string]json.RawMessage, arguments json.RawMessage) json.RawMessage {
	var normalized bytes.Buffer
	encoder := json.NewEncoder(&normalized)
	encoder.SetEscapeHTML(false)
	for _, key := range keysOf(arguments) {
		name, _ := c.property(key)
		if value, ok := members[name]; ok {
			delete(members, name)
			if encoder.Encode(map[string]json.RawMessage{name: value}) != nil {
				return arguments
			}
		}
	}
	// Each line is an object of one member, and a line break stands nowhere else in compact JSON.
	joined := bytes.ReplaceAll(bytes.TrimSpace(normalized.Bytes()), []byte("}\n{"), []byte(","))
	if len(joined) == 0 {
		return json.RawMessage("{}")
	}
	return joined
}

// keysOf lists the keys of a valid JSON object in their order.
func keysOf(object json.RawMessage) (keys []string) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		keys = append(keys, key)
		err = decoder.Decode(new(json.RawMessage))
	}
	return keys
}

func (c *checker) property(key string) (string, *jsonschema.Schema) {
	if property, ok := c.schema.Properties[key]; ok {
		return key, property
	}
	for name, property := range c.schema.Properties {
		if strings.EqualFold(name, key) {
			return name, property
		}
	}
	return key, nil
}

func unquoted(value json.RawMessage, wantedType string) json.RawMessage {
	var text string
	if wantedType == "string" || json.Unmarshal(value, &text) != nil || !json.Valid([]byte(text)) {
		return value
	}
	return json.RawMessage(text)
}

func (c *checker) check(arguments json.RawMessage) error {
	var instance map[string]any
	if err := json.Unmarshal(arguments, &instance); err != nil {
		return fmt.Errorf("they are not a JSON object: %w", err)
	}
	if c.resolved == nil {
		return nil
	}
	return c.resolved.Validate(instance)
}
