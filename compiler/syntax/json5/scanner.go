package json5

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/syntax/lines"
	"github.com/openclaw-go/openclaw/compiler/tree"
)

const endOfText = -1

// atEnd also holds once the parse has stopped, which ends every loop.
func (p *parser) atEnd() bool { return p.stopped || p.at >= len(p.text) }

func (p *parser) peek() rune {
	if p.atEnd() {
		return endOfText
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.at:])
	return r
}

func (p *parser) advance() {
	_, size := utf8.DecodeRuneInString(p.text[p.at:])
	p.at += size
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029' }

func isSpace(r rune) bool {
	return r == ' ' || r >= '\t' && r <= '\r' || r >= utf8.RuneSelf && (r == '\ufeff' || isLineBreak(r) || unicode.Is(unicode.Zs, r))
}

// skipBlank passes white space and comments.
func (p *parser) skipBlank() {
	for !p.atEnd() {
		switch p.text[p.at] {
		case ' ', '\n':
			p.at++
			continue
		case '"', ':', ',', '{', '}', '[', ']':
			return
		}
		switch r, rest := p.peek(), p.text[p.at:]; {
		case isSpace(r):
			p.advance()
		case strings.HasPrefix(rest, "//"):
			p.lineComment()
		case strings.HasPrefix(rest, "/*"):
			p.blockComment()
		case r == '#':
			p.slip(p.at, "# does not begin a comment in JSON5", "write // instead")
			p.lineComment()
		case strings.HasPrefix(rest, "```"), strings.HasPrefix(rest, "~~~"):
			if !p.sawFence {
				p.slip(p.at, "a Markdown code fence was pasted with the text", "delete the opening and closing fence lines")
			}
			p.sawFence, p.at = true, lines.End(p.text, p.at)
		case strings.HasPrefix(rest, "<<<<<<<"):
			p.fail(p.at, "the file holds an unresolved merge conflict", "keep one side, and delete the <<<<<<<, ======= and >>>>>>> lines")
		case unicode.IsControl(r), r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
			p.slip(p.at, fmt.Sprintf("there is an invisible character here (%U)", r), "delete it")
			p.advance()
		default:
			return
		}
	}
}

func (p *parser) lineComment() {
	start := p.at
	for !p.atEnd() && !isLineBreak(p.peek()) {
		p.advance()
	}
	p.comments = append(p.comments, Span{start, p.at})
}

func (p *parser) blockComment() {
	length := strings.Index(p.text[p.at+2:], "*/")
	if length < 0 {
		p.fail(p.at, "this comment is never closed", "end it with */")
		return
	}
	p.comments = append(p.comments, Span{p.at, p.at + length + 4})
	p.at += length + 4
}

// lookAhead runs read on a copy of the parser that reports nothing.
func (p *parser) lookAhead(read func(*parser) bool) bool {
	return read(&parser{text: p.text, at: p.at, index: p.index, diags: &diag.List{}})
}

// startsMember reports whether a key and a colon come next.
func (p *parser) startsMember() bool {
	if r := p.peek(); !isQuote(r) && !isNameStart(r) {
		return false
	}
	return p.lookAhead(func(ahead *parser) bool {
		ahead.key()
		ahead.skipBlank()
		return ahead.peek() == ':' && !strings.HasPrefix(ahead.text[ahead.at:], "://")
	})
}

func (p *parser) startsScalar() bool {
	return isQuote(p.peek()) || p.lookAhead(func(ahead *parser) bool {
		word := ahead.word()
		_, isNumber := Number(word)
		return isNumber || word == "true" || word == "false" || word == "null"
	})
}

func isNameStart(r rune) bool {
	return r == '$' || r == '_' || unicode.IsLetter(r) || unicode.Is(unicode.Nl, r)
}

func isNamePart(r rune) bool {
	return isNameStart(r) || r == '\u200c' || r == '\u200d' || unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc)
}

