package seeded

import (
	"fmt"
	"strings"
)

// Language is how programs are written and compiled in one language. Its texts are formats.
type Language struct {
	Name, File string
	// Unoptimised and Optimised are recipes for package fixture, which make a.wasm from File.
	Unoptimised, Optimised string

	hasAsync, fixesParameters, forbidsHiding bool

	prelude    string
	record     func(t *dataType) string
	heading    func(f *function) string
	declare    func(v *variable, value string) string
	unused     func(v *variable) string // what must follow a declaration, if anything
	convert    func(text string, from, to scalar) string
	operation  func(left, operator, right string) string
	leave      func(f *function) string
	constant   string // takes the type and the number
	literal    string // takes the type and the members
	field      string // takes the name and the value
	array      string // takes the elements
	discard    string // takes a call
	pointer    string // takes a place that will be changed
	constPtr   string // takes a place that will not
	loop       string // takes the counter and the bound
	closure    string // its first line
	closureEnd string
	suspend    string
	await      string // takes a call of an asynchronous function
}

type printer struct {
	*Language
	text     strings.Builder
	lines    int
	depth    int
	function *function
}

func (p *printer) line(format string, args ...any) {
	text := strings.Repeat("  ", p.depth) + fmt.Sprintf(format, args...) + "\n"
	p.text.WriteString(text)
	p.lines += strings.Count(text, "\n")
}

func (p *printer) unit(u unit) {
	for _, t := range u.records {
		p.line("%s", p.record(t))
	}
	for _, p.function = range u.functions {
		p.line("%s {%s", p.heading(p.function), p.discardUnused(p.function.parameters...))
		p.block(p.function.body, "}")
	}
}

func (p *printer) discardUnused(variables ...*variable) (text string) {
	for _, v := range variables {
		if p.unused != nil {
			text += p.unused(v)
		}
	}
	return text
}

func (p *printer) block(body []*statement, end string) {
	p.depth++
	for _, s := range body {
		s.line = p.lines + 1
		p.statement(s)
	}
	p.depth--
	p.line("%s", end)
}

func (p *printer) statement(s *statement) {
	number := scalarType(u32)
	switch s.kind {
	case declare:
		p.line("%s%s", p.declare(s.target.variable, p.value(s.value, s.target.dataType)), p.discardUnused(s.target.variable))
	case assign:
		p.line("%s = %s;", s.target, p.value(s.value, scalarType(s.target.leaf().scalar)))
	case assignWhole:
		p.line("%s = %s;", s.target.name, p.value(s.value, s.target.dataType))
	case probe:
		p.line(p.discard, p.value(s.value, number))
	case sink:
		p.line("sink(%s);", p.value(s.value, number))
	case bump:
		p.line("bump("+p.pointer+");", s.target)
	case peek:
		p.line("peek("+p.constPtr+");", s.target.name)
	case branch:
		p.line("if ((%s & 1) == 1) {", p.value(s.value, number))
		p.block(s.body, "} else {")
		p.block(s.other, "}")
	case loop:
		bound := "2"
		if s.opaque {
			bound = "two()"
		}
		p.line(p.loop+" {%[3]s", s.target.name, bound, p.discardUnused(s.target.variable))
		p.block(s.body, "}")
	case block:
		p.line("{")
		p.block(s.body, "}")
	case closure:
		p.line("%s", p.closure)
		p.block(s.body, p.closureEnd)
		s.otherLine = p.lines
	case suspend:
		p.line("%s", p.suspend)
	case leave:
		p.line("%s %s;", p.leave(p.function), p.value(s.value, p.function.result))
	}
}

func (p place) String() string { return p.name + p.leaf().path }

func (p *printer) value(value source, t *dataType) string {
	switch {
	case value.copyOf != nil:
		return value.copyOf.name
	case value.call != nil:
		return p.call(value.call)
	case value.probe != 0:
		return p.converted(fmt.Sprintf("probe(%d)", value.probe), u32, t.leaves[0].scalar)
	case value.input:
		return p.converted("input()", u32, t.leaves[0].scalar)
	}
	return p.build(t, value.leaves)
}

func (p *printer) call(c *call) string {
	var arguments []string
	for i, argument := range c.arguments {
		arguments = append(arguments, p.value(argument, c.callee.parameters[i].dataType))
	}
	gap := " "
	if c.multiline {
		gap = "\n" + strings.Repeat("  ", p.depth+2)
	}
	text := fmt.Sprintf("%s(%s%s)", c.callee.name, strings.TrimPrefix(gap, " "), strings.Join(arguments, ","+gap))
	switch {
	case c.awaited:
		return fmt.Sprintf(p.await, text)
	case c.callee.async:
		return "run(" + text + ")"
	}
	return text
}

// build writes a value of a type from the expressions for its leaves.
func (p *printer) build(t *dataType, leaves []*expression) string {
	if t.members == nil {
		return p.converted(p.expression(leaves[0]), leaves[0].scalar, t.leaves[0].scalar)
	}
	var fields []string
	for _, m := range t.members {
		var elements []string
		for range max(m.length, 1) {
			elements, leaves = append(elements, p.build(m.dataType, leaves)), leaves[len(m.leaves):]
		}
		text := strings.Join(elements, ", ")
		if m.length > 0 {
			text = fmt.Sprintf(p.array, text)
		}
		fields = append(fields, fmt.Sprintf(p.field, m.name, text))
	}
	return fmt.Sprintf(p.literal, t.name, strings.Join(fields, ", "))
}

func (p *printer) expression(e *expression) string {
	switch {
	case e.operator != "":
		return p.operation(p.expression(e.left), e.operator, p.expression(e.right))
	case e.place.variable != nil:
		return p.converted(e.place.String(), e.place.leaf().scalar, e.scalar)
	}
	return fmt.Sprintf(p.constant, e.scalar, e.constant)
}

func (p *printer) converted(text string, from, to scalar) string {
	if from == to {
		return text
	}
	return p.convert(text, from, to)
}

func infix(left, operator, right string) string {
	return "(" + left + " " + operator + " " + right + ")"
}

func plainReturn(*function) string { return "return" }

func joined[T any](items []T, separator string, text func(T) string) string {
	var texts []string
	for _, item := range items {
		texts = append(texts, text(item))
	}
	return strings.Join(texts, separator)
}
