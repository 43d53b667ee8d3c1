package panel

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// largeModule is the size from which reading all of the debug info waits for the user to ask.
const largeModule = 48 << 20

// A Module is a WebAssembly module at some stage of loading.
type Module struct {
	ID, Name string
	Symbols  *symbols.Module
	// Err is why it could not be loaded, or why a debug file was refused.
	Err error
	// Loaded and Total give the progress in bytes while Symbols and Err are nil. Total may be 0.
	Loaded, Total int64
}

// moduleState is what has been learnt about one Symbols.
type moduleState struct {
	Module
	// ctx ends when the module goes, and with it the work on it.
	ctx    context.Context
	cancel context.CancelFunc

	findings            []diagnose.Finding
	examining, examined bool
	ranking             ranking
}

func (m *moduleState) hasDWARF() bool { return m.Symbols != nil && m.Symbols.Info != nil }

func (m *moduleState) isLarge() bool {
	return m.hasDWARF() && m.Symbols.DebugWasm != nil && m.Symbols.DebugWasm.Data.Size() >= largeModule
}

// SetModules replaces the list of modules. It needs no session.
func (p *Panel) SetModules(modules []Module) {
	p.update([]Section{ModulesSection, TypesSection}, func() {
		old := p.modules
		p.modules = nil
		for _, module := range modules {
			var m *moduleState
			if i := slices.IndexFunc(old, func(m *moduleState) bool { return m.ID == module.ID && m.Symbols == module.Symbols }); i >= 0 {
				m = old[i]
				old = slices.Delete(old, i, i+1)
			} else {
				m = &moduleState{}
				m.ctx, m.cancel = context.WithCancel(context.Background())
				if module.Symbols != nil && p.has(ModulesSection) {
					m.findings = diagnose.Glance(module.Symbols)
				}
			}
			m.Module, p.modules = module, append(p.modules, m)
		}
		for _, m := range old {
			m.cancel()
			if p.source.module == m.Symbols && len(p.pause.frames) == 0 {
				p.source = sourceState{}
			}
		}
		p.searchTypes()
	})
}

// examine starts the doctor on a module.
func (p *Panel) examine(id string) {
	for _, m := range p.modules {
		if m.ID != id || m.Symbols == nil || m.examining || m.examined {
			continue
		}
		m.examining = true
		module := m.Symbols
		go func() {
			findings := diagnose.Examine(m.ctx, module)
			p.update([]Section{ModulesSection}, func() { m.findings, m.examining, m.examined = findings, false, true })
		}()
	}
}

func (p *Panel) modulesHTML() g.Node {
	if len(p.modules) == 0 {
		return view.Empty("No WebAssembly module is loaded")
	}
	return g.Map(p.modules, func(m *moduleState) g.Node {
		return h.Div(h.Class("ws-module"), h.Role("group"), h.Aria("label", m.Name), h.Data("id", m.ID),
			h.Div(h.Class("ws-line"), h.Span(h.Class("ws-strong ws-ellipsis ws-grow"), h.Title(m.Name), g.Text(m.Name)), m.statusHTML()),
			problem(m.Err),
			m.bodyHTML())
	})
}

func (m *moduleState) statusHTML() g.Node {
	switch {
	case m.Symbols != nil && (m.Symbols.Map != nil || errors.Is(m.Symbols.NoLines, symbols.ErrOnlySourceMap)):
		return badge("ws-badge-warning", "source map", "It has lines, but variables need DWARF")
	case m.hasDWARF():
		return badge("", "debug info", "Its DWARF is loaded")
	case m.Symbols != nil:
		return badge("ws-badge-warning", "no debug info", "Only the names of functions are known")
	}
	return nil
}

func (m *moduleState) bodyHTML() g.Node {
	if m.Symbols == nil {
		return g.If(m.Err == nil, progressHTML("Loading"+amountLoaded(m.Loaded, m.Total), m.Loaded, m.Total))
	}
	waiting := !m.examining && !m.examined
	return g.Group{
		h.Ul(h.Class("ws-findings"), g.If(waiting && !m.isLarge(), h.Data("seen", "module.examine")), g.Map(m.findings, findingHTML)),
		g.If(m.examining, progressHTML("Checking every function…", 0, 0)),
		h.Div(h.Class("ws-line"),
			h.Label(h.Class("ws-button"), g.Text("Choose a debug file…"),
				// With an ID the input outlives updates that come while its dialog is open.
				h.Input(h.ID("ws-debug-file-"+m.ID), h.Type("file"), h.Class("ws-unseen"), h.Data("debug-file", m.ID))),
			g.If(waiting && m.isLarge(), button("ws-button", "module.examine", g.Text("Check it all")))),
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
