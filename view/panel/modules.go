package panel

import (
	"errors"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

func (p *page) modulesHTML() g.Node {
	if len(p.Modules) == 0 {
		return view.Empty("No WebAssembly module is loaded")
	}
	return g.Map(p.Modules, func(m inspect.ModuleState) g.Node {
		return h.Div(h.Class("ws-module"), h.Role("group"), h.Aria("label", m.Name), h.Data("id", m.ID),
			h.Div(h.Class("ws-line"), h.Span(h.Class("ws-strong ws-ellipsis ws-grow"), h.Title(m.Name), g.Text(m.Name)), moduleStatusHTML(m)),
			problem(m.Err),
			moduleBodyHTML(m))
	})
}

func moduleStatusHTML(m inspect.ModuleState) g.Node {
	switch {
	case m.Symbols != nil && (m.Symbols.Map != nil || errors.Is(m.Symbols.NoLines, symbols.ErrOnlySourceMap)):
		return badge("ws-badge-warning", "source map", "It has lines, but variables need DWARF")
	case m.HasDWARF():
		return badge("", "debug info", "Its DWARF is loaded")
	case m.Symbols != nil:
		return badge("ws-badge-warning", "no debug info", "Only the names of functions are known")
	}
	return nil
}

func moduleBodyHTML(m inspect.ModuleState) g.Node {
	if m.Symbols == nil {
		return g.If(m.Err == nil, progressHTML("Loading"+amountLoaded(m.Loaded, m.Total), m.Loaded, m.Total))
	}
	waiting := !m.Examining && !m.Examined
	return g.Group{
		h.Ul(h.Class("ws-findings"), g.If(waiting && !m.IsLarge(), h.Data("seen", "module.examine")), g.Map(m.Findings, findingHTML)),
		g.If(m.Examining, progressHTML("Checking every function…", 0, 0)),
		h.Div(h.Class("ws-line"),
			h.Label(h.Class("ws-button"), g.Text("Choose a debug file…"),
				// With an ID the input outlives updates that come while its dialog is open.
				h.Input(h.ID("ws-debug-file-"+m.ID), h.Type("file"), h.Class("ws-unseen"), h.Data("debug-file", m.ID))),
			g.If(waiting && m.IsLarge(), button("ws-button", "module.examine", g.Text("Check it all")))),
	}
}

func amountLoaded(loaded, total int64) string {
	megabytes := func(n int64) string { return strconv.FormatFloat(float64(n)/1e6, 'f', 1, 64) }
	switch {
	case total <= 0:
		return "…"
	case loaded <= 0:
		return " " + megabytes(total) + " MB…"
	}
	return " " + megabytes(loaded) + " of " + megabytes(total) + " MB…"
}

// progressHTML renders a bar, which only moves to and fro until something is done.
func progressHTML(text string, done, total int64) g.Node {
	return h.Div(h.Class("ws-dim"), g.Text(text), h.Progress(h.Class("ws-progress"), h.Aria("label", text),
		g.If(done > 0 && total > 0, g.Group{h.Value(strconv.FormatInt(done, 10)), h.Max(strconv.FormatInt(total, 10))})))
}

func findingHTML(f diagnose.Finding) g.Node {
	severity := string(f.Severity)
	return h.Li(h.Span(h.Class("ws-severity ws-severity-"+severity), h.Role("img"), h.Aria("label", severity)),
		h.Div(h.P(h.Span(h.Class("ws-topic"), g.Text(f.Topic+": ")), view.WithCode(f.Message)),
			g.If(f.Remedy != "", h.P(h.Class("ws-remedy"), view.WithCode(f.Remedy)))))
}
