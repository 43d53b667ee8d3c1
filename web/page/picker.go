package page

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/symbols"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

const dialTimeout = 20 * time.Second

// choice is a target that the server relays to or, if direct, one whose ID is its own WebSocket URL.
type choice struct {
	Target
	direct bool
}

// picker is the first screen, on which the user says what to debug.
type picker struct {
	open    bool
	relayed []choice
	tabs    []choice // of the browser whose address was typed in
	failure error    // of the last address
}

func (p *Page) pick(ctx context.Context) (err error) {
	var targets []Target
	if p.server.Served {
		err = p.server.getJSON(ctx, "targets", &targets)
	}
	p.change(func() {
		p.picker.open, p.picker.relayed = true, nil
		for _, target := range targets {
			p.picker.relayed = append(p.picker.relayed, choice{Target: target})
		}
	})
	return err
}

func (p *Page) choose(id string) {
	var chosen *choice
	p.read(func() {
		all := slices.Concat(p.picker.relayed, p.picker.tabs)
		// The second click of a double click finds the choice made.
		if i := slices.IndexFunc(all, func(c choice) bool { return c.ID == id }); i >= 0 && p.picker.open {
			chosen, p.picker.open = &all[i], false
		}
	})
	if chosen != nil {
		p.debug(*chosen)
	}
}

// disconnect ends the workspace from the first screen, which lets an attached program run on.
func (p *Page) disconnect() {
	p.change(func() {
		if p.work != nil {
			p.work.end()
		}
		p.work, p.picker.open = nil, true
		p.screen.setAddress(".")
	})
}

// connect debugs what is at a typed address, or lists its tabs if that is a whole browser with several.
func (p *Page) connect(ctx context.Context, typed string) {
	tabs, err := p.targetsAt(ctx, typed)
	p.change(func() { p.picker.tabs, p.picker.failure = tabs, err })
	if len(tabs) == 1 {
		p.debug(tabs[0])
	}
}

// socketIn finds the address in what may be the whole line that Chrome or Node printed.
func socketIn(typed string) (*url.URL, error) {
	for word := range strings.FieldsSeq(typed) {
		if address, err := url.Parse(strings.Trim(word, `"',`)); err == nil && (address.Scheme == "ws" || address.Scheme == "wss") {
			return address, nil
		}
	}
	return nil, errors.New("give the whole ws:// address that Chrome or Node printed: a page may not look it up from the port")
}

func (p *Page) targetsAt(ctx context.Context, typed string) ([]choice, error) {
	address, err := socketIn(typed)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	transport, err := p.host.Dial(ctx, address.String())
	if err != nil {
		return nil, err
	}
	conn := cdp.NewConn(transport)
	defer conn.Close()
	if !strings.HasPrefix(address.Path, "/devtools/browser") {
		return []choice{{Target{ID: address.String(), Title: address.Host, Detail: address.String(), Key: address.Host}, true}}, nil
	}
	tabs, err := debugger.Tabs(ctx, conn)
	var choices []choice
	for _, tab := range tabs {
		if !p.server.isOwnPage(tab.URL) {
			address.Path = "/devtools/page/" + tab.ID
			tab.ID = address.String()
			choices = append(choices, choice{TargetOf(tab), true})
		}
	}
	if err == nil && len(choices) == 0 {
		err = errors.New("that browser has no other tab: open your page in it first")
	}
	return choices, err
}

// TargetOf describes a browser's tab, or a Node process.
func TargetOf(tab debugger.Tab) Target {
	key, _, _ := strings.Cut(tab.URL, "#")
	return Target{ID: tab.ID, Title: cmp.Or(tab.Title, tab.URL), Detail: tab.URL, Key: key}
}

func (p *Page) renderPicker() g.Node {
	return g.Group{
		h.H2(g.Text("Debug WebAssembly at source level")),
		h.P(dim("C, C++, Rust and Zig, with nothing to install in the browser.")),
		g.Iff(p.work != nil && p.work.target != nil, func() g.Node { return p.work.renderConnection() }),
		g.If(len(p.picker.relayed) > 0, h.Section(h.H3(g.Text("Debug a program")), g.Map(p.picker.relayed, renderChoice))),
		h.Section(
			h.H3(g.Text("Look inside a module")),
			h.Label(h.Class("card dropzone"), icon("drop"),
				h.Span(
					h.Strong(g.Text("Drop a .wasm file, with its debug file if it has one, or choose them")),
					dim("Padding, layouts, doctor's findings and stack traces. Nothing is uploaded."),
				),
				h.Input(h.Type("file"), h.Multiple()),
			),
		),
		p.renderConnect(),
	}
}

// renderConnection keeps a program from being left paused out of sight.
func (w *workspace) renderConnection() g.Node {
	state, style, _ := w.status()
	effect := "Disconnecting lets it run on."
	if w.link.greeting.Description.Launched {
		effect = "Disconnecting ends it."
	}
	return h.Section(h.ID("connection"), h.H3(g.Text("Being debugged")),
		h.P(h.Strong(clipped(w.title)), h.Span(h.Class("state "+style), g.Text(state)), g.If(w.link.session != nil, dim(effect)),
			button("Go back", command("back", "")), button("Disconnect", command("disconnect", ""))))
}

func renderChoice(c choice) g.Node {
	if c.Breakpoint != "" {
		c.Title = "Try the example"
	}
	return h.Button(h.Type("button"), h.Class("card"), command("choose", c.ID), icon("continue"),
		h.Span(h.Strong(g.Text(c.Title)), dim(c.Detail)))
}

func (p *Page) renderConnect() g.Node {
	failure := p.picker.failure
	flags := []string{"--remote-debugging-port=9222", "--user-data-dir=debug-profile", "--remote-allow-origins=" + symbols.Origin(p.server.base)}
	return h.Section(h.ID("connect"),
		h.H3(g.Text("Connect to a running Chrome or Node")),
		h.Form(command("connect", ""),
			h.Input(h.Class("ws-input"), h.ID("address"), h.Name("text"), h.Aria("label", "DevTools WebSocket URL"), h.Required(),
				h.Placeholder("ws://127.0.0.1:9222/devtools/browser/…"), g.Attr("spellcheck", "false")),
			h.Button(h.Type("submit"), h.Class("ws-button"), g.Text("Connect")),
		),
		h.Div(h.Role("alert"), g.Iff(failure != nil, func() g.Node { return h.P(h.Class("ws-error"), g.Text(failure.Error())) })),
		g.Map(p.picker.tabs, renderChoice),
		h.Details(g.If(failure != nil, h.Open()),
			h.Summary(g.Text("Chrome needs a flag for this")),
			h.P(g.Text("Chrome refuses a web page's connection unless it was started with that page's origin:")),
			h.Pre(g.Text("chrome"), g.Map(flags, func(flag string) g.Node { return g.Group{g.Text(" "), h.Span(g.Text(flag))} })),
			h.P(g.Text("It prints the address after “DevTools listening on”. Any page of this origin can then control that "+
				"browser, so give it a profile of its own. Node prints its address with --inspect, and needs no more.")),
		),
	)
}
