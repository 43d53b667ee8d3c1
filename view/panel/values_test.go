//go:build !js

package panel

import (
	"fmt"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/examples"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

const (
	potions = "../../examples/" + examples.Module
	item    = `[role="treeitem"]`
)

func TestAStopShowsItsStructAndPadding(t *testing.T) {
	r := newRig(t, FrameSection, VariablesSection, BytesSection, WatchesSection, StackSection, ThreadsSection)
	r.WaitText(in(VariablesSection, "p"), "Not paused")
	r.look("idle")
	run := r.start("../../examples/"+examples.Page, examples.Breakpoint)

	r.WaitText(in(FrameSection, "div"), "sell", "potions.c:34", "till += cost;")
	r.WaitText(item, `name: "Featherfoot"`, "glow: 5", "bottles: 2", "cost: 85")
	r.waitExactly(in(VariablesSection, ".ws-badge"), "by value", "19 B + 4 bits padding", "7 B padding")
	r.waitExactly(in(BytesSection, ".ws-run:not(.ws-padding) .ws-label"),
		"grade", "name", "unit", "dose.amount", "bits", "effect", "fizzy", "glow", "price")
	r.Wait(`[...document.querySelectorAll('.ws-run.ws-padding')].map(run => run.dataset.bits.split(' ')).map(([a, b]) => b - a).join() == '24,56,24,4,48'`)
	r.look("paused")

	t.Log("hovering links members and bytes")
	r.Hover(item+`[aria-level="2"]`, "glow")
	r.waitExactly(".ws-run.ws-linked .ws-label", "glow")
	r.Hover(".ws-run", "dose.amount")
	r.waitExactly(".ws-row.ws-linked .ws-name", "dose")
	r.look("hover")

	t.Log("the keyboard walks the tree and edits")
	r.Click(item+`[aria-level="2"]`, "grade")
	r.Press("ArrowDown", "ArrowDown", "ArrowRight")
	r.WaitText(item+`[aria-level="3"]`, "amount: 2.5")
	r.Press("ArrowRight", "ArrowDown", "F2")
	r.enter(item+" input", "nonsense")
	r.WaitText(in(VariablesSection, `[role="alert"]`), "nonsense")
	r.look("edit")
	r.enter(item+" input", "bottles * 2.25")
	r.waitFocus("amount: 4.5")
	r.waitCall("edited")
	r.WaitText(".ws-run.ws-selected", "12 40")
	r.Press("ArrowLeft")
	r.waitFocus("dose: {unit: 100 'd', amount: 4.5}")
	r.Press("ArrowLeft")
	r.WaitGone(item+`[aria-level="3"]`, "")

	t.Log("watches are saved, and never assign")
	r.enter(in(WatchesSection, "input"), " till + cost ")
	r.WaitText(in(WatchesSection, item), "till + cost: 185")
	r.enter(in(WatchesSection, "input"), "till = 0")
	r.WaitText(in(WatchesSection, ".ws-unavailable"), "assign")
	r.waitSaved(`{"version":1,"watches":["till + cost","till = 0"],"breakpoints":[{"location":"potions.c:34"}]}`)

	t.Log("the next stop marks what changed")
	r.model.Deselect()
	r.WaitText(in(VariablesSection, "p"), "Not paused")
	r.show(run.Step(debugger.StepOver))
	r.waitExactly(".ws-changed", "270")
	r.show(run.Next())
	r.WaitText(".ws-changed", `"Lionheart"`, "75")
	r.look("changed")
	r.Click(in(WatchesSection, item), "till = 0")
	r.Press("Delete")
	r.waitSaved(`{"version":1,"watches":["till + cost"],"breakpoints":[{"location":"potions.c:34"}]}`)

	t.Log("the stack selects a frame")
	r.WaitText(in(ThreadsSection, `[aria-selected="true"]`), "main", "paused in sell")
	r.Click(in(StackSection, `[role="option"]`), "potions.c:41")
	r.waitExactly(in(VariablesSection, ".ws-row-text"), "i: 1", "bottles: 3", "cost: <not initialised yet>", "Globals")
	r.Click(in(FrameSection, "button"), "potions.c:41")
	r.waitCall("reveal potions.c:41")
	r.Click(item, "Globals")
	r.WaitText(item, "till: 185")
	r.Click(in(StackSection, `[role="option"]`), "JS")
	r.WaitText(in(VariablesSection, "p"), "This frame is JavaScript")
}

func startShop(r *rig) {
	r.t.Helper()
	source := string(fixture.Read(r.t, "testdata/shop.cpp"))
	dir := fixture.BuildFiles(r.t, map[string]string{"shop.cpp": source}, "$CXX -g -O0 -fstandalone-debug shop.cpp -o shop.wasm")
	r.start(dir+"/shop.wasm", fmt.Sprint("shop.cpp:", fixture.Line(r.t, source, "// stop")))
}

func TestContainersPointersAndLargeObjects(t *testing.T) {
	r := newRig(t, VariablesSection, BytesSection)
	startShop(r)

	r.WaitText(in(BytesSection, ".ws-warning"), "padding at offset 1, 10 is not zero")
	r.WaitText(".ws-run.ws-dirty", "ab ab ab")
	r.WaitText(item, "ratio: 0.5, raw: [0, 0]} 3 B padding")
	r.Click(item, "rooms")
	r.WaitText(item, `[2]: "cellar"`)
	r.Press("r")
	r.WaitText(item, "__tree_")
	r.Press("r")
	r.WaitGone(item, "__tree_")

	t.Log("a pointer shows its target, and a cycle opens only as far as asked")
	r.Click(item, "first")
	r.WaitText(in(BytesSection, "div"), "*first", "ratio | raw")
	r.Click(item+`[aria-level="2"]`, "next")
	r.waitExactly(item+`[aria-level="3"] .ws-name`, "used", "next", "ratio", "raw")
	r.look("pointer")

	t.Log("a large object is mapped a page at a time")
	r.Click(item, "ledger")
	r.WaitText(in(BytesSection, "div"), "Bytes 0 to 255", "503 B padding")
	r.Click(`[aria-label="Next bytes"]`, "")
	r.WaitText(".ws-run", "44 33 22 11 entries[30].length")
	r.look("large")

	t.Log("any of a million elements is a few clicks away")
	r.Click(item, "many")
	for _, group := range []string{"[100000 … 199999]", "[120000 … 129999]", "[123000 … 123999]", "[123400 … 123499]"} {
		r.Click(item, group)
	}
	r.WaitText(item, "[123456]: 77")
	if rows := len(r.Texts(item)); rows > 300 {
		t.Errorf("%d rows were read to reach one element", rows)
	}
}

func TestMemoryConsoleAndHover(t *testing.T) {
	r := newRig(t, MemorySection, ConsoleSection, HoverSection, VariablesSection)
	r.Resize(820, 800, 1.5)
	startShop(r)

	r.WaitText(".ws-dump-members", "kind, 3 B padding, length")
	r.waitExactly(".ws-dump .ws-padding", "ab", "ab", "ab", "ab", "ab")
	r.Hover(item, "ledger")
	r.Click(item+`:hover [aria-label^="Show in memory"]`, "")
	r.waitCall("open memory")
	r.WaitText(".ws-dump-members", "entries[1].kind")
	r.Fill(`[name="type"]`, "Node")
	r.enter(`[name="address"]`, "&dirty")
	r.WaitText(".ws-dump-members", "used, 3 B padding, next")

	r.model.Print("stdout", "one ")
	r.model.Print("stdout", "line\n")
	r.model.Print("stderr", "trouble\n")
	r.model.Evaluate("dirty.length = visits * 2")
	r.model.Evaluate("dirty")
	r.model.Evaluate("1 +")
	r.waitExactly(".ws-entry-stdout", "one line")
	r.WaitText(in(VariablesSection, item), "length: 14")
	r.Click(in(ConsoleSection, item), "kind: ")
	r.WaitText(in(ConsoleSection, `[aria-level="2"]`), "flags: 3")
	if r.model.ShowHover("visits = 1") || r.model.ShowHover("return") || !r.model.ShowHover("ring") {
		t.Error("only a plain expression should have a value on hover")
	}
	r.WaitText(in(HoverSection, item), "ratio: 0.5")
	r.look("memory")

	r.Fill(`[name="type"]`, "")
	r.enter(`[name="address"]`, "0xfffffff0")
	r.WaitText(".ws-dump td", "??")
	r.enter(`[name="address"]`, "nothing")
	r.WaitText(in(MemorySection, `[role="alert"]`), "nothing")

	r.model.Deselect()
	r.WaitGone(in(HoverSection, item), "")
	r.WaitText(in(ConsoleSection, `[aria-level="2"]`), "flags: 3")
}

func TestRustReferenceShowsItsTargetsActiveVariant(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.rs": `
#[repr(C)] pub struct Account { open: bool, limit: Option<u32> }
fn check(account: &Account) -> u32 {
    account.open as u32 + account.limit.unwrap_or(0)
}
#[no_mangle] pub fn _start() { for limit in [Some(7), None] { check(&Account { open: true, limit }); } }
`}, "rustc -g --target wasm32-unknown-unknown --crate-type cdylib a.rs -o a.wasm")
	r := newRig(t, VariablesSection, BytesSection)
	run := r.start(dir+"/a.wasm", "a.rs:4")
	r.WaitText(item, "limit: Some(7)} 3 B padding")
	r.WaitText(in(BytesSection, "div"), "*account", "07 00 00 00")
	r.look("rust")
	r.show(run.Next())
	r.WaitText(item, "7 B padding")
	r.waitExactly(".ws-changed", "{open: true, limit: None}")
}

func TestOptimisedValuesAreMarked(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"fast.c": `
#include <stdio.h>
struct Big { char tag; double weight; int count; };
__attribute__((noinline)) double weigh(struct Big big, int unused) {
  puts("weighing"); // stop
  return big.tag + big.weight * big.count;
}
int main(int argc, char **argv) { return weigh((struct Big){'b', 1.5, argc + 1}, 9) < 0; }
`}, "$CC -g -O2 fast.c -o fast.wasm")
	r := newRig(t, FrameSection, VariablesSection, BytesSection)
	r.start(dir+"/fast.wasm", "fast.c:5")
	r.WaitText(item, "weight: 1.5", "recovered", "11 B padding")
	r.WaitText(".ws-unavailable", "optimised out")
	r.look("optimised")
}
