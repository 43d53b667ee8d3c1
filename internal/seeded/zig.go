package seeded

import "fmt"

const zigBuild = "zig build-exe program.zig -target wasm32-freestanding -fllvm -fno-strip -fno-entry -rdynamic -femit-bin=a.wasm -O "

// Zig is compiled through LLVM.
var Zig = &Language{
	Name: "Zig", File: "program.zig", Unoptimised: zigBuild + "Debug", Optimised: zigBuild + "ReleaseFast",
	fixesParameters: true, forbidsHiding: true,

	prelude: `extern fn probe(id: u32) u32; extern fn input() u32; extern fn two() u32;
extern fn sink(n: u32) void; extern fn bump(p: *anyopaque) void; extern fn peek(p: *const anyopaque) void;`,
	record: func(t *dataType) string {
		return fmt.Sprintf("const %s = struct { %s };", t.name, joined(t.members, ", ", zigMember))
	},
	heading: zigHeading,
	declare: func(v *variable, value string) string {
		keyword := "const"
		if v.assigned {
			keyword = "var"
		}
		return fmt.Sprintf("%s %s = %s;", keyword, zigVariable(v), value)
	},
	unused: func(v *variable) string {
		if v.read || v.assigned {
			return ""
		}
		return " _ = " + v.name + ";"
	},
	convert: zigConvert,
	operation: func(left, operator, right string) string {
		if operator == "+" || operator == "-" || operator == "*" {
			operator += "%"
		}
		return infix(left, operator, right)
	},
	leave:    plainReturn,
	constant: "@as(%v, %d)", literal: "%s{ %s }", field: ".%s = %s", array: ".{ %s }",
	discard: "_ = %s;", pointer: "&%s", constPtr: "&%s", loop: "for (0..%[2]s) |%[1]s|",
}

func zigMember(m member) string {
	if m.length > 0 {
		return fmt.Sprintf("%s: [%d]%s", m.name, m.length, m.dataType.name)
	}
	return m.name + ": " + m.dataType.name
}

func zigVariable(v *variable) string { return v.name + ": " + v.dataType.name }

func zigHeading(f *function) string {
	prefix := ""
	switch {
	case f.exported:
		prefix = "export "
	case f.noInline:
		prefix = "noinline "
	}
	return fmt.Sprintf("%sfn %s(%s) %s", prefix, f.name, joined(f.parameters, ", ", zigVariable), f.result.name)
}

// zigConvert changes the width first and then the sign, since Zig has no cast that does both.
func zigConvert(text string, from, to scalar) string {
	resized := scalar{to.bits, from.signed}
	if to.bits < from.bits {
		text = "@truncate(" + text + ")"
	}
	if text = fmt.Sprintf("@as(%v, %s)", resized, text); resized != to {
		text = fmt.Sprintf("@as(%v, @bitCast(%s))", to, text)
	}
	return text
}
