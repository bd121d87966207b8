package json5

import (
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/syntax/lines"
	"github.com/openclaw-go/openclaw/compiler/tree"
)

type parser struct {
	text  string
	at    int
	index *lines.Index
	diags *diag.List

	path     []string
	comments []Span
	// closed holds every finished object and list, to find the one that lacks its bracket.
	closed []Span

	faults, warnings int
	stopped          bool
	// Faults that come in runs are reported once.
	sawFence, sawSmartQuote bool
}

// slip reports a fault that the parse survives.
func (p *parser) slip(offset int, message, help string) *diag.Diagnostic {
	if p.stopped {
		return &diag.Diagnostic{}
	}
	if p.faults++; p.faults > maxFaults {
		p.stopped = true
		return p.diags.Errorf(diag.Limit, p.index.Pos(offset), "stopped reading after %d syntax errors", maxFaults)
	}
	return p.diags.Errorf(diag.Syntax, p.index.Pos(offset), "%s", message).WithHelp("%s", help)
}

// fail reports a fault that ends the parse.
func (p *parser) fail(offset int, message, help string) *diag.Diagnostic {
	d := p.slip(offset, message, help)
	p.stopped = true
	return d
}

func (p *parser) warn(code diag.Code, offset int, format string, args ...any) *diag.Diagnostic {
	if p.warnings++; p.warnings == maxFaults+1 {
		p.diags.Notef(diag.Limit, p.index.Pos(offset), "only the first %d warnings about this file's syntax are shown", maxFaults)
	}
	if p.stopped || p.warnings > maxFaults {
		return &diag.Diagnostic{}
	}
	return p.diags.Warnf(code, p.index.Pos(offset), format, args...).WithPath(tree.Dotted(p.path...))
}

func (p *parser) document() *Value {
	if p.skipBlank(); p.atEnd() {
		message := "the file is empty"
		if len(p.comments) > 0 {
			message = "the file is empty apart from comments"
		}
		p.fail(0, message, "write {} for an object with no settings")
		return nil
	}
	if p.startsMember() {
		p.fail(p.at, "the file begins with a key, outside any object", "put { before the first key and } at the end; YAML is not read here")
		return nil
	}
	if !strings.ContainsRune("{[", p.peek()) && !p.startsScalar() {
		p.fail(p.at, "the file begins with text that is not JSON5", "remove what stands before the first {, or make it a // comment")
		return nil
	}
	root := p.value()
	if p.skipBlank(); !p.atEnd() {
		p.trailingText(root)
	}
	return root
}

func (p *parser) trailingText(root *Value) {
	message, help := "there is more text after the end of the top-level value", "remove it, or make it a // comment"
	switch p.peek() {
	case '}', ']':
		message, help = "this bracket closes nothing", "remove it, or add the opening bracket that is missing above"
	case '{':
		help = "merge the two objects into one"
	case ',':
		help = "remove the comma, or the bracket above that closes the object too early"
	}
	p.fail(p.at, message, help).WithRelated(p.index.Pos(root.End-1), "the top-level value ends here")
}

func (p *parser) value() *Value {
	v := &Value{Span: Span{Start: p.at}, Node: &tree.Node{Pos: p.index.Pos(p.at)}}
	switch r := p.peek(); {
	case r == '{':
		v.Node.Kind = tree.Object
		p.container(v, '}')
	case r == '[':
		v.Node.Kind = tree.List
		p.container(v, ']')
	case isQuote(r):
		v.Node.Kind, v.Node.Text = tree.String, p.quoted()
	case p.atEnd():
		p.fail(p.at, "the file ends where a value should be", "the file may have been cut short")
	case strings.ContainsRune(",:}]", r):
		p.fail(p.at, "a value is missing here", "write a value, or remove the key")
	default:
		p.bare(v.Node)
	}
	v.End = p.at
	return v
}

func (p *parser) container(v *Value, closer rune) {
	if len(p.path) >= MaxDepth {
		p.diags.Errorf(diag.Limit, v.Node.Pos, "objects and lists nest more than %d deep", MaxDepth)
		p.stopped = true
		return
	}
	p.at++
	var fields map[string]*tree.Field
	if v.Node.Kind == tree.Object {
		fields = map[string]*tree.Field{}
	}
	for p.nextMember(v, closer) {
		if v.Node.Kind == tree.Object {
			p.field(v, fields)
		} else {
			p.item(v)
		}
	}
}

