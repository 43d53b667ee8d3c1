//go:build !js

package web

import (
	"fmt"
	"testing"

	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

// The first worker waits in a call until the second has passed HIT, which it reaches only once that wait has begun.
const relaySource = `
__attribute__((import_name("get"))) int get(int flag);
__attribute__((import_name("set"))) void set(int flag);
static void await(int flag) { set(0); while (!get(flag)); }
__attribute__((export_name("slow"))) void slow(void) {
  await(1); // SLOW
  set(2); // AFTER
}
__attribute__((export_name("other"))) void other(void) {
  while (!get(0));
  set(1); // HIT
}
`

const relayWorker = `onmessage = async ({ data: flags }) => {
  const env = { get: (i) => (Atomics.wait(flags, 3, 0, 5), Atomics.load(flags, i)), set: (i) => Atomics.store(flags, i, 1) };
  (await WebAssembly.instantiateStreaming(fetch('a.wasm'), { env })).instance.exports[name]();
  console.log(name, 'is done');
};`

const relayPage = `<!doctype html><script>
const flags = new Int32Array(new SharedArrayBuffer(16));
for (const name of ['slow', 'other']) new Worker('a.js', { name }).postMessage(flags);
setInterval(() => {}, 20);
</script>`

func TestASlowStepKeepsItsThreadWhileAnotherStops(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.c": relaySource, "a.js": relayWorker, "a.html": relayPage},
		"$CC -g -nostdlib -Wl,--no-entry,--allow-undefined a.c -o a.wasm")
	server := servePage(t, target(dir+"/a.html"))
	server.save(t, fmt.Sprintf(`{"version":1,"breakpoints":[{"location":"a.c:%d"},{"location":"a.c:%d"}]}`,
		fixture.Line(t, relaySource, "SLOW"), fixture.Line(t, relaySource, "HIT")))
	p := openPage(t, server.URL)
	p.WaitText(status, "in slow", "(slow)")
	p.Eval(`new MutationObserver(() => globalThis.jumped ||= !!document.querySelector('.cm-line.current')?.textContent.includes('HIT'))
		.observe(document.body, { subtree: true, childList: true, attributes: true })`, nil)
	p.Press("F10")
	p.WaitText(threads, "paused in other")
	p.WaitText(status, "Stepping", "(slow)")
	p.WaitText(threads+"[aria-selected=true]", "(slow)", "stepping")
	p.Screenshot("page-slow-step")
	p.Click(status+" button", "Continue all")
	p.WaitText(current, "AFTER")
	p.WaitText(console, "other is done")
	p.Wait("!globalThis.jumped")

	t.Log("when all pause together, Continue on any of them lets all go on")
	p.Click(".options input", "")
	p.Click(threads, "(slow)")
	p.WaitText(threads, "main paused")
	p.Click(threads, "main")
	p.WaitText(status, "on main")
	p.Press("F8")
	p.WaitText(console, "slow is done")
	p.Wait(browsertest.Find(threads, "paus") + ".length === 0")
}

func TestCountsAreLiveAndAPlaceHasOneBreakpoint(t *testing.T) {
	server := servePage(t, target(gameFile(t, "spin.html")))
	server.save(t, `{"version":1,"breakpoints":[{"location":"game.c:40","hits":"99999999"}]}`)
	p := openPage(t, server.URL)
	const count = `Number(document.querySelector('[data-section=breakpoints] .ws-badge')?.textContent.split(' ')[0])`
	for range 3 {
		p.Wait(count + " > (globalThis.seen ?? 0) && (globalThis.seen = " + count + ")")
	}
	p.Click("[data-section=breakpoints] input[type=checkbox]", "")

	p.goTo("game.c:13")
	p.addBreakpoint("bonus if round > 1", "bonus")
	p.addBreakpoint("game.c:14 hits 2", "hits 2")
	p.toggleBreakpoint(13)
	p.addBreakpoint("game.c:19", "game.c:19")
	p.toggleBreakpoint(17) // It is blank, and the next line with code has a breakpoint.
	p.addBreakpoint("game.c:19 log again", "again")
	p.waitBreakpoints(3, "bonus if round > 1 hits 2")
	p.toggleBreakpoint(19)
	p.toggleBreakpoint(14)
	p.waitBreakpoints(1)
	p.WaitGone(".cm-gutterElement.breakpoint:not(.inactive)", "")
}
