//go:build !js

package expr_test

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// cDeclarations has a variable of each arithmetic type, with values at the edges.
const cDeclarations = `
_Bool yes = 1; char ch = -100; signed char sc = -128; unsigned char uc = 255;
short sh = -32768; unsigned short us = 65535; int zero = 0, three = 3, minus = -1, least = -2147483647 - 1;
unsigned ui = 4000000000u; long lg = -77; unsigned long ul = 31;
long long ll = -9007199254740993; unsigned long long ull = 18446744073709551615u;
__int128 big = -((__int128)3 << 100); unsigned __int128 ubig = (unsigned __int128)1 << 127;
struct { unsigned low : 3; int sign : 5; unsigned full : 32; long long wide : 40; unsigned long long tiny : 9; } bits = {5, -3, 4294967295u, -549755813888, 300};
enum Color { RED, GREEN = 7 } color = GREEN;
short table[4] = {9, -8, 7, -6}, *cursor = table + 1;
float fl = 0.1f, huge = 3e38f, tiny = 1e-44f; double db = -2.5, vast = 1e300, nil = -0.0, notnum = __builtin_nan("");
long double ld = 1.0L / 3;
`

// grammar draws well-typed expressions.
type grammar struct {
	t                *rapid.T
	integers, floats []string
}

func cGrammar(t *rapid.T) grammar {
	return grammar{
		t,
		strings.Fields(`yes ch sc uc sh us zero three minus least ui lg ul ll ull big ubig
			bits.low bits.sign bits.full bits.wide bits.tiny color GREEN table[2] cursor[-1] *cursor (cursor-table)
			0 1 2 5 31 33 017 0xff 0x80000000 2147483648 3u 7l 9ull 'a' '\xf0' sizeof(short) sizeof(ll)`),
		strings.Fields("fl huge tiny db vast nil notnum ld 0.5 1e10f 0x1.8p1 .25 16777217.0 2.5L"),
	}
}

func (g grammar) pick(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.t, "choice")
}

func (g grammar) form(depth, forms int) int {
	if depth == 0 {
		return 0
	}
	return rapid.IntRange(0, forms).Draw(g.t, "form")
}

// loose leaves parentheses out half of the time, so that precedence decides.
func (g grammar) loose(text string) string { return fmt.Sprintf(g.pick("%s", "(%s)"), text) }

func (g grammar) cInteger(depth int) string {
	operand := func() string { return g.loose(g.cInteger(depth - 1)) }
	switch g.form(depth, 9) {
	case 0:
		return g.pick(g.integers...)
	case 1:
		return g.pick("- ", "~", "!", "+ ") + operand()
	case 2:
		target := g.pick("char", "unsigned char", "short", "unsigned", "int", "long long", "long unsigned int", "__int128", "_Bool")
		return "(" + target + ")(" + g.cNumber(depth-1) + ")"
	case 3:
		return operand() + " ? " + operand() + " : " + operand()
	case 4:
		return "((" + g.cNumber(depth-1) + ") " + g.pick("<", "<=", "==", "!=", ">", ">=", "&&", "||") + " (" + g.cNumber(depth-1) + "))"
	}
	return operand() + " " + g.pick("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "==", "&&", "||") + " " + operand()
}

func (g grammar) cFloat(depth int) string {
	switch g.form(depth, 5) {
	case 0:
		return g.pick(g.floats...)
	case 1:
		return "-(" + g.cFloat(depth-1) + ")"
	case 2:
		return "(" + g.pick("float", "double", "long double") + ")(" + g.cNumber(depth-1) + ")"
	case 3:
		return "(" + g.cNumber(depth-1) + ") ? (" + g.cFloat(depth-1) + ") : (" + g.cNumber(depth-1) + ")"
	}
	return "(" + g.cNumber(depth-1) + ") " + g.pick("+", "-", "*", "/") + " (" + g.cFloat(depth-1) + ")"
}

func (g grammar) cNumber(depth int) string {
	if g.pick("integer", "float", "integer") == "float" {
		return g.cFloat(depth)
	}
	return g.cInteger(depth)
}

var rustTypes = strings.Fields("i8 u8 i16 i32 u32 usize i64 u64 i128 u128 f32 f64")

// rustDeclarations gives each type a least, a small and a greatest variable, such as SMALL_u8.
func rustDeclarations() string {
	var text strings.Builder
	for _, t := range rustTypes {
		fmt.Fprintf(&text, "#[no_mangle] static mut LEAST_%[1]s: %[1]s = %[1]s::MIN;\n", t)
		fmt.Fprintf(&text, "#[no_mangle] static mut SMALL_%[1]s: %[1]s = 3.3 as %[1]s;\n", t)
		fmt.Fprintf(&text, "#[no_mangle] static mut MOST_%[1]s: %[1]s = %[1]s::MAX;\n", t)
	}
	return text.String()
}

// rust draws an expression of a type. A literal without a suffix stands only where its type is plain to see.
func (g grammar) rust(t string, depth int) string {
	operand := func() string { return g.loose(g.rust(t, depth-1)) }
	other := g.pick(rustTypes...)
	operators, prefixes, literal := []string{"+", "-", "*", "/", "%"}, []string{"-"}, "0.1"
	if t[0] != 'f' {
		operators, prefixes, literal = append(operators, "&", "|", "^"), []string{"!"}, g.pick("0", "2", "0x7f")
	}
	switch form := g.form(depth, 7); {
	case form == 0:
		return g.pick("SMALL_", "LEAST_", "SMALL_", "MOST_", "5_") + t
	case form == 1:
		return g.pick(prefixes...) + operand()
	case form == 2:
		return "((" + g.rust(other, depth-1) + ") as " + t + ")"
	case form == 3 && t[0] != 'f':
		return "((" + g.rust(other, depth-1) + g.pick(" < ", " == ", " >= ") + g.rust(other, depth-1) + ") as " + t + ")"
	case form == 4 && t[0] != 'f':
		return "((" + g.rust(t, depth-1) + ")" + g.pick(" << ", " >> ") + g.pick("SMALL_u8", "7", "40") + ")"
	case form == 5 && t[0] != 'f' && g.pick("plain", "inferred") == "inferred":
		return "((" + g.rust(t, depth-1) + ") " + g.pick(operators...) + " (" + g.pick("!1", "!0 >> 1", "1 << 7", "!(1 << SMALL_u32)") + "))"
	case form == 5:
		return "((" + g.rust(t, depth-1) + ") " + g.pick(operators...) + " " + literal + ")"
	}
	return operand() + " " + g.pick(operators...) + " " + operand()
}
