package page

import (
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// symbolize shows the pasted stack trace with the lines that the modules give it.
func (w *workspace) symbolize() {
	var pasted string
	w.page.read(func() { pasted = w.page.trace })
	content := renderTrace(pasted, w.loadedModules())
	w.show(func(s *screen) {
		if w.page.trace == pasted {
			s.setRegion("trace", content)
		}
	})
}

func renderTrace(pasted string, modules []*module) g.Node {
	if strings.TrimSpace(pasted) == "" {
		return nil
	}
	if !diagnose.IsTrace(pasted) {
		return view.Empty("There is no WebAssembly frame in this text. One looks like app.wasm:wasm-function[12]:0x1a4.")
	}
	if len(modules) == 0 {
		return view.Empty("This trace gets its lines once a module has loaded.")
	}
	text, foreign := pasted, 0
	files := map[string]bool{}
	for _, m := range modules {
		if m.symbols == nil {
			continue
		}
		trace := diagnose.SymbolizeTrace(m.symbols, text)
		text, foreign = trace.Text, trace.Foreign
		for _, frame := range trace.Frames {
			for _, call := range frame.Frames {
				files[call.File] = true
			}
		}
	}
	var lines g.Group
	for line := range strings.Lines(text) {
		lines = append(lines, linkPlace(line, files))
	}
	advice := view.Count(foreign, "frame") + " of another module or build, left as pasted. For a trace from an earlier build, " +
		"drop that build's module on the start screen."
	return g.Group{g.If(foreign > 0, view.Empty(advice)), h.Pre(lines)}
}

// linkPlace makes a link of the FILE:LINE in a line, taking the longest of the files that fits.
func linkPlace(line string, files map[string]bool) g.Node {
	longest := ""
	for file := range files {
		if len(file) > len(longest) && strings.Contains(line, file+":") {
			longest = file
		}
	}
	before, rest, _ := strings.Cut(line, longest+":")
	after := strings.TrimLeft(rest, "0123456789")
	number, err := strconv.Atoi(rest[:len(rest)-len(after)])
	if longest == "" || err != nil {
		return g.Text(line)
	}
	link := h.Button(h.Type("button"), h.Class("ws-link"), commandAt("open", longest, number), g.Textf("%s:%d", longest, number))
	return g.Group{g.Text(before), link, g.Text(after)}
}
