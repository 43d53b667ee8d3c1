package seeded

import "fmt"

const (
	rustc = "rustc -g --edition 2021 --crate-type cdylib --target wasm32-unknown-unknown program.rs -o a.wasm"

	// Between the turns of a future, other work overwrites the stack that it used.
	rustPrelude = `#![no_std]
#![allow(warnings)]
use core::{future::Future, pin::{pin, Pin}, task::{Context, Poll, Waker}};
#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
#[link(wasm_import_module = "env")]
unsafe extern "C" {
  safe fn probe(id: u32) -> u32; safe fn input() -> u32; safe fn two() -> u32;
  safe fn sink(n: u32); safe fn bump(p: *mut u8); safe fn peek(p: *const u8);
}
struct Yield(bool);
impl Future for Yield {
  type Output = ();
  fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> { if self.0 { Poll::Ready(()) } else { self.0 = true; Poll::Pending } }
}
#[inline(never)] fn other_work() { let junk = [0x77u8; 2048]; peek(junk.as_ptr()); }
fn run<T>(future: impl Future<Output = T>) -> T {
  let mut future = pin!(future);
  loop {
    if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) { return result; }
    other_work();
  }
}`
)

// Rust has closures and async functions.
var Rust = &Language{
	Name: "Rust", File: "program.rs", Unoptimised: rustc, Optimised: rustc + " -O",
	hasAsync: true,

	prelude: rustPrelude,
	record: func(t *dataType) string {
		return fmt.Sprintf("#[derive(Clone, Copy)] struct %s { %s }", t.name, joined(t.members, ", ", rustMember))
	},
	heading:   rustHeading,
	declare:   func(v *variable, value string) string { return "let " + rustVariable(v) + " = " + value + ";" },
	convert:   func(text string, _, to scalar) string { return fmt.Sprintf("(%s as %v)", text, to) },
	operation: rustOperation,
	leave:     plainReturn,
	constant:  "%[2]d%[1]v", literal: "%s { %s }", field: "%s: %s", array: "[%s]",
	discard: "%s;", pointer: "&mut %s as *mut _ as _", constPtr: "&%s as *const _ as _", loop: "for %s in 0u32..%s",
	closure: "(|| {", closureEnd: "})();", suspend: "Yield(false).await;", await: "%s.await",
}

func rustMember(m member) string {
	if m.length > 0 {
		return fmt.Sprintf("%s: [%s; %d]", m.name, m.dataType.name, m.length)
	}
	return m.name + ": " + m.dataType.name
}

func rustVariable(v *variable) string {
	if v.assigned {
		return "mut " + v.name + ": " + v.dataType.name
	}
	return v.name + ": " + v.dataType.name
}

func rustHeading(f *function) string {
	prefix := ""
	switch {
	case f.exported:
		prefix = `#[no_mangle] pub extern "C" `
	case f.async:
		prefix = "async "
	case f.noInline:
		prefix = "#[inline(never)] "
	}
	return fmt.Sprintf("%sfn %s(%s) -> %s", prefix, f.name, joined(f.parameters, ", ", rustVariable), f.result.name)
}

func rustOperation(left, operator, right string) string {
	if method, wraps := map[string]string{"+": "add", "-": "sub", "*": "mul"}[operator]; wraps {
		return fmt.Sprintf("%s.wrapping_%s(%s)", left, method, right)
	}
	return infix(left, operator, right)
}
