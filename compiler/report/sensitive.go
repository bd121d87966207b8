package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/syntax/lines"
)

var (
	// harmless values say where a secret is, or that there is none.
	harmless   = regexp.MustCompile(`^(true|false|null|string|local\.[\w.-]+|env\("\w+"\))$`)
	call       = regexp.MustCompile(`^[a-z][\w.]*\(.*["(.]`)
	heredoc    = regexp.MustCompile(`^<<-?(\w+)`)
	chainedKey = regexp.MustCompile(`^("[^"\n]*"|\w+): `)
	// rule is a CUE constraint on a secret's form, with no value beside it.
	rule = regexp.MustCompile(`^(string|(?:string *& *)?(?:[=!]~ *"(?:[^"\\]|\\.)*"|!= *""))(?:\s+//.*)?$`)
)

// valueScanner finds the values of sensitive keys. It knows no grammar, because
// the file at fault may follow none: a key is any word before a separator.
type valueScanner struct {
	text  string
	at    int
	spans []span
	// depth counts the braces open since a key such as headers, below which any value may be a secret.
	depth int
}

func sensitiveValues(text string) []span {
	return (&valueScanner{text: text}).scanTo(len(text))
}

// scanTo returns the values that begin between the last call's end and this one's.
func (s *valueScanner) scanTo(end int) []span {
	s.spans = nil
	for s.at < end {
		switch c := s.text[s.at]; {
		case isWordByte(c):
			s.word()
			continue
		case s.depth > 0 && c == '{':
			s.depth++
		case s.depth > 0 && c == '}':
			s.depth--
		}
		s.at++
	}
	return s.spans
}

func isWordByte(c byte) bool {
	return c == '_' || c == '-' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// quoteAt returns the size of the quote at offset, straight or curly, or 0.
func quoteAt(text string, offset int) int {
	if r, size := utf8.DecodeRuneInString(text[offset:]); strings.ContainsRune("\"'`“”„‘’«»", r) {
		return size
	}
	return 0
}

func (s *valueScanner) rest() string { return s.text[s.at:] }

func (s *valueScanner) skip(set string) {
	s.at = len(s.text) - len(strings.TrimLeft(s.rest(), set))
}

func (s *valueScanner) skipBlank() {
	for {
		s.skip(" \t\r\n\u00a0")
		if strings.HasPrefix(s.rest(), "/*") {
			s.at += 2
			s.maskUntil("*/")
			s.skip("*/")
		} else if strings.HasPrefix(s.rest(), "//") || strings.HasPrefix(s.rest(), "# ") {
			s.maskTo(lines.End(s.text, s.at))
		} else {
			return
		}
	}
}

func (s *valueScanner) maskTo(end int) {
	s.spans = append(s.spans, span{s.at, end})
	s.at = end
}

func (s *valueScanner) word() {
	start := s.at
	for s.at < len(s.text) && isWordByte(s.text[s.at]) {
		s.at++
	}
	key, end := s.text[start:s.at], s.at
	if !s.separator(key) {
		s.at = end
		return
	}
	end = s.at
	switch {
	case isSensitive(key), s.depth > 0 && !slices.Contains([]string{"source", "provider", "id", "enabled"}, key):
		s.value(start)
	case slices.Contains([]string{"env", "vars", "headers"}, key):
		if s.skip(" \t"); strings.HasPrefix(s.rest(), "{") || chainedKey.MatchString(s.rest()[:min(len(s.rest()), reach)]) {
			s.value(start)
		}
	case key == "auth", key == "secrets":
		if s.skip(" \t"); quoteAt(s.text, s.at) > 0 && !chainedKey.MatchString(s.rest()[:min(len(s.rest()), reach)]) || strings.HasPrefix(s.rest(), "[") {
			s.value(start)
		}
	}
	s.at = max(s.at, end)
}

// separator passes what stands between a key and its value, and reports whether a value follows.
func (s *valueScanner) separator(key string) bool {
	keyEnd := s.at
	closed := quoteAt(s.text, s.at)
	s.at += closed
	s.skip("?! \t")
	if strings.HasPrefix(strings.TrimLeft(s.rest(), " \t\r\n"), ":") {
		s.skip(" \t\r\n")
	}
	switch rest := s.rest(); {
	case strings.HasPrefix(rest, "://"):
		return false
	case strings.HasPrefix(rest, ":"), strings.HasPrefix(rest, "="), strings.HasPrefix(rest, "："):
		s.skip(":=：>")
		return true
	case strings.HasPrefix(key, "--"):
		s.skip(",")
		return s.at > keyEnd
	case strings.HasPrefix(rest, ";"):
		s.skip("; ")
	}
	// The colon was forgotten, or this is an HCL block.
	return s.at > keyEnd+closed && (quoteAt(s.text, s.at) > 0 || strings.HasPrefix(s.rest(), "{"))
}

func (s *valueScanner) value(keyStart int) {
	s.skipBlank()
	switch rest := s.rest(); {
	case strings.HasPrefix(rest, "{"):
		s.at++
		s.depth++
	case strings.HasPrefix(rest, "["):
		s.stringsUntil(']')
	case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, `'''`):
		s.at += 3
		s.maskUntil(rest[:3])
	case heredoc.MatchString(rest[:min(len(rest), reach)]):
		s.at = lines.End(s.text, s.at)
		s.maskUntil(heredoc.FindStringSubmatch(rest)[1])
	case quoteAt(s.text, s.at) > 0:
		s.quoted()
		if strings.HasPrefix(s.rest(), ":") { // that was a key in a CUE chain
			s.at++
			s.bare(keyStart)
		}
		for s.skip(" \t"); strings.HasPrefix(s.rest(), "+") || strings.HasPrefix(s.rest(), "|"); s.skip(" \t") {
			if s.skip("+|* \t\r\n"); quoteAt(s.text, s.at) > 0 {
				s.quoted()
			}
		}
	default:
		s.bare(keyStart)
	}
}

