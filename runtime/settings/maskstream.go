package settings

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// telling is how much of a secret's start holds text back in the middle of a word. Less would hold back the ends of ordinary words.
const telling = 4

// StreamMasker is [Masker.Values] for text that comes in pieces, over which a secret may be spread.
type StreamMasker struct {
	masker *Masker
	// shown is the end of what has gone out, and held may be the start of a secret.
	shown, held string
}

// Stream begins a text.
func (m *Masker) Stream() *StreamMasker { return &StreamMasker{masker: m} }

// Next takes a piece and returns what can be shown now, which may be nothing.
func (s *StreamMasker) Next(piece string) string {
	text := s.masker.Values(s.shown + s.held + piece)
	from := 0
	for from < min(len(s.shown), len(text)) && text[from] == s.shown[from] {
		from++
	}
	to := max(from, s.masker.opening(text))
	s.shown, s.held = text[max(0, to-telling):to], text[to:]
	return text[from:to]
}

// Rest ends the text, and returns what was held back.
func (s *StreamMasker) Rest() string {
	rest := s.held
	s.shown, s.held = "", ""
	return rest
}

// opening returns where the end of text begins to look like a secret, or else its length.
func (m *Masker) opening(text string) int {
	first := len(text)
	for _, spelling := range m.known() {
		for i := max(0, len(text)-len(spelling)+1); i < first; i++ {
			if strings.HasPrefix(spelling, text[i:]) && (len(text)-i >= telling || !endsInWord(text[:i])) {
				first = i
			}
		}
	}
	return first
}

func endsInWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsLetter(last) || unicode.IsDigit(last)
}
