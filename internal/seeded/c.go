package seeded

import "fmt"

const (
	cPrelude = `#include <stdint.h>
typedef uint8_t u8; typedef uint16_t u16; typedef uint32_t u32; typedef uint64_t u64;
typedef int8_t i8; typedef int16_t i16; typedef int32_t i32; typedef int64_t i64;
`
	cImports = "u32 probe(u32), input(void), two(void); void sink(u32), bump(void *), peek(const void *);"
	cLink    = " -w -g -nostdlib --no-wasm-opt -Wl,--no-entry,--allow-undefined -o a.wasm"

	// Between the turns of a coroutine, other work overwrites the stack that it used.
	coroutines = `#include <coroutine>
alignas(16) static char arena[1 << 16];
static unsigned long arena_used;
template <class T> struct Task {
  struct promise_type {
    T result;
    static void *operator new(unsigned long size) { return arena + (arena_used += (size + 15) & -16) - ((size + 15) & -16); }
    static void operator delete(void *frame) { arena_used = (char *)frame - arena; }
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(T value) { result = value; }
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};
__attribute__((noinline)) static void other_work() { u8 junk[2048]; __builtin_memset(junk, 0x77, sizeof junk); peek(junk); }
template <class T> T run(Task<T> task) {
  while (!task.handle.done()) other_work(), task.handle.resume();
  T result = task.handle.promise().result;
  task.handle.destroy();
  return result;
}`
)

// C is compiled by clang.
var C = &Language{
	Name: "C", File: "program.c",
	Unoptimised: "$CC -O0 program.c" + cLink, Optimised: "$CC -O2 program.c" + cLink,

	prelude: cPrelude + cImports,
	record: func(t *dataType) string {
		return fmt.Sprintf("typedef struct %s { %s } %[1]s;", t.name, joined(t.members, " ", cMember))
	},
	heading:   cHeading,
	declare:   func(v *variable, value string) string { return cVariable(v) + " = " + value + ";" },
	convert:   func(text string, _, to scalar) string { return fmt.Sprintf("(%v)%s", to, text) },
	operation: infix,
	leave:     plainReturn,
	constant:  "(%v)%d", literal: "(%s){%s}", field: ".%s = %s", array: "{%s}",
	discard: "%s;", pointer: "&%s", constPtr: "&%s", loop: "for (u32 %[1]s = 0; %[1]s < %[2]s; %[1]s++)",
}

// CPlusPlus is C with lambdas and coroutines.
var CPlusPlus = func() *Language {
	l := *C
	l.Name, l.File, l.hasAsync = "C++", "program.cpp", true
	l.Unoptimised, l.Optimised = "$CXX -std=c++20 -O0 program.cpp"+cLink, "$CXX -std=c++20 -O2 program.cpp"+cLink
	l.prelude = cPrelude + `extern "C" { ` + cImports + " }\n" + coroutines
	l.literal, l.closure, l.closureEnd = "%s{%s}", "[&] {", "}();"
	l.suspend, l.await = "co_await std::suspend_always{};", "run(%s)"
	l.leave = func(f *function) string {
		if f.async {
			return "co_return"
		}
		return "return"
	}
	return &l
}()

func cMember(m member) string {
	if m.length > 0 {
		return fmt.Sprintf("%s %s[%d];", m.dataType.name, m.name, m.length)
	}
	return m.dataType.name + " " + m.name + ";"
}

func cVariable(v *variable) string {
	if v.fixed {
		return "const " + v.dataType.name + " " + v.name
	}
	return v.dataType.name + " " + v.name
}

func cHeading(f *function) string {
	prefix, result := "static", f.result.name
	switch {
	case f.exported:
		prefix = fmt.Sprintf("__attribute__((export_name(%q)))", f.name)
	case f.noInline:
		prefix = "__attribute__((noinline))"
	}
	if f.async {
		result = "Task<" + result + ">"
	}
	return fmt.Sprintf("%s %s %s(%s)", prefix, result, f.name, joined(f.parameters, ", ", cVariable))
}
