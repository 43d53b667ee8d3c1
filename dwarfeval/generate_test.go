package dwarfeval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The generated programs call probe between statements. Built with -DTRUTH they
// print every variable there, leaf by leaf, and each struct's used bits. Built
// without, they print nothing, so the optimiser keeps only what they need.
const (
	programHeader = `#include <stdbool.h>
#include <stdio.h>
#include <string.h>
void probe(void);
void sink(unsigned long long);
void escape(const void *);
unsigned long long source(void);
void dump(const char *label, const char *name, const void *bytes, size_t size);
#ifdef TRUTH
#define PROBE(...) do { probe(); puts("probe"); __VA_ARGS__ } while (0)
#define SHOW(label, type, x) { type copy = (x); dump(label, #x, &copy, sizeof copy); }
#else
#define PROBE(...) probe()
#define SHOW(...)
#endif
`
)

type scalarType struct {
	name string
	bits int // 0 if it cannot be a bit-field
}

var scalarTypes = []scalarType{
	{"int", 32}, {"int", 32}, {"unsigned", 32}, {"signed char", 8}, {"unsigned char", 8}, {"short", 16}, {"unsigned short", 16},
	{"long long", 64}, {"unsigned long long", 64}, {"bool", 1}, {"float", 0}, {"double", 0}, {"__int128", 0}, {"long double", 0},
}

func (s scalarType) isFloat() bool { return s.name == "float" || strings.HasSuffix(s.name, "double") }

// leaf is a scalar that a path reaches from a variable.
type leaf struct {
	path     string
	scalar   scalarType
	bitField bool
	inactive bool // a union's member other than the first
}

type cType struct {
	name   string
	leaves []leaf
}

type cVariable struct {
	name string
	cType
	readOnly bool
}

type cFunction struct {
	name   string
	params []cVariable
}

type generator struct {
	*rand.Rand
	strings.Builder
	reassign  bool // variables other than loop counters change after they are set
	names     int
	records   []cType
	functions []cFunction
	scope     []cVariable
}

// generate writes a program with one group of types and functions for each seed.
func generate(firstSeed, count int, reassign bool) string {
	g := &generator{reassign: reassign}
	g.WriteString(programHeader)
	var entries strings.Builder
	for seed := firstSeed; seed < firstSeed+count; seed++ {
		g.Rand, g.records, g.functions = rand.New(rand.NewPCG(uint64(seed), 0)), nil, nil
		for range 3 {
			g.record()
		}
		for range 3 {
			g.function()
		}
		fmt.Fprintf(&entries, "  seed%d();\n", seed)
		g.line("void seed%d(void) {", seed)
		g.masks()
		for _, f := range g.functions {
			g.call(f)
		}
		g.line("}")
		g.scope = nil
	}
	g.line("int main(void) {\n%s}", &entries)
	return g.String()
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) anyType() cType {
	if len(g.records) > 0 && g.IntN(4) == 0 {
		return pick(g, g.records...)
	}
	scalar := pick(g, scalarTypes...)
	return cType{scalar.name, []leaf{{scalar: scalar}}}
}

func (g *generator) record() {
	keyword := pick(g, "struct", "struct", "struct", "union")
	record := cType{name: keyword + " " + g.fresh("T")}
	g.line("%s {", record.name)
	for i := range 1 + g.IntN(5) {
		name, t := g.fresh("m"), g.anyType()
		paths, suffix, bitField := []string{"." + name}, "", false
		if bits := t.leaves[0].scalar.bits; t.leaves[0].path == "" && bits > 0 && g.IntN(3) == 0 {
			suffix, bitField = fmt.Sprint(" : ", 1+g.IntN(bits)), true
		} else if len(t.leaves) < 4 && g.IntN(6) == 0 {
			paths, suffix = []string{paths[0] + "[0]", paths[0] + "[1]"}, "[2]"
		} else if g.IntN(12) == 0 {
			suffix = " __attribute__((aligned(16)))"
		}
		g.line("  %s %s%s;", t.name, name, suffix)
		for _, path := range paths {
			for _, l := range t.leaves {
				record.leaves = append(record.leaves, leaf{path + l.path, l.scalar, l.bitField || bitField, l.inactive || keyword == "union" && i > 0})
			}
		}
	}
	g.line("}%s;", pick(g, "", "", "", "", " __attribute__((packed))"))
	g.records = append(g.records, record)
}

// masks prints each record with all bits of all members set.
func (g *generator) masks() {
	g.line("#ifdef TRUTH")
	for _, record := range g.records {
		g.line("  { %s x; memset(&x, 0, sizeof x);", record.name)
		for _, l := range record.leaves {
			if l.bitField {
				g.line("    x%s = -1;", l.path)
			} else {
				g.line("    memset(&x%[1]s, 255, sizeof x%[1]s);", l.path)
			}
		}
		g.line(`    dump("mask", "%s", &x, sizeof x); }`, strings.Fields(record.name)[1])
	}
	g.line("#endif")
}

func (v cVariable) active() []leaf {
	return slices.DeleteFunc(slices.Clone(v.leaves), func(l leaf) bool { return l.inactive })
}

