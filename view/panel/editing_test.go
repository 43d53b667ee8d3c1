//go:build !js

package panel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

const deepSource = `#include <stdint.h>
#include <string.h>
typedef struct Node { int id; struct Node *next; } Node;
static char essay[9000];
static int descend_through_the_levels(int depth) {
  if (depth > 0) return descend_through_the_levels(depth - 1) + 1;
  uint8_t level = 7;
  int8_t offset = -2;
  char name[8] = "abc";
  const char *spaced = "a   b", *text = essay;
  unsigned flags[2] = {255, 65};
  Node tail = {2, 0}, head = {1, &tail}, *list = &head;

  return level + offset + name[0] + list->id + flags[0] + *spaced + *text; // stop
}
int main(void) {
  memset(essay, 'e', sizeof essay - 5);
  strcat(essay, "END");
  return descend_through_the_levels(60) < 0;
}
`

func startDeep(r *rig) {
	r.t.Helper()
	dir := fixture.BuildFiles(r.t, map[string]string{"deep.c": deepSource}, "$CC -g deep.c -o deep.wasm")
	r.start(dir+"/deep.wasm", fmt.Sprint("deep.c:", fixture.Line(r.t, deepSource, "// stop")))
}

func (r *rig) edit(row, text string) {
	r.t.Helper()
	r.Mouse(r.Centre(item+" .ws-name", row), "left", 2)
	r.enter(item+" input", text)
}

