package page

import (
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// symbolize shows the pasted stack trace with the lines that the modules give it.
func (w *workspace) symbolize() {
	var pasted string
	w.page.read(func() { pasted = w.trace })
	content := renderTrace(pasted, w.loadedModules())
	w.show(func(s *screen) {
		if w.trace == pasted {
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
	text, foreign := pasted, 0
	links := map[string]g.Node{}
	for _, m := range modules {
		if m.symbols == nil {
			continue
		}
		trace := diagnose.SymbolizeTrace(m.symbols, text)
		text, foreign = trace.Text, trace.Foreign
		for _, frame := range trace.Frames {
			for _, call := range frame.Frames {
				if call.Line > 0 {
					links[fmt.Sprintf("%s:%d", call.File, call.Line)] = commandAt("open", call.File, call.Line)
				}
			}
		}
	}
	var lines g.Group
	for line := range strings.Lines(text) {
		lines = append(lines, linkPlace(line, links))
	}
	return g.Group{h.Pre(lines), g.If(foreign > 0, view.Empty(view.Count(foreign, "frame")+" of another module or build, left as pasted."))}
}

// linkPlace makes a link of the longest known place in a line.
func linkPlace(line string, links map[string]g.Node) g.Node {
	longest := ""
	for place := range links {
		if len(place) > len(longest) && strings.Contains(line, place) {
			longest = place
		}
	}
	if longest == "" {
		return g.Text(line)
	}
	before, after, _ := strings.Cut(line, longest)
	return g.Group{g.Text(before), h.Button(h.Type("button"), h.Class("ws-link"), links[longest], g.Text(longest)), g.Text(after)}
}
