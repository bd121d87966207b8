package json5

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/openclaw-go/openclaw/compiler/diag"
)

const (
	smartDoubleQuotes = "“”„«»"
	smartSingleQuotes = "‘’‚"
	backslashHelp     = `write a backslash as \\, or use / in a Windows path`
)

func isQuote(r rune) bool {
	return r == '"' || r == '\'' || r > unicode.MaxASCII && strings.ContainsRune(smartDoubleQuotes+smartSingleQuotes, r)
}

func (p *parser) quoted() string {
	if text, ok := p.plainQuoted(); ok {
		return text
	}
	start := p.at
	closers := p.openQuote()
	faults := p.faults
	var text strings.Builder
	for r := p.peek(); !strings.ContainsRune(closers, r); r = p.peek() {
		switch {
		case p.atEnd(), r == '\n', r == '\r':
			p.unterminated(start)
			return ""
		case r == '\\':
			p.escape(&text)
		default:
			text.WriteRune(r)
			p.advance()
		}
	}
	p.advance()
	if written := p.text[start+1 : p.at]; p.faults == faults && isUnescapedDrivePath(written) {
		p.warn(diag.Syntax, start, "the backslashes in this Windows path are read as escapes, which changes the path").WithHelp("%s", backslashHelp)
	}
	return text.String()
}

// plainQuoted reads the usual string, which has straight quotes and no escape, without copying it.
func (p *parser) plainQuoted() (string, bool) {
	rest := p.text[p.at:]
	if p.atEnd() || rest[0] != '"' && rest[0] != '\'' {
		return "", false
	}
	for end := 1; end < len(rest); end++ {
		switch rest[end] {
		case '\\', '\n', '\r':
			return "", false
		case rest[0]:
			if !utf8.ValidString(rest[1:end]) {
				return "", false
			}
			p.at += end + 1
			return rest[1:end], true
		}
	}
	return "", false
}

func isUnescapedDrivePath(written string) bool {
	return len(written) > 4 && unicode.IsLetter(rune(written[0])) && written[1:3] == `:\` && written[3] != '\\'
}

// openQuote passes the opening quote and returns the characters that can close it.
func (p *parser) openQuote() string {
	start, opener := p.at, p.peek()
	p.advance()
	if opener <= unicode.MaxASCII {
		return p.text[start:p.at]
	}
	if !p.sawSmartQuote {
		p.sawSmartQuote = true
		p.slip(start, "smart quotes (curly quotes) cannot enclose a string", `replace every one in the file with a straight quote, "`)
	}
	if strings.ContainsRune(smartSingleQuotes, opener) {
		return smartSingleQuotes + "'"
	}
	return smartDoubleQuotes + `"`
}

func (p *parser) unterminated(start int) {
	switch written := p.text[start:p.at]; {
	case strings.ContainsAny(written, "”“’"):
		p.fail(start, "this string ends with a smart quote (curly quote), which does not close it", "replace it with a straight quote")
	case strings.Contains(written, `\`+written[:1]):
		p.fail(start, "this string is never closed: a backslash escapes its quote", backslashHelp)
	default:
		p.fail(start, "this string is never closed", `add the closing quote; write a line break inside a string as \n`)
	}
}

// escape reads the escape sequence at a backslash.
func (p *parser) escape(text *strings.Builder) {
	start := p.at
	p.at++
	r := p.peek()
	p.advance()
	switch short := strings.IndexRune("bfnrtv", r); {
	case short >= 0:
		text.WriteByte("\b\f\n\r\t\v"[short])
	case r == 'x':
		text.WriteRune(p.hex(start, 2))
	case r == 'u':
		text.WriteRune(p.codePoint(start))
	case r == '0' && (p.peek() < '0' || p.peek() > '9'):
		text.WriteByte(0)
	case r >= '0' && r <= '9':
		p.slip(start, "a digit cannot follow a backslash", backslashHelp)
	case r == '\r' && p.peek() == '\n':
		p.at++
	case r != endOfText && !isLineBreak(r):
		text.WriteRune(r)
	}
}

func (p *parser) codePoint(start int) rune {
	first := p.hex(start, 4)
	if rest := p.text[p.at:]; utf16.IsSurrogate(first) && len(rest) >= 6 && strings.HasPrefix(rest, `\u`) {
		second, _ := strconv.ParseUint(rest[2:6], 16, 16) // what is not hexadecimal gives 0, which pairs with nothing
		if pair := utf16.DecodeRune(first, rune(second)); pair != unicode.ReplacementChar {
			p.at += 6
			return pair
		}
	}
	return first
}

func (p *parser) hex(start, digits int) rune {
	if end := p.at + digits; end <= len(p.text) {
		if value, err := strconv.ParseUint(p.text[p.at:end], 16, 16); err == nil {
			p.at = end
			return rune(value)
		}
	}
	p.slip(start, fmt.Sprintf("this escape needs %d hexadecimal digits", digits), backslashHelp)
	return unicode.ReplacementChar
}

// Quote writes text as a string between the given quotes. With double quotes it is also valid JSON.
func Quote(text string, quote rune) string {
	var out strings.Builder
	out.WriteRune(quote)
	for _, r := range text {
		switch short := strings.IndexRune("\n\r\t", r); {
		case r == quote, r == '\\':
			out.WriteString(`\` + string(r))
		case short >= 0:
			out.WriteString(`\` + "nrt"[short:short+1])
		case unicode.IsControl(r), isLineBreak(r), r == '\ufeff':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteRune(quote)
	return out.String()
}
