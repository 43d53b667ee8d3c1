//go:build !js

package web

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestOnePlaceHasOneMarkerAndOneBreakpoint(t *testing.T) {
	const marker, listed = ".cm-gutterElement.breakpoint", "[data-section=breakpoints] input[type=checkbox]"
	const blank, code = 3, 4
	dir := fixture.BuildFiles(t, map[string]string{"main.c": "int main(void) {\n  int n = 1;\n\n  return n - 1;\n}\n"}, "$CC -g main.c -o main.wasm")
	p := openPage(t, servePage(t, target(dir+"/main.wasm")).URL)
	p.WaitText(status, "Exited")
	p.toggleBreakpoint(code)
	p.WaitText(marker, strconv.Itoa(code))
	p.toggleBreakpoint(blank)
	p.addBreakpoint(fmt.Sprintf("main.c:%d if n == 1", code), "n == 1")
	p.WaitText(marker+".conditional", strconv.Itoa(code))
	if markers, rows := p.Texts(marker), p.Texts(listed); len(markers) != 1 || len(rows) != 1 {
		t.Errorf("there are the markers %q and %d breakpoints", markers, len(rows))
	}
	p.toggleBreakpoint(code)
	p.WaitGone(marker, "")
	p.WaitGone(listed, "")
}