// wantCopied presses a copy button, and pastes the result into the field for a new watch.
func (r *rig) wantCopied(what, want string) {
	r.t.Helper()
	field := in(WatchesSection, "input")
	r.Click(`[aria-label="Copy the `+what+`"]`, "")
	r.Fill(field, "")
	r.Call("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "commands": []string{"paste"}}, nil)
	r.Wait(fmt.Sprintf("new RegExp(%s).test(document.querySelector('%s').value)", browsertest.Quote("^"+want+"$"), field))
}

func TestValuesCanBeReadInFullReformattedCopiedAndEdited(t *testing.T) {
	r := newRig(t, VariablesSection, WatchesSection, MemorySection, ConsoleSection)
	r.Resize(420, 1300, 1.5)
	startDeep(r)

	t.Log("spaces are drawn as they are")
	r.enter(in(WatchesSection, "input"), "spaced")
	r.model.Evaluate("spaced")
	r.Wait(`[...document.querySelectorAll('.ws-string')].filter((e) => e.innerText.includes('"a   b"')).length === 3`)

	t.Log("a pointer previews its target, and a long string opens in full")
	r.WaitText(item, "→ {id: 1, next: 0x")
	r.WaitGone(item, "END")
	r.Mouse(r.Centre(item+" .ws-name", "text"), "right", 1)
	r.WaitText(".ws-whole", strings.Repeat("e", 8995)+`END"`)
	r.look("whole")
	r.Click(item+" .ws-name", "text")
	r.Press("d")
	r.WaitGone(".ws-whole", "")

	t.Log("one value has a format, and then all")
	r.Mouse(r.Centre(item+" .ws-name", "flags"), "right", 1)
	r.Click(".ws-details button", "hex")
	r.WaitText(item, "flags: [0xff, 0x41]", "level: 7")
	r.Click(".ws-details button", "char")
	r.WaitText(item, "65 'A'")
	r.Mouse(r.Centre(item+" .ws-name", "flags"), "right", 1)
	r.Click(".ws-formats button", "bin")
	r.WaitText(item, "flags: [0b11111111, 0b1000001]", "level: 0b111", "offset: 0b11111110")
	r.Click(".ws-formats button", "auto")

	t.Log("a member's value, address and expression can be copied")
	r.Click(item+" .ws-name", "list")
	r.Click(item+`[aria-level="2"] .ws-name`, "next")
	r.Mouse(r.Centre(item+`[aria-level="3"] .ws-name`, "id"), "right", 1)
	r.wantCopied("value", "2")
	r.wantCopied("address", "0x[0-9a-f]+")
	r.wantCopied("expression", "list->next->id")
	r.look("details")

	t.Log("an edit is refused if it would not keep what was typed")
	for _, refused := range []struct{ row, text, reason string }{
		{"level", "300", "0 to 255"}, {"level", "-1", "0 to 255"}, {"level", "2.5", "whole number"},
		{"offset", "200", "-128 to 127"}, {"name", `"too long a name"`, "name has 8"},
	} {
		r.edit(refused.row, refused.text)
		r.WaitText(in(VariablesSection, `[role="alert"]`), refused.reason)
		r.Press("Escape")
		r.WaitGone(item+" input", "")
	}
	r.WaitText(item, "level: 7", "offset: -2", `name: "abc"`)
	for _, edit := range [][3]string{{"level", "255", "level: 255"}, {"offset", "0x80", "offset: -128"}, {"name", `"seven!!"`, `name: "seven!!"`}} {
		r.edit(edit[0], edit[1])
		r.WaitText(item, edit[2])
	}

	t.Log("memory takes any type, and only addresses that there are")
	r.Fill(`[name="type"]`, "Node *")
	r.enter(`[name="address"]`, "&list")
	r.WaitText(in(MemorySection, "form"), "Node * at 0x")
	for _, address := range []string{"0x100000000", "-1"} {
		r.enter(`[name="address"]`, address)
		r.WaitText(in(MemorySection, `[role="alert"]`), strings.TrimPrefix(address, "-")+" is not an address")
	}
}

func TestADeepStackKeepsItsSelectedFrameAndTheThreadsInView(t *testing.T) {
	r := newRig(t, StackSection, ThreadsSection)
	r.Resize(240, 500, 2)
	startDeep(r)
	const isSeen = `(e) => { const b = e.getBoundingClientRect(); return e.contains(document.elementFromPoint(b.x + 20, b.y + b.height / 2)); }`
	for _, frame := range []int{45, 3} {
		r.model.SelectFrame(t.Context(), frame)
		r.WaitText(fmt.Sprintf(`[data-id="%d"][aria-selected="true"]`, frame), "descend")
		r.Wait(`[...document.querySelectorAll('[aria-selected="true"]')].filter(` + isSeen + `).length === 2`)
	}
	r.Wait(`[...document.querySelectorAll('.ws-function')].every((e) => e.scrollWidth <= e.clientWidth)`)
	r.look("deep")
	r.Click(in(StackSection, `[aria-selected="true"]`), "")
	r.waitCall("reveal deep.c:6")
}

func TestTheConsoleStaysWhereItIsScrolledTo(t *testing.T) {
	r := newRig(t, ConsoleSection)
	r.Eval(`globalThis.pane = document.querySelector('[data-section]'); pane.style = 'height: 200px; overflow: auto'; 0`, nil)
	printed := 0
	printUpTo := func(last int) {
		for ; printed < last; printed++ {
			r.model.Print("stdout", fmt.Sprintf("line %d.\n", printed+1))
		}
		r.WaitText(".ws-entry", fmt.Sprintf("line %d.", last))
	}
	const atEnd, topLine = `pane.scrollHeight - pane.scrollTop - pane.clientHeight < 2`, `document.elementFromPoint(100, pane.offsetTop + 100).textContent`
	printUpTo(400)
	r.Wait(atEnd)
	r.Call("Input.dispatchMouseEvent", map[string]any{"type": "mouseWheel", "x": 100, "y": 100, "deltaX": 0, "deltaY": -1000}, nil)
	r.Wait(`pane.scrollHeight - pane.scrollTop - pane.clientHeight > 995`)
	var reading string
	r.Eval(topLine, &reading)
	for _, last := range []int{450, inspect.MaxEntries + 30, inspect.MaxEntries + 70} {
		printUpTo(last)
		r.Wait(topLine + " === " + browsertest.Quote(reading))
	}
	r.WaitText(".ws-dropped", "70 earlier messages dropped")
	r.look("console")
	r.model.Evaluate("1")
	r.Wait(atEnd)
	printUpTo(inspect.MaxEntries + 100)
	r.Wait(atEnd)
}
