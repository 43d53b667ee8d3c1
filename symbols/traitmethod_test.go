//go:build !js

package symbols_test

import (
	"context"
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

const implProgram = `
use std::{future::Future, hint::black_box, pin::pin, task::{Context, Waker}};
struct Shop;
trait Seller { async fn sell(&self, n: u32) -> u32; fn price(&self) -> u32; }
impl Seller for Shop {
    async fn sell(&self, n: u32) -> u32 {
        black_box(n) // sell
    }
    fn price(&self) -> u32 {
        black_box(2) // price
    }
}
impl Shop {
    async fn open(&self) -> u32 {
        self.sell(self.price()).await // open
    }
}
#[no_mangle] pub extern "C" fn go() { let _ = pin!(Shop.open()).poll(&mut Context::from_waker(Waker::noop())); }
`

func TestRustMethodsAreNamedByTheirTypeAndTrait(t *testing.T) {
	for _, flags := range []string{"", "-Csymbol-mangling-version=v0"} {
		dir := fixture.BuildFiles(t, map[string]string{"a.rs": implProgram}, "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -g a.rs "+flags)
		m, err := symbols.Open(context.Background(), objfile.FromBytes(fixture.Read(t, dir, "a.wasm")), symbols.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for marker, want := range map[string]string{
			"// sell": "<a::Shop as a::Seller>::sell::{async_fn#0}", "// price": "<a::Shop as a::Seller>::price", "// open": "a::Shop::open::{async_fn#0}",
		} {
			sites, err := m.ResolveLine("a.rs", fixture.Line(t, implProgram, marker), 0)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, site := range sites {
				got = append(got, m.Frames(site.Offset)[0].Function)
			}
			if !slices.Contains(got, want) {
				t.Errorf("%s: got %s, want %s", flags, got, want)
			}
			// What a stack shows can be typed as a breakpoint.
			if _, err := m.ResolveFunction(want); err != nil {
				t.Errorf("%s: %v", flags, err)
			}
		}
	}
}