func (s *valueScanner) maskUntil(closer string) {
	if i := strings.Index(s.rest(), closer); i >= 0 {
		s.maskTo(s.at + i)
	} else {
		s.maskTo(len(s.text))
	}
}

// quoted masks a string. It ends only at a quote that could end a value, so a
// stray quote inside it, or a line break, does not expose the remainder.
func (s *valueScanner) quoted() {
	opener := s.text[s.at : s.at+quoteAt(s.text, s.at)]
	s.at += len(opener)
	for i := s.at; i < len(s.text); i++ {
		size := quoteAt(s.text, i)
		closes := size > 0 && (s.text[i:i+size] == opener || size > 1 || len(opener) > 1)
		if s.text[i] == '\\' {
			i++
		} else if closes && endsValue(s.text[i+size:]) {
			s.maskTo(i)
			if s.at += size; strings.HasPrefix(s.rest(), ":") && strings.Contains(s.text[s.spans[len(s.spans)-1].start:i], "\n") {
				s.at++ // the string ran on into a later key, whose value is unknown
				s.bare(i)
			}
			return
		}
	}
	s.maskTo(len(s.text))
}

func endsValue(rest string) bool {
	rest = strings.TrimLeft(rest, " \t")
	return rest == "" || strings.ContainsAny(rest[:1], ",;:}])+|#\r\n") || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*")
}

// stringsUntil masks the items of a list or the arguments of a call, other than the name given to env().
func (s *valueScanner) stringsUntil(closer byte) {
	for depth := 0; s.at < len(s.text); {
		switch c := s.text[s.at]; {
		case quoteAt(s.text, s.at) > 0:
			isName, before := strings.HasSuffix(s.text[:s.at], "env("), len(s.spans)
			if s.quoted(); isName && len(s.spans) == before+1 && strings.HasPrefix(s.rest(), ")") {
				s.spans = s.spans[:before]
			}
			continue
		case closer == ']' && depth == 1 && isWordByte(c):
			s.maskTo(len(s.text) - len(strings.TrimLeftFunc(s.rest(), func(r rune) bool { return !strings.ContainsRune(",]\r\n\"'", r) })))
			continue
		case c == '[', c == '(':
			depth++
		case c == ']', c == ')':
			if depth--; depth == 0 {
				s.at++
				return
			}
		}
		s.at++
	}
}

// bare masks a value without quotes, and the deeper lines on which YAML would continue it.
func (s *valueScanner) bare(keyStart int) {
	s.skip(" \t")
	end := s.at
	for end < len(s.text) && s.text[end] != '\n' && s.text[end] != '\r' && !endsBare(s.text[end:]) {
		end++
	}
	switch value := strings.TrimSpace(s.text[s.at:end]); {
	case harmless.MatchString(value):
		s.at = end
		return
	case rule.MatchString(value):
		s.at += len(rule.FindStringSubmatch(value)[1])
		return
	case call.MatchString(value) && strings.Contains(value, `"`):
		s.stringsUntil(')')
		return
	case strings.HasSuffix(value, "{"):
		s.maskTo(s.at + len(value) - 1)
		s.at++
		s.depth++
		return
	}
	if end < len(s.text) && (s.text[end] == '\n' || s.text[end] == '\r') {
		end = s.continuation(end, len(lines.Indent(s.text, keyStart)))
	}
	s.maskTo(end)
}

func endsBare(rest string) bool {
	return strings.HasPrefix(rest, ", ") || strings.HasPrefix(rest, " }") || strings.HasPrefix(rest, ",\n") || strings.HasPrefix(rest, ",\r")
}

func (s *valueScanner) continuation(end, keyIndent int) int {
	for {
		next := len(s.text) - len(strings.TrimLeft(s.text[end:], " \t\r\n"))
		if next == len(s.text) || next-lines.Start(s.text, next) <= keyIndent {
			return end
		}
		end = lines.End(s.text, next)
	}
}

// isSensitive also accepts near misses, because a misspelt key is just what a diagnostic points at.
func isSensitive(key string) bool {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
	endsWith := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	if name == "secrets" || endsWith("file", "path", "env", "header", "sessionkey", "mainkey", "skillkey", "publickey") ||
		strings.Contains(name, "tokens") && !slices.Contains([]string{"tokens", "apitokens", "authtokens", "accesstokens"}, name) {
		return false
	}
	stems := []string{"token", "secret", "password", "passwd", "passphrase", "apikey", "credential", "authorization", "cookie", "serviceaccount"}
	if endsWith("key", "keys", "pass", "pwd", "dsn", "jwt") || slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(name, stem) }) {
		return true
	}
	_, near := diag.Nearest(name, []string{"token", "secret", "password", "apikey", "bottoken", "apptoken", "authtoken", "accesstoken", "appsecret", "clientsecret", "signingsecret", "webhooksecret"})
	return near
}
