package tree

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// JSON returns the node as compact JSON with sorted keys, so that equal data
// gives equal bytes. Infinity and NaN become null.
func (n *Node) JSON() []byte { return n.appendJSON(nil) }

// Decode stores the node in a Go value, as encoding/json would.
func (n *Node) Decode(into any) error { return json.Unmarshal(n.JSON(), into) }

func (n *Node) appendJSON(out []byte) []byte {
	switch {
	case n.Is(Bool), n.Is(Number) && json.Valid([]byte(n.Text)):
		return append(out, n.Text...)
	case n.Is(String):
		return appendString(out, n.Text)
	case n.Is(List):
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case n.Is(Object):
		out = append(out, '{')
		byKey := func(a, b *Field) int { return cmp.Compare(a.Key, b.Key) }
		for i, field := range slices.SortedFunc(slices.Values(n.Fields), byKey) {
			if i > 0 {
				out = append(out, ',')
			}
			out = field.Value.appendJSON(append(appendString(out, field.Key), ':'))
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

func appendString(out []byte, text string) []byte {
	needsEscape := func(r rune) bool {
		return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '<' || r == '>' || r == '&'
	}
	if !strings.ContainsFunc(text, needsEscape) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(out, quoted...)
}
