//go:build !js

package panel

import (
	"fmt"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

const strayWrites = `#include <stdlib.h>
#include <string.h>
typedef struct { char tag; int health; unsigned low : 3, high : 5; short marks[3]; } Player;
int total;
int *volatile lost;
static void hurt(Player *p, int by) {
  total += by; // TOTAL
  p->health -= by; // HEALTH
}
static void play(void) {
  Player hero = {'h', 100};
  for (int by = 1; by <= 3; by++) hurt(&hero, by);
  memset(&hero.tag, 'h', 2); // DIRTY
  hero.low = 1;
  hero.high = 2; // HIGH
  hero.marks[0] = 5;
  hero.marks[2] = 7; // MARK
}
static int *make(int count) { return calloc(count, sizeof(int)); } // MAKE
int main(void) {
  play();
  int *box = make(4), *kept = make(100);
  free(box); // FREE
  int stale = box[1]; // STALE
  for (int i = 0; i < 3; i++) lost = make(6); // LEAK
  free(kept);
  lost = 0; // LAST
  return 0;
}
`

func strayAt(t *testing.T, marker string) string {
	return fmt.Sprint("stray.c:", fixture.Line(t, strayWrites, "// "+marker))
}

// follow runs a program as a face does, with the model handling every event.
func (r *rig) follow(target string, breakpoints ...string) {
	r.t.Helper()
	run := pausetest.Start(r.t, target, breakpoints...)
	if err := r.model.Attach(run.Context, run.Session); err != nil {
		r.t.Fatal(err)
	}
	r.session.Store(run.Session)
	go func() {
		for event, err := run.Session.Next(run.Context); err == nil; event, err = run.Session.Next(run.Context) {
			r.model.Handle(run.Context, event)
		}
	}()
}

func (r *rig) continueTo(place string) {
	r.t.Helper()
	if err := r.model.Continue(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
	r.WaitText(in(FrameSection, "button"), place)
}

func (r *rig) waitWatchpoints(texts ...string) {
	r.t.Helper()
	r.WaitText(in(BreakpointsSection, "li"), texts...)
}

func TestWatchpointsFromValuesAndBytes(t *testing.T) {
	r := newRig(t, FrameSection, FindingsSection, VariablesSection, BytesSection, BreakpointsSection, StackSection, ConsoleSection)
	r.Resize(340, 1300, 1.5)
	dir := fixture.BuildFiles(t, map[string]string{"stray.c": strayWrites}, "$CC -g stray.c -o stray.wasm")
	r.follow(dir+"/stray.wasm", strayAt(t, "TOTAL")+" hits 1")

	t.Log("a watchpoint on a caller's variable needs one restart, and is then in place")
	r.Click(in(StackSection, `[role="option"]`), "play")
	r.Click(item+" .ws-name", "hero")
	r.Click(item+" .ws-name", "health")
	r.Press("w")
	r.waitWatchpoints("watch hero.health in play Not watching")
	r.WaitText(".ws-offer", "began without watchpoints")
	r.look("restart")
	r.Click(".ws-offer button", "Restart with watchpoints")
	r.waitWatchpoints("watch hero.health in play on 4 B at 0x")
	r.WaitGone(".ws-offer", "")
	r.waitSaved(`{"version":1,"breakpoints":[{"location":"stray.c:7","hits":"1"},{"location":"watch hero.health","in":"play"}],"checks":{"watch":true}}`)
	r.WaitText(in(FrameSection, "button"), strayAt(t, "TOTAL"))
	r.continueTo(strayAt(t, "HEALTH"))
	r.waitExactly(in(FindingsSection, "> *"), "hero.health changed from 100 to 99")

	t.Log("it takes a condition, and another a hit count and a message")
	r.Hover(in(BreakpointsSection, "li"), "hero.health")
	r.Click(`[aria-label="Edit watch hero.health"]`, "")
	r.enter(`[name="condition"]`, "hero.health < 95")
	r.waitWatchpoints("if hero.health < 95")
	r.enter(in(BreakpointsSection, `[name="text"]`), "watch total hits 2 log total is {total}")
	r.waitWatchpoints("watch total hits 2 log")
	r.enter(in(BreakpointsSection, `[name="text"]`), "watch by + 1")
	r.WaitText(in(BreakpointsSection, `[role="alert"]`), "cannot watch by + 1")
	r.continueTo(strayAt(t, "HEALTH"))
	r.WaitText(".ws-write", "from 97 to 94")
	r.waitWatchpoints("watch total 2 hits")

	t.Log("a cell of the byte map offers its member, its element, its padding and itself")
	r.Click(item+" .ws-name", "p")
	r.WaitText(item, "health: 94 watchpoint")
	r.Click(item+`[aria-level="2"] .ws-name`, "health")
	r.Press("w")
	r.WaitGone(in(BreakpointsSection, "li"), "hero.health")
	for cell, expression := range map[string]string{
		".ws-padding.ws-span3 .ws-cells span":     "padding(*p)",
		`.ws-run[title^="high"] .ws-cells span`:   "p->high",
		`.ws-run[title^="marks"] span:last-child`: "p->marks[2]",
	} {
		r.Click(cell, "")
		r.WaitText(".ws-cell-offer button", expression, "..+1")
		r.look("cell")
		r.Click(".ws-cell-offer button", expression)
		r.waitWatchpoints("watch " + expression + " in hurt on")
	}
	for _, write := range [][2]string{{"DIRTY", "padding(*p) (byte 1) changed from 00 to 68"}, {"HIGH", "p->high changed from 0 to 2"}, {"MARK", "p->marks[2] changed from 0 to 7"}} {
		r.continueTo(strayAt(t, write[0]))
		r.WaitText(".ws-write", write[1])
	}
	r.look("write")
	if err := r.model.Continue(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.waitWatchpoints("p->high 1 hit in hurt it ended when play returned")
	r.WaitText(".ws-entry", "p->high has ended with the frame of play")
}

func TestMemoryChecksShowAFaultGrowthAndLeaks(t *testing.T) {
	r := newRig(t, FrameSection, FindingsSection, HeapSection)
	r.Resize(340, 800, 1.5)
	dir := fixture.BuildFiles(t, map[string]string{"stray.c": strayWrites}, "$CC -g stray.c -o stray.wasm")
	r.follow(dir+"/stray.wasm", strayAt(t, "LAST"))
	r.WaitText(in(FrameSection, "button"), strayAt(t, "LAST"))
	r.Click(in(HeapSection, "label"), "Check memory")
	r.Click(in(HeapSection, "button"), "Restart with memory checks")

	r.WaitText(in(FindingsSection, `[role="alert"]`), "use after free")
	r.WaitText(`[aria-label="Freed by"]`, strayAt(t, "FREE"))
	r.Click(`[aria-label="Allocated by"] button`, strayAt(t, "MAKE"))
	r.waitCall("reveal " + strayAt(t, "MAKE"))
	r.Click(in(HeapSection, "button"), "Take a snapshot")
	r.WaitText(in(HeapSection, ".ws-status"), "Snapshot 1, at "+strayAt(t, "STALE"))
	r.WaitText(in(HeapSection, "li"), "400 bytes in 1 block make ← main")
	r.look("fault")

	r.continueTo(strayAt(t, "LAST"))
	r.Click(in(HeapSection, "button"), "Take a snapshot")
	r.waitExactly(in(HeapSection, ".ws-amount"), "+72 bytes, +3 blocks", "-400 bytes, -1 block")
	r.Click(in(HeapSection, "li button"), "+72 bytes")
	r.WaitText(in(HeapSection, ".ws-recorded"), strayAt(t, "LEAK"))
	r.look("growth")
	r.Click(in(HeapSection, ".ws-choice"), "live")
	r.WaitGone(in(HeapSection, "li"), "400 bytes")

	if err := r.model.Continue(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.WaitText(in(FindingsSection, `[role="alert"]`), "leaked 72 bytes in 3 blocks")
	r.WaitText(`[aria-label="Leaks"] li`, "make ← main:25 (calloc)")
	r.look("leaks")

	t.Log("a new run has no leaks or snapshots of the old one, and the switch turns the checks off")
	r.Click(in(HeapSection, "label"), "Check memory")
	r.waitSaved(`{"version":1,"breakpoints":[{"location":"` + strayAt(t, "LAST") + `"}]}`)
	if err := r.session.Load().Restart(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.WaitText(in(FrameSection, "button"), strayAt(t, "LAST"))
	r.WaitGone("li, [role=alert]", "")
	if checks := r.model.Checks(); checks.Running != (debugger.Checks{}) {
		t.Errorf("the checks are %+v", checks)
	}
}
