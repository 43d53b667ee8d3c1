package expr

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// maxNesting is how deep parentheses, prefix operators and types may nest.
const maxNesting = 32

// Binary operators from the loosest to the tightest. The other languages' spellings of
// "and" and "or" work everywhere.
var (
	cLevels = [][]string{
		{"||", "or"}, {"&&", "and"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", "<=", ">", ">="},
		{"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
	}
	rustLevels = [][]string{
		{"||", "or"}, {"&&", "and"}, {"==", "!=", "<", "<=", ">", ">="}, {"|"}, {"^"}, {"&"},
		{"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
	}
	zigLevels = [][]string{
		{"||", "or"}, {"&&", "and"}, {"==", "!=", "<", "<=", ">", ">="}, {"&", "^", "|"},
		{"<<", ">>"}, {"+", "-", "+%", "-%"}, {"*", "/", "%", "*%"},
	}
)

// namer tells the parser what a name means, since C's grammar depends on it:
// (a)-b is a cast or a subtraction, and a<b opens template arguments or compares.
type namer interface {
	isVariable(name string) bool
	isType(name string) bool
}

// parser is a recursive-descent parser. Its first error sticks, and moves it to the
// end of the input so that every rule returns.
type parser struct {
	text     string
	tokens   []token
	pos      int
	depth    int
	err      error
	language debuginfo.Language
	names    namer
}

func parse(text string, language debuginfo.Language, names namer) (syntax, error) {
	tokens, err := lex(text, language)
	if err != nil {
		return nil, err
	}
	p := parser{text: text, tokens: tokens, language: language, names: names}
	tree := p.assignment()
	p.accept(";")
	if p.peek().kind != endToken {
		p.expected("an operator")
	}
	return tree, p.err
}

func (p *parser) peek() token { return p.tokens[p.pos] }

// at reports whether the next token is one of the given operators or words.
func (p *parser) at(texts ...string) bool {
	return p.peek().kind != literalToken && slices.Contains(texts, p.peek().text)
}

func (p *parser) next() token {
	t := p.peek()
	if t.kind != endToken {
		p.pos++
	}
	return t
}

func (p *parser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.pos++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("'" + text + "'")
	}
}

func (p *parser) expected(what string) {
	if p.peek().kind == endToken {
		p.fail("expected %s, but the expression ends", what)
	} else {
		p.fail("expected %s, found '%s'", what, p.peek().text)
	}
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = syntaxError(p.text, p.peek().start, fmt.Sprintf(format, args...))
	}
	p.pos = len(p.tokens) - 1
}

// attempt runs a rule, and rewinds if it fails or declines.
func (p *parser) attempt(rule func() bool) bool {
	pos, err := p.pos, p.err
	if rule() && p.err == nil {
		return true
	}
	p.pos, p.err = pos, err
	return false
}

// nest counts one level of recursion until the returned function is called.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxNesting {
		p.fail("the expression nests more than %d deep", maxNesting)
	}
	return func() { p.depth-- }
}

// since gives the source from token number start up to the current token.
func (p *parser) since(start int) span {
	if p.pos <= start {
		return ""
	}
	return span(p.text[p.tokens[start].start:p.tokens[p.pos-1].end])
}

func (p *parser) assignment() syntax {
	start := p.pos
	if step := p.peek().text; isC(p.language) && p.at("++", "--") {
		p.next()
		target := p.unary()
		return &assignSyntax{p.since(start), step[:1], target, &intSyntax{"1", big.NewInt(1), true, ""}}
	}
	target := p.conditional()
	if !p.atAssignment() {
		return target
	}
	op := strings.TrimSuffix(p.next().text, "=")
	value := p.conditional()
	return &assignSyntax{p.since(start), op, target, value}
}

