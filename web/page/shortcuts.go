package page

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// Shortcut binds keys to a command.
type Shortcut struct {
	// Keys are alternatives: modifiers, then the code of a KeyboardEvent.
	Keys    []string `json:"keys"`
	Command string   `json:"command"`
	// Live is whether it needs a target. Without one, the browser keeps the key.
	Live  bool `json:"live"`
	label string
}

// shortcuts are DevTools' own, where it has one.
var shortcuts = []Shortcut{
	{[]string{"F8", "Ctrl+Backslash"}, "resume", true, "Continue or pause"},
	{[]string{"F10", "Ctrl+Quote"}, "step-over", true, "Step over"},
	{[]string{"F11", "Ctrl+Semicolon"}, "step-into", true, "Step into"},
	{[]string{"Shift+F11", "Ctrl+Shift+Semicolon"}, "step-out", true, "Step out"},
	{[]string{"F9"}, "step-instruction", true, "Step one instruction"},
	{[]string{"Ctrl+F10"}, "run-to", true, "Continue to the cursor's line"},
	{[]string{"Ctrl+KeyR"}, "restart", true, "Restart"},
	{[]string{"Ctrl+KeyB"}, "toggle-breakpoint", true, "Set or remove a breakpoint"},
	{[]string{"Ctrl+Alt+KeyB"}, "edit-breakpoint", true, "Edit a condition or a logpoint"},
	{[]string{"Ctrl+Period"}, "caller", true, "Select the calling frame"},
	{[]string{"Ctrl+Comma"}, "callee", true, "Select the called frame"},
	{[]string{"Ctrl+Shift+KeyE"}, "evaluate", true, "Evaluate the selected text"},
	{[]string{"Ctrl+Backquote"}, "console", true, "Go to the console"},
	{[]string{"Ctrl+KeyK"}, "clear-console", true, "Clear the console"},
	{[]string{"Ctrl+KeyP", "Ctrl+KeyO"}, "find-file", false, "Go to a file"},
	{[]string{"Ctrl+Shift+KeyO"}, "find-function", false, "Go to a function"},
	{[]string{"Ctrl+KeyG"}, "find-line", false, "Go to a line"},
	{[]string{"Ctrl+KeyF"}, "find", false, "Find in the file"},
	{[]string{"Alt+KeyW"}, "close", false, "Close the file"},
	{[]string{"Shift+Slash"}, "keys", false, "Show these keys"},
}

// keyLabel spells a key as it is printed on the keyboard.
func keyLabel(key string) string {
	return strings.NewReplacer("Shift+Slash", "?", "Key", "", "Backslash", `\`, "Quote", "'", "Semicolon", ";",
		"Period", ".", "Comma", ",", "Backquote", "`", "+", " ").Replace(key)
}

// keyOf is the first key of a command, as HTML's aria-keyshortcuts and tooltips name it.
func keyOf(name string) string {
	for _, shortcut := range shortcuts {
		if shortcut.Command == name {
			return strings.Replace(shortcut.Keys[0], "Key", "", 1)
		}
	}
	return ""
}

func renderShortcuts() g.Group {
	row := func(s Shortcut) g.Node {
		return g.Group{
			h.Dt(g.Text(s.label)),
			h.Dd(g.Map(s.Keys, func(key string) g.Node { return h.Kbd(g.Text(keyLabel(key))) })),
		}
	}
	return g.Group{
		h.H2(g.Text("Keyboard shortcuts")),
		h.Dl(g.Map(shortcuts, row)),
		h.P(dim("On a Mac, Command works as Ctrl.")),
		h.Div(h.Class("buttons"), button("Close", h.Data("close-dialog", ""))),
	}
}
