package settings

import (
	"slices"
	"strings"
	"testing"
)

func streamThrough(pieces ...string) (shown []string) {
	masker := &Masker{}
	masker.Add("sk-51Hq7ZpX0vTn", "test-Pässwort-1")
	stream := masker.Stream()
	for _, piece := range pieces {
		shown = append(shown, stream.Next(piece))
	}
	return append(shown, stream.Rest())
}

func TestAStreamIsMaskedHoweverItIsCut(t *testing.T) {
	const text = "sk-51Hq7ZpX0vTn, é test-Pässwort-1 sk-51Hq7 (sk-sk-51Hq7ZpX0vTn) test"
	const masked = "[secret], é [secret] sk-51Hq7 (sk-[secret]) test"
	for size := 1; size <= len(text); size++ {
		var pieces []string
		for piece := range slices.Chunk([]rune(text), size) {
			pieces = append(pieces, string(piece))
		}
		if got := strings.Join(streamThrough(pieces...), ""); got != masked {
			t.Errorf("in pieces of %d: got %q", size, got)
		}
	}
}

func TestAStreamHoldsLittleBack(t *testing.T) {
	for pieces, want := range map[string]string{
		"first part|, yes":          "first part|, yes|",
		"a test| of it":             "a |test of it|",
		"keysk|-5|1Hq7ZpX0v|Tn end": "keysk|||[secret] end|",
	} {
		if got := strings.Join(streamThrough(strings.Split(pieces, "|")...), "|"); got != want {
			t.Errorf("%q: got %q, want %q", pieces, got, want)
		}
	}
}
