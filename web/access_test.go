//go:build !js

package web

import (
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
)

func (p tab) focusIs(selector string) {
	p.t.Helper()
	p.Wait("document.activeElement.matches('" + selector + "')")
}

// tabTo presses Tab until an element that matches has the focus.
func (p tab) tabTo(selector string) {
	p.t.Helper()
	for range 80 {
		var there bool
		if p.Eval("document.activeElement.matches('"+selector+"')", &there); there {
			return
		}
		p.Press("Tab")
	}
	p.t.Fatalf("the Tab key never reaches %s", selector)
}

// wantNames checks the tree that a screen reader is given.
func (p tab) wantNames() {
	p.t.Helper()
	var tree struct {
		Nodes []struct {
			Ignored    bool
			Role, Name struct{ Value string }
		}
	}
	p.Call("Accessibility.getFullAXTree", nil, &tree)
	controls := strings.Fields("button textbox searchbox combobox checkbox tab tabpanel tablist tree treeitem listbox option separator dialog")
	found := 0
	for _, node := range tree.Nodes {
		if !node.Ignored && slices.Contains(controls, node.Role.Value) {
			if found++; strings.TrimSpace(node.Name.Value) == "" {
				p.t.Errorf("a %s has no name", node.Role.Value)
			}
		}
	}
	if found == 0 {
		p.t.Error("a screen reader finds no controls")
	}
}

func (p tab) widthOf(selector string) (width int) {
	p.Eval("document.querySelector('"+selector+"').offsetWidth", &width)
	return width
}

func TestKeyboardAndScreenReader(t *testing.T) {
	p := openPage(t, servePage(t, Config{}).URL)
	p.WaitText(".card", "Try the example")
	p.wantNames()
	p.tabTo("button.card")
	p.Press("Enter")
	p.WaitText("[role=status]", "Paused on breakpoint in sell at potions.c:34")
	p.WaitText(current, "till")
	p.wantNames()

	p.tabTo(".file-tree [role=treeitem]")
	p.Press("ArrowUp", "ArrowLeft")
	p.WaitGone(".file-tree", "potions.c")
	p.Press("ArrowRight")
	p.WaitText(".file-tree", "potions.c")

	left := p.widthOf(".left")
	p.tabTo(".splitter[data-size=left]")
	p.Press("ArrowRight")
	if wider := p.widthOf(".left"); wider <= left {
		t.Errorf("the splitter's key took the pane from %d to %d", left, wider)
	}

	p.tabTo(".cm-content")
	p.Press("ArrowDown", "Control+b")
	p.WaitText("[data-section=breakpoints]", "potions.c:35")
	p.Wait(`document.querySelector('.cm-activeLine').ariaDescription === 'breakpoint'`)
	p.Press("Control+Alt+b")
	p.focusIs("[name=condition]")
	p.Press("Escape")

	p.tabTo(".drawer [role=tab]")
	for _, tool := range []string{"memory", "heap", "instructions", "types", "modules", "trace"} {
		p.Press("ArrowRight", "Enter")
		p.WaitText("#tool-"+tool, "")
		p.wantNames()
	}
	p.Press("Control+p")
	p.Wait(`document.getElementById(document.activeElement.getAttribute('aria-activedescendant')).textContent.includes('potions.c')`)
	p.wantNames()
	p.Press("Escape")
	p.focusIs(".drawer [role=tab]")
	p.wantNoProblems()
}

func TestPanesAndThemeAreRemembered(t *testing.T) {
	p := openPage(t, servePage(t, Config{}).URL+"#example")
	p.WaitText(current, "till")
	width, from := p.widthOf(".right"), p.Centre(".splitter[data-size=right]", "")
	for i, kind := range []string{"mousePressed", "mouseMoved", "mouseReleased"} {
		x := from.X - float64(min(i, 1)*100)
		p.Call("Input.dispatchMouseEvent", cdp.Params{"type": kind, "x": x, "y": from.Y, "button": "left", "buttons": 1, "clickCount": 1}, nil)
	}
	const background = "getComputedStyle(document.body).backgroundColor"
	p.Wait(background + " === 'rgb(255, 255, 255)'")
	p.Click("#theme", "")

	p.reload()
	p.WaitText(current, "till")
	p.Wait(background + ".match(/\\d+/)[0] < 64")
	if got := p.widthOf(".right"); got != width+100 {
		t.Errorf("a drag of 100 px took the pane from %d to %d", width, got)
	}

	p.Resize(760, 600, 1)
	p.Wait("document.documentElement.scrollWidth === 760 && document.querySelector('#show-keys').getBoundingClientRect().right <= 760")
	p.Screenshot("page-narrow")
}