func (g *generator) show(label string, variables []cVariable) (text string) {
	for _, v := range variables {
		for _, l := range v.active() {
			text += fmt.Sprintf(` SHOW("%s", %s, %s%s)`, label, l.scalar.name, v.name, l.path)
		}
	}
	return text
}

func (g *generator) function() {
	f := cFunction{name: g.fresh("f")}
	var declarations []string
	for range 1 + g.IntN(4) {
		v := g.variable("p", g.anyType())
		f.params, declarations = append(f.params, v), append(declarations, v.declaration())
	}
	linkage := pick(g, "__attribute__((noinline))", "__attribute__((noinline))", "static __attribute__((noinline))", "static inline")
	g.line("%s long long %s(%s) {", linkage, f.name, strings.Join(declarations, ", "))
	g.line(" %s", g.show("entry", f.params))
	g.scope = slices.Clone(f.params)
	g.statements(8, 0)
	g.line("  return %s;\n}", g.integer(2))
	g.scope, g.functions = nil, append(g.functions, f)
}

func (g *generator) statements(count, depth int) {
	outer := len(g.scope)
	for range count {
		g.statement(depth)
		if g.IntN(2) == 0 {
			g.line("  PROBE(%s);", g.show("value", g.scope))
		}
	}
	if depth > 0 {
		g.scope = g.scope[:outer]
	}
}

func (g *generator) statement(depth int) {
	switch kind := g.IntN(13); {
	case kind < 4:
		g.declare(g.anyType())
	case kind < 7:
		if v := pick(g, g.scope...); g.reassign && !v.readOnly {
			l := pick(g, v.active()...)
			guard := pick(g, "", "", "", "if (source() & 1) ", "if ("+g.integer(1)+" & 1) ")
			g.line("  %s%s%s %s %s;", guard, v.name, l.path, pick(g, "=", "+="), g.value(l.scalar))
		}
	case kind == 7 && depth < 2:
		g.line("  if (%s & 1) {", g.integer(1))
		g.statements(2, depth+1)
		g.line("  } else {")
		g.statements(1, depth+1)
		g.line("  }")
	case kind == 8 && depth < 2:
		counter := cVariable{g.fresh("i"), cType{"int", []leaf{{scalar: scalarTypes[0]}}}, true}
		g.line("  for (int %[1]s = 0, end = 1 + (source() & 1); %[1]s < end; %[1]s++) {", counter.name)
		g.scope = append(g.scope, counter)
		g.statements(3, depth+1)
		g.scope = g.scope[:len(g.scope)-1]
		g.line("  }")
	case kind == 9 && depth == 0 && len(g.functions) > 0:
		g.call(pick(g, g.functions...))
	case kind == 10 && g.IntN(2) == 0:
		g.line("  escape(&%s);", pick(g, g.scope...).name)
	default:
		g.line("  sink(%s);", g.integer(2))
	}
}

func (g *generator) variable(prefix string, t cType) cVariable {
	return cVariable{name: g.fresh(prefix), cType: t, readOnly: g.IntN(5) == 0}
}

func (v cVariable) declaration() string {
	if v.readOnly {
		return "const " + v.cType.name + " " + v.name
	}
	return v.cType.name + " " + v.name
}

// declare gives a variable its value in an initialiser, or in the lines that follow.
func (g *generator) declare(t cType) string {
	v := g.variable("v", t)
	var assignments []string
	for _, l := range v.active() {
		assignments = append(assignments, l.path+" = "+g.value(l.scalar))
	}
	switch {
	case !v.readOnly && g.IntN(2) == 0:
		g.line("  %s;\n  %s%s;", v.declaration(), v.name, strings.Join(assignments, ";\n  "+v.name))
	case t.leaves[0].path == "":
		g.line("  %s%s;", v.declaration(), assignments[0])
	default:
		g.line("  %s = {%s};", v.declaration(), strings.Join(assignments, ", "))
	}
	g.scope = append(g.scope, v)
	return v.name
}

func (g *generator) call(f cFunction) {
	var arguments []string
	for _, param := range f.params {
		arguments = append(arguments, g.declare(param.cType))
	}
	g.line("  sink(%s(%s));", f.name, strings.Join(arguments, ", "))
}

func (g *generator) value(of scalarType) string {
	switch {
	case of.isFloat():
		return fmt.Sprintf("(%s)(short)%s / 8", of.name, g.integer(1))
	case g.IntN(3) == 0:
		return "source()"
	}
	return g.integer(2)
}

// integer returns an expression that has neither side effects nor, with -fwrapv, undefined behaviour.
func (g *generator) integer(depth int) string {
	switch kind := g.IntN(10); {
	case len(g.scope) == 0 || kind == 0:
		return fmt.Sprintf("(%d)", g.Int32N(2000)-1000)
	case depth == 0 || kind < 3:
		v := pick(g, g.scope...)
		l := pick(g, v.active()...)
		if l.scalar.isFloat() {
			return "(int)" + v.name + l.path
		}
		return v.name + l.path
	case kind < 7:
		return fmt.Sprintf("(%s %s %s)", g.integer(depth-1), pick(g, "+", "-", "*", "^", "&", "|", "<"), g.integer(depth-1))
	}
	return fmt.Sprintf("(%s %s %d)", g.integer(depth-1), pick(g, "+", "<<", ">>", "/", "%"), 1+g.IntN(15))
}