// nextMember passes the separator, and reports whether a member follows it.
func (p *parser) nextMember(v *Value, closer rune) bool {
	var last *Member
	if len(v.Members) > 0 {
		last = v.Members[len(v.Members)-1]
	}
	for p.skipBlank(); isSeparator(p.peek()); p.skipBlank() {
		p.separator(last)
	}
	switch r := p.peek(); {
	case p.stopped:
	case r == closer:
		p.at++
		p.closed = append(p.closed, Span{v.Start, p.at})
	case p.atEnd(), r == '}', r == ']', closer == ']' && p.startsMember():
		p.unclosed(v, closer)
	case last != nil && last.Comma < 0 && last.Value.End == p.at && last.Value.Node.Is(tree.String) && !isQuote(r):
		p.fail(p.at-1, "this quote ends the string, but its text goes on", "put a backslash before a quote inside a string, or add the missing closing quote")
	case last != nil && last.Comma < 0:
		p.slip(last.Value.End, "a comma is missing after this value", "add a comma")
		return true
	default:
		return true
	}
	return false
}

func isSeparator(r rune) bool { return r == ',' || r == ';' || r == '，' }

func (p *parser) separator(last *Member) {
	switch {
	case last == nil || last.Comma >= 0:
		p.slip(p.at, "no value comes before this comma", "remove the extra comma")
	case p.peek() == ';':
		p.slip(p.at, "a semicolon stands where a comma should", "replace it with a comma")
	case p.peek() != ',':
		p.slip(p.at, "this is a full-width comma", "replace it with the ASCII comma")
	}
	if last != nil {
		last.Comma = p.at
	}
	p.advance()
}

func (p *parser) unclosed(v *Value, closer rune) {
	opener, where := v.Start, p.at
	if p.atEnd() {
		opener, where = p.likelyUnclosed(v.Start), len(strings.TrimRight(p.text, " \t\r\n"))
	}
	if p.text[opener] == '[' {
		closer = ']'
	}
	bracket := p.text[opener : opener+1]
	p.fail(where, "a "+bracket+" is never closed", "add the missing "+string(closer)).
		WithRelated(p.index.Pos(opener), "this %s has no partner", bracket)
}

// likelyUnclosed blames the first bracket that took a partner indented less than itself.
func (p *parser) likelyUnclosed(outermost int) int {
	for _, span := range p.closed {
		closer := p.index.Pos(span.End - 1)
		beginsLine := strings.TrimLeft(p.text[max(span.End-closer.Column, 0):span.End-1], " \t") == ""
		if beginsLine && p.text[span.Start] == '{' && closer.Column-1 < len(lines.Indent(p.text, span.Start)) {
			return span.Start
		}
	}
	return outermost
}

func (p *parser) item(list *Value) {
	p.path = append(p.path, strconv.Itoa(len(list.Members)))
	member := &Member{KeySpan: Span{p.at, p.at}, Comma: -1}
	member.Value = p.value()
	p.path = p.path[:len(p.path)-1]
	list.Members = append(list.Members, member)
	list.Node.Items = append(list.Node.Items, member.Value.Node)
}

func (p *parser) field(object *Value, fields map[string]*tree.Field) {
	member := &Member{KeySpan: Span{Start: p.at}, Comma: -1}
	member.Key = p.key()
	member.KeySpan.End = p.at
	p.colon(member.KeySpan.End)
	if p.stopped {
		return
	}
	p.path = append(p.path, member.Key)
	member.Value = p.value()
	object.Members = append(object.Members, member)
	field := &tree.Field{Key: member.Key, Pos: p.index.Pos(member.KeySpan.Start), Value: member.Value.Node}
	if earlier := fields[member.Key]; earlier != nil {
		p.warn(diag.DuplicateKey, member.KeySpan.Start, "duplicate key %q: this value replaces the one on line %d", member.Key, earlier.Pos.Line).
			WithRelated(earlier.Pos, "this value is ignored").WithHelp("remove one of the two, or merge them")
		*earlier = *field
	} else {
		fields[member.Key] = field
		object.Node.Fields = append(object.Node.Fields, field)
	}
	p.path = p.path[:len(p.path)-1]
}

func (p *parser) colon(keyEnd int) {
	p.skipBlank()
	switch r := p.peek(); {
	case r == ':':
	case r == '=':
		p.slip(p.at, "an equals sign stands where a colon should", "replace it with a colon")
	case r == '：':
		p.slip(p.at, "this is a full-width colon", "replace it with the ASCII colon")
	case p.atEnd():
		p.fail(keyEnd, "the file ends after this key", "the file may have been cut short")
	default:
		p.fail(keyEnd, "a colon is missing after this key", "write key: value")
	}
	p.advance()
	p.skipBlank()
}