func (p *parser) atAssignment() bool {
	return p.at("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
}

// enclosed parses an expression within brackets.
func (p *parser) enclosed() syntax {
	x := p.conditional()
	if p.atAssignment() {
		p.fail("an assignment must be the whole expression; to compare, write ==")
	}
	return x
}

func (p *parser) conditional() syntax {
	defer p.nest()()
	start := p.pos
	test := p.binary(0)
	if !p.accept("?") {
		return test
	}
	then := p.enclosed()
	p.expect(":")
	otherwise := p.conditional()
	return &conditionalSyntax{p.since(start), test, then, otherwise}
}

func (p *parser) levels() [][]string {
	switch p.language {
	case debuginfo.LanguageRust:
		return rustLevels
	case debuginfo.LanguageZig:
		return zigLevels
	default:
		return cLevels
	}
}

func (p *parser) binary(level int) syntax {
	if level == len(p.levels()) {
		return p.asCast()
	}
	start, operators := p.pos, p.levels()[level]
	x := p.binary(level + 1)
	for p.at(operators...) {
		op := p.next().text
		if op == "and" || op == "or" {
			op = operators[0]
		}
		y := p.binary(level + 1)
		x = &binarySyntax{p.since(start), op, x, y}
	}
	return x
}

// asCast parses Rust's x as T.
func (p *parser) asCast() syntax {
	start := p.pos
	x := p.unary()
	for p.language == debuginfo.LanguageRust && p.accept("as") {
		to := p.typeName()
		x = &castSyntax{span: p.since(start), to: to, x: x}
	}
	return x
}

func (p *parser) unary() syntax {
	start := p.pos
	switch {
	case p.at("-", "+", "!", "~", "*", "&"):
		defer p.nest()()
		op := p.next().text
		if op == "&" && p.language == debuginfo.LanguageRust {
			p.accept("mut")
		}
		x := p.unary()
		return &unarySyntax{p.since(start), op, x}
	case isC(p.language) && p.at("sizeof", "alignof", "_Alignof", "__alignof__"):
		defer p.nest()()
		m := &measureSyntax{align: p.next().text != "sizeof"}
		if m.of = p.parenthesisedType(); m.of == nil {
			m.x = p.unary()
		}
		m.span = p.since(start)
		return m
	}
	if to := p.parenthesisedType(); to != nil {
		defer p.nest()()
		x := p.unary()
		return &castSyntax{span: p.since(start), to: to, x: x}
	}
	return p.postfix()
}

func (p *parser) postfix() syntax {
	start := p.pos
	x := p.primary()
	for {
		switch {
		case p.at(".", "->"):
			x = p.selection(start, x)
		case p.at("("):
			args := p.arguments()
			x = &callSyntax{span: p.since(start), callee: x, args: args}
		case p.accept("["):
			x = p.subscript(start, x)
		case p.at("++", "--"):
			p.fail("write += 1 or -= 1 in place of a trailing %s", p.peek().text)
		default:
			return x
		}
	}
}

// selection parses a dot or an arrow, and what follows it.
func (p *parser) selection(start int, x syntax) syntax {
	arrow := p.next().text == "->"
	if p.language == debuginfo.LanguageZig && p.at("*", "?") {
		op := p.next().text
		return &unarySyntax{p.since(start), op, x}
	}
	name := p.qualifiedName(false)
	if p.at("(") {
		args := p.arguments()
		return &callSyntax{span: p.since(start), receiver: x, arrow: arrow, name: name, args: args}
	}
	return &memberSyntax{p.since(start), x, name}
}

// subscript parses an index or a range, after its opening bracket.
func (p *parser) subscript(start int, x syntax) syntax {
	r := &rangeSyntax{x: x}
	if !p.at("..", "..=") {
		r.from = p.enclosed()
	}
	if !p.at("..", "..=") {
		p.expect("]")
		return &indexSyntax{p.since(start), x, r.from}
	}
	r.inclusive = p.next().text == "..="
	if r.inclusive || !p.at("]") {
		r.to = p.enclosed()
	}
	p.expect("]")
	r.span = p.since(start)
	return r
}

func (p *parser) arguments() []syntax {
	var args []syntax
	p.expect("(")
	for p.err == nil && !p.accept(")") {
		if len(args) > 0 {
			p.expect(",")
		}
		args = append(args, p.enclosed())
	}
	return args
}

func (p *parser) primary() syntax {
	start := p.pos
	switch {
	case p.peek().kind == literalToken:
		return p.next().literal
	case p.accept("("):
		x := p.enclosed()
		p.expect(")")
		return x
	case p.language == debuginfo.LanguageZig && p.accept("."):
		name := p.identifier()
		return &tagSyntax{p.since(start), name}
	case p.peek().kind != nameToken && !p.at("::"):
		p.expected("a value")
		return nil
	}
	if x := p.typeOperator(); x != nil {
		return x
	}
	name := p.qualifiedName(false)
	if template, _, _ := strings.Cut(name, "<"); template == "std::get" {
		p.fail("std::get is not called; write t[1] for a tuple, p.second for a pair, or a variant by itself")
	}
	if p.at("(") {
		args := p.arguments()
		return &callSyntax{span: p.since(start), name: name, args: args}
	}
	return &nameSyntax{p.since(start), name}
}

func (p *parser) identifier() string {
	if p.peek().kind != nameToken {
		p.expected("a name")
	}
	return p.next().text
}