// IsName reports whether a key can be written without quotes.
func IsName(key string) bool {
	first, _ := utf8.DecodeRuneInString(key)
	return isNameStart(first) && !strings.ContainsFunc(key, func(r rune) bool { return !isNamePart(r) })
}

func (p *parser) key() string {
	if isQuote(p.peek()) {
		return p.quoted()
	}
	start := p.at
	var name strings.Builder
	for r := p.peek(); !p.atEnd() && !isSpace(r) && !isQuote(r) && !strings.ContainsRune(":：=,{}[]", r) && !p.atComment(); r = p.peek() {
		if strings.HasPrefix(p.text[p.at:], `\u`) {
			p.escape(&name)
			continue
		}
		name.WriteRune(r)
		p.advance()
	}
	switch {
	case p.at == start:
		p.fail(start, "a key is missing here", "every member of an object is written key: value; check for a missing or extra bracket")
	case strings.Trim(name.String(), ".…") == "":
		p.fail(start, "these dots stand for text that an example left out", "delete them")
	case !IsName(name.String()):
		p.slip(start, "this key needs quotes", "only letters, digits, _ and $ can be in a key without quotes, and no digit first")
	}
	return name.String()
}

func (p *parser) atComment() bool {
	return strings.HasPrefix(p.text[p.at:], "//") || strings.HasPrefix(p.text[p.at:], "/*")
}

func (p *parser) word() string {
	start := p.at
	for r := p.peek(); isNamePart(r) || r == '+' || r == '-' || r == '.'; r = p.peek() {
		p.advance()
	}
	return p.text[start:p.at]
}

// bare reads a value that has no quotes or brackets.
func (p *parser) bare(node *tree.Node) {
	start := p.at
	word := p.word()
	number, isNumber := Number(word)
	switch lower := strings.ToLower(word); {
	case isNumber && !p.textGoesOn():
		node.Kind, node.Text, node.Raw = tree.Number, number, word
		return
	case lower == "true", lower == "false":
		node.Kind, node.Text = tree.Bool, lower
	case lower != "null":
		p.at = start
		p.unquoted(node)
		return
	}
	if lower := strings.ToLower(word); word != lower {
		p.slip(start, "true, false and null are written in lower case", "write "+lower)
	}
}

// textGoesOn reports whether a number is only the start of something like 08:30 or +1 555 0100.
func (p *parser) textGoesOn() bool {
	rest := strings.TrimLeft(p.text[p.at:], " ")
	return rest != "" && (strings.ContainsRune(":(%@", rune(rest[0])) || rest[0] >= '0' && rest[0] <= '9') ||
		strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "/*")
}

// unquoted reads text that lacks its quotes, up to the end of the member.
func (p *parser) unquoted(node *tree.Node) {
	start, end, inReference := p.at, p.at, false
	for r := p.peek(); !p.atEnd() && !isLineBreak(r) && r != ',' && r != ']' && (r != '}' || inReference); r = p.peek() {
		if p.at > end && p.atComment() {
			break
		}
		inReference = r == '{' || inReference && r != '}'
		if p.advance(); !isSpace(r) {
			end = p.at
		}
	}
	p.at = end
	node.Kind, node.Text = tree.String, p.text[start:end]
	switch {
	case strings.ContainsAny(node.Text, `"'[`) || inReference:
		p.fail(start, "this value is not JSON5; a quote may be missing", `put text between two "double quotes"`)
	case strings.Trim(node.Text, ".…") == "":
		p.fail(start, "these dots stand for text that an example left out", "write the value, or delete them")
	case strings.Trim(node.Text, "+-0123456789") == "" && strings.HasPrefix(strings.TrimLeft(node.Text, "+-"), "0"):
		p.slip(start, "a number cannot begin with 0", "remove the leading zeros, or put it in quotes if it is an id or a phone number")
	default:
		p.slip(start, "this value needs quotes", `put text between two "double quotes"; only numbers, true, false and null go without`)
	}
}
