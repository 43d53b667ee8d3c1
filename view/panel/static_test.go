//go:build !js

package panel

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/examples"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

func open(t *testing.T, path ...string) *symbols.Module {
	t.Helper()
	module, err := symbols.Open(t.Context(), objfile.FromBytes(fixture.Read(t, path...)), symbols.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func TestTypesAndModulesNeedNoSession(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"full.wasm": string(fixture.Read(t, potions))},
		"llvm-objcopy-22 --strip-debug full.wasm stripped.wasm")
	r := newRig(t, TypesSection, ModulesSection)
	r.debugged = fixture.Read(t, dir, "stripped.wasm")
	r.model.SetModules([]inspect.Module{
		{ID: "a", Name: "stripped.wasm", Symbols: open(t, dir, "stripped.wasm")},
		{ID: "b", Name: "engine.wasm", Loaded: 47e6, Total: 188e6},
		{ID: "c", Name: "page.wasm", Err: errors.New("this is an HTML page")},
	})
	r.WaitText(".ws-module", "no debug info", "47.0 of 188.0 MB", "this is an HTML page")
	r.WaitText(".ws-findings", "-g")
	r.WaitText(in(TypesSection, "p"), "No module with debug info")
	r.look("modules")

	r.ChooseFiles(`input[type="file"]`, filepath.Join(dir, "full.wasm"))
	r.waitExactly(".ws-type-name", "Potion", "Dose")
	r.WaitText(".ws-findings", "DWARF 5")
	r.Fill(`[name="query"]`, "struct poti")
	r.WaitText(".ws-declaration tr", "unsigned int glow : 3;", "6 B padding")
	r.WaitText(".ws-advice", "saves 8 B")
	r.Hover(".ws-declaration tr", "Dose dose")
	r.waitExactly(".ws-run.ws-linked", "unit", "padding", "dose.amount")
	r.look("types")
	r.Fill(`[name="query"]`, "cauldron")
	r.WaitText(`[role="status"]`, "No type's name has “cauldron”")

	sqlite := inspect.Module{ID: "d", Name: "sqlite.wasm", Symbols: open(t, fixture.Corpus(t, "sqlite-O0.wasm"))}
	r.model.SetModules([]inspect.Module{sqlite})
	r.model.SetModules([]inspect.Module{{ID: "e", Name: "later.wasm"}, sqlite})
	r.Fill(`[name="query"]`, "Mem")
	r.WaitText(`[aria-expanded="true"] .ws-type-name`, "sqlite3_value")
	r.Fill(`[name="query"]`, "")
	r.Click("button", "Show more")
	r.Wait(`document.querySelectorAll('.ws-type-name').length == 100`)
}

func TestBreakpointsOutliveSessions(t *testing.T) {
	r := newRig(t, BreakpointsSection)
	add := in(BreakpointsSection, `[name="text"]`)
	if _, err := r.model.AddBreakpoint(t.Context(), debugger.BreakpointSpec{Location: "poisons.c:3"}); err != nil {
		t.Fatal(err)
	}
	r.enter(add, "sell if")
	r.WaitText(`[role="alert"]`, `nothing follows "if"`)
	r.enter(add, "potions.c:35 if potion.price < 10")
	r.WaitText("li", "if potion.price < 10")

	run := r.start(potions, examples.Breakpoint)
	r.WaitText("li", "1 hit", "Not bound: ", "potions.c?")
	r.Click(`[aria-label="Enable potions.c:34"]`, "")
	r.Wait(`document.querySelector('[aria-label="Enable potions.c:34"]:not([checked])')`)
	r.Hover(".ws-row", "potions.c:35")
	r.Click(`[aria-label="Edit potions.c:35"]`, "")
	r.Wait(`document.activeElement.name == 'condition'`)
	r.enter(`[name="hits"]`, "often")
	r.WaitText(`form [role="alert"]`, "not a hit count")
	r.look("breakpoints")
	r.Fill(`[name="hits"]`, "")
	r.enter(`[name="condition"]`, "potion.effect == Courage")
	r.WaitGone(`[name="condition"]`, "")
	r.Hover(".ws-row", "poisons.c")
	r.Click(`[aria-label="Remove poisons.c:3"]`, "")
	r.waitSaved(`{"version":1,"breakpoints":[{"location":"potions.c:35","condition":"potion.effect == Courage"},` +
		`{"location":"potions.c:34","disabled":true}]}`)

	frame := run.Next().Frames[0]
	if v, err := frame.Evaluate("potion.price"); err != nil || frame.Line != 35 {
		t.Errorf("stopped at line %d: %v", frame.Line, err)
	} else if price, _ := v.Int(); price != 25 {
		t.Errorf("the edited condition stopped at the price %d", price)
	}
	r.Click("button", "potions.c:35")
	r.waitCall("reveal potions.c:35")

	_ = r.model.Attach(t.Context(), nil)
	if err := r.model.ToggleBreakpoint(t.Context(), frame.File, 35); err != nil {
		t.Fatal(err)
	}
	r.waitSaved(`{"version":1,"breakpoints":[{"location":"potions.c:34","disabled":true}]}`)

	r.panel.EditBreakpoint("potions.c", 42)
	r.Wait(`document.activeElement.name == 'condition'`)
	if list := r.model.Breakpoints(); len(list) != 1 {
		t.Errorf("a breakpoint exists before its form is saved: %v", list)
	}
	r.enter(`[name="log"]`, "sold {i}")
	r.waitSaved(`{"version":1,"breakpoints":[{"location":"potions.c:34","disabled":true},{"location":"potions.c:42","log":"sold {i}"}]}`)
}

// Every name, path, string and source line of this module is markup.
func TestModuleTextStaysText(t *testing.T) {
	const markup = `"'><img/src=x/onerror=alert(1)>`
	stand := strings.Repeat("Q", len(markup))
	source := strings.ReplaceAll(`
struct tX { char mX; enum { eX } kind; const char *text; };
int gX = 1;
int fX(struct tX vX) { return gX - vX.mX; } // X
int main(void) { return fX((struct tX){1, eX, "X"}); }
`, "X", stand)
	dir := fixture.BuildFiles(t, map[string]string{stand + ".c": source}, "$CC -gdwarf-5 -gembed-source *.c -o a.wasm")
	module := filepath.Join(t.TempDir(), "a.wasm")
	if err := os.WriteFile(module, bytes.ReplaceAll(fixture.Read(t, dir, "a.wasm"), []byte(stand), []byte(markup)), 0o600); err != nil {
		t.Fatal(err)
	}

	r := newRig(t, slices.Sorted(maps.Keys(painters))...)
	r.Resize(300, 3000, 1)
	r.start(module, "onerror=alert(1)>.c:4")
	r.model.Print("stdout", markup)
	r.model.Evaluate("*(char *)0 + " + markup)
	r.model.ShowHover(`"<img src=x>"`)
	r.enter(in(WatchesSection, "input"), markup)
	r.Click(item, "Globals")
	r.Click(".ws-type-name", markup)
	r.look("markup")
	for _, section := range []Section{FrameSection, VariablesSection, BytesSection, WatchesSection, StackSection,
		ThreadsSection, MemorySection, ConsoleSection, TypesSection} {
		r.WaitText(in(section, "*"), markup)
	}
	r.WaitText(".ws-source", markup)
	r.WaitText(".ws-declaration", "m"+markup)
	r.WaitText(item, "g"+markup, "e"+markup)
	r.Wait(`document.querySelector('img, [onerror], [src=x]') == null`)
}
