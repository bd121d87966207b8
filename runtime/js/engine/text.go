package engine

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// textNatives work on strings and bytes without JSON, which would cost more than the work.
func (r *realm) textNatives() map[string]native {
	return map[string]native{
		"utf8Encode":   func(a []value) value { return r.arrayBuffer(r.toString(a[0])) },
		"utf8Length":   func(a []value) value { return r.int(int32(len(r.toString(a[0])))) },
		"utf8Decode":   func(a []value) value { return r.string(decodeUTF8(r.toBytes(a[0]))) },
		"compareBytes": func(a []value) value { return r.int(int32(bytes.Compare(r.toBytes(a[0]), r.toBytes(a[1])))) },
		"findBytes":    func(a []value) value { return r.int(int32(bytes.Index(r.toBytes(a[0]), r.toBytes(a[1])))) },
		"utf8Valid":    func(a []value) value { return r.data(utf8.Valid(r.toBytes(a[0]))) },
	}
}

// decodeUTF8 replaces faults as the Encoding Standard does: one U+FFFD for each longest start of a valid sequence.
func decodeUTF8(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	var text strings.Builder
	for len(data) > 0 {
		char, size := utf8.DecodeRune(data)
		if char == utf8.RuneError && size == 1 {
			for size < len(data) && !utf8.FullRune(data[:size+1]) {
				size++
			}
		}
		text.WriteRune(char)
		data = data[size:]
	}
	return text.String()
}
