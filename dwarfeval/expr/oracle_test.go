//go:build !js

package expr_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

const oracleExpressions = 600

// compareWithProgram has a program compute each expression: its export computeN sets
// resultN, or traps where the language leaves the result undefined. We must give the same
// type and value, or else an error, both at a pause and in V8.
func compareWithProgram(t *testing.T, module string, expressions []string) {
	p := pauseAt(t, module, "_start")
	trapped, err := p.frame.EvaluateJavaScript(p.context, fmt.Sprintf(
		`Array.from({length: %d}, (_, i) => { try { instance.exports["compute" + i](); return false } catch { return true } })`, len(expressions)))
	if err != nil {
		t.Fatal(err)
	}
	defined, decided := 0, 0
	for i, text := range expressions {
		got, err := expr.Eval(p.scope, text)
		if traps := trapped.([]any)[i] == true; traps != (err != nil) {
			t.Errorf("%s: the program traps: %t; our error: %v", text, traps, err)
		}
		result := fmt.Sprintf("result%d", i)
		if p.checkAgreement(t, "("+text+") != "+result) {
			decided++
		}
		if err == nil {
			defined++
			if got, want := describeNumber(got), describeNumber(p.scope.Lookup(result)); got != want {
				t.Errorf("%s\n got %s\nwant %s", text, got, want)
			}
		}
	}
	t.Logf("%d of %d are defined; V8 confirmed %d without a pause", defined, len(expressions), decided)
	if defined < len(expressions)/2 || decided < defined*2/3 {
		t.Error("too few expressions were compared")
	}
}

func describeNumber(v *dwarfeval.Value) string {
	bits, signed, float := dwarfeval.NumberFormat(v.Type)
	text, err := v.Text()
	return fmt.Sprintf("%s (%d bits, signed %t, float %t, error %v)", strings.Replace(text, "-nan", "nan", 1), bits, signed, float, err)
}

func TestArithmeticIsClangs(t *testing.T) {
	generator := rapid.Custom(func(t *rapid.T) string { return "+(" + cGrammar(t).cNumber(3) + ")" })
	var expressions []string
	source := []string{"#include <stdbool.h>\n" + cDeclarations + "__attribute__((export_name(\"_start\"))) void _start(void) {}\n"}
	for i := range oracleExpressions {
		expressions = append(expressions, generator.Example(i))
		source = append(source, fmt.Sprintf("__typeof__(%[2]s) result%[1]d;\n"+
			"__attribute__((export_name(\"compute%[1]d\"))) void compute%[1]d(void) { result%[1]d = %[2]s; }\n", i, expressions[i]))
	}
	const checks = "integer-divide-by-zero,shift-exponent,float-cast-overflow"
	for _, language := range []string{"c", "c++"} {
		t.Run(language, func(t *testing.T) {
			dir := fixture.BuildFiles(t, map[string]string{"a.c": strings.Join(source, "")}, "$CC -g -Wno-everything -fwrapv -ffp-contract=off -fsanitize="+checks+
				" -fsanitize-trap=all -nostartfiles -Wl,--no-entry,--no-gc-sections -x "+language+" a.c -o a.wasm")
			compareWithProgram(t, dir+"/a.wasm", expressions)
		})
	}
}

func TestArithmeticIsRustcs(t *testing.T) {
	var expressions []string
	source := []string{"#![no_std]\n#![allow(warnings, arithmetic_overflow, unconditional_panic)]\n" + rustDeclarations() +
		"#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { core::arch::wasm32::unreachable() }\n" +
		"#[no_mangle] extern \"C\" fn _start() {}\n"}
	for i := range oracleExpressions {
		typeName := rustTypes[i%len(rustTypes)]
		expressions = append(expressions, rapid.Custom(func(t *rapid.T) string { return grammar{t: t}.rust(typeName, 3) }).Example(i))
		source = append(source, fmt.Sprintf("#[no_mangle] static mut result%[1]d: %[2]s = 0 as %[2]s;\n"+
			"#[no_mangle] unsafe extern \"C\" fn compute%[1]d() { result%[1]d = %[3]s; }\n", i, typeName, expressions[i]))
	}
	dir := fixture.BuildFiles(t, map[string]string{"a.rs": strings.Join(source, "")}, "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -g a.rs -o a.wasm")
	compareWithProgram(t, dir+"/a.wasm", expressions)
}
