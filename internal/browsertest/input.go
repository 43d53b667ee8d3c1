//go:build !js

package browsertest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
)

// Point is a position in the viewport.
type Point struct{ X, Y float64 }

// Centre scrolls to the first element that matches selector and contains text, waits for it to hold
// still, and returns its middle.
func (p *Page) Centre(selector, text string) Point {
	p.t.Helper()
	script := Find(selector, text) + `.slice(0, 1).map((element) => {
		element.scrollIntoViewIfNeeded();
		const box = element.getBoundingClientRect();
		return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
	})`
	var last []Point
	p.until(func() error {
		var now []Point
		err := p.eval(script, &now)
		still := len(now) == 1 && len(last) == 1 && now[0] == last[0]
		if last = now; still {
			return nil
		}
		texts, _ := p.texts(selector)
		return errors.Join(fmt.Errorf("%s: no steady %q in %q", selector, text, texts), err)
	})
	return last[0]
}

// Hover moves the mouse to the first element that matches selector and contains text.
func (p *Page) Hover(selector, text string) {
	p.t.Helper()
	p.Mouse(p.Centre(selector, text), "none", 0)
}

// Click clicks the first element that matches selector and contains text.
func (p *Page) Click(selector, text string) {
	p.t.Helper()
	p.Mouse(p.Centre(selector, text), "left", 1)
}

// Mouse moves to a point and clicks there a number of times with the "left", "right" or "none" button.
func (p *Page) Mouse(at Point, button string, clicks int) {
	p.t.Helper()
	p.Call("Input.dispatchMouseEvent", cdp.Params{"type": "mouseMoved", "x": at.X, "y": at.Y}, nil)
	for count := 1; count <= clicks; count++ {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			p.Call("Input.dispatchMouseEvent",
				cdp.Params{"type": kind, "x": at.X, "y": at.Y, "button": button, "clickCount": count}, nil)
		}
	}
}

// Type enters text where the focus is.
func (p *Page) Type(text string) {
	p.t.Helper()
	p.Call("Input.insertText", cdp.Params{"text": text}, nil)
}

// Fill replaces the text of the first field that matches selector. It gives the field the focus without the mouse,
// which would miss if the layout moved just then.
func (p *Page) Fill(selector, text string) {
	p.t.Helper()
	p.Wait(Find(selector, "") + ".slice(0, 1).some((field) => (field.focus(), field.getRootNode().activeElement === field))")
	p.Press("Control+a")
	p.Type(text)
}

var (
	modifierBits = map[string]int{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
	keyCodes     = map[string]int{
		"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33, "PageDown": 34, "End": 35,
		"Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
		"F1": 112, "F2": 113, "F5": 116, "F8": 119, "F9": 120, "F10": 121, "F11": 122,
	}
)

// Press presses keys in turn, each named as KeyboardEvent.key names it, such as "F8" or "Control+p".
func (p *Page) Press(chords ...string) {
	p.t.Helper()
	for _, chord := range chords {
		parts := strings.Split(chord, "+")
		key, modifiers := parts[len(parts)-1], 0
		for _, name := range parts[:len(parts)-1] {
			modifiers |= modifierBits[name]
		}
		code, named := keyCodes[key]
		if !named {
			code = int(strings.ToUpper(key)[0])
		}
		event := cdp.Params{"type": "keyDown", "key": key, "modifiers": modifiers, "windowsVirtualKeyCode": code}
		if named && key != " " { // VS Code goes by the physical key.
			event["code"] = key
		}
		if text := strings.Replace(key, "Enter", "\r", 1); len(text) == 1 && modifiers&^modifierBits["Shift"] == 0 {
			event["text"] = text
		}
		p.Call("Input.dispatchKeyEvent", event, nil)
		event["type"] = "keyUp"
		p.Call("Input.dispatchKeyEvent", event, nil)
	}
}

// ChooseFiles answers the first file input that matches selector, which may be hidden.
func (p *Page) ChooseFiles(selector string, paths ...string) {
	p.t.Helper()
	query := "document.querySelector(" + Quote(selector) + ")"
	p.Wait(query)
	var input struct{ Result struct{ ObjectID string } }
	p.Call("Runtime.evaluate", cdp.Params{"expression": query}, &input)
	p.Call("DOM.setFileInputFiles", cdp.Params{"objectId": input.Result.ObjectID, "files": paths}, nil)
}
