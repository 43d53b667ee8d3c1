package panel

import (
	"errors"
	"fmt"
	"slices"

	g "maragu.dev/gomponents"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/view"
)

func (p *Panel) readVariables() {
	p.variables = nil
	scope, err := p.scope()
	if err != nil || !p.has(VariablesSection) {
		return
	}
	function := p.pause.frames[p.pause.selected].Function
	call := fmt.Sprint(p.pause.thread, " ", len(p.pause.frames)-p.pause.selected)
	for _, variable := range scope.Variables() {
		p.variables = append(p.variables, p.trees.root(makeID("variable", function, variable.Name), call, scope.Read(variable)))
	}
	// A struct passed by value is what people most often come to see, so it starts open.
	if i := slices.IndexFunc(p.variables, func(n *node) bool { return isByValueStruct(n.snapshot) }); i >= 0 {
		if _, decided := p.trees.expanded[p.variables[i].id]; !decided {
			p.expand(p.variables[i], true)
		}
	}
	if globals := scope.Globals(); len(globals) > 0 {
		group := &node{id: makeID("globals"), history: "globals", name: "Globals", isGroup: true, to: int64(len(globals))}
		group.fetch = func(from, count int64) (values []*dwarfeval.Value) {
			for _, global := range globals[from : from+count] {
				values = append(values, scope.Read(global))
			}
			return values
		}
		p.trees.load(group)
		p.variables = append(p.variables, group)
	}
}

func (p *Panel) variablesHTML() g.Node {
	switch _, err := p.scope(); {
	case errors.Is(err, errNotPaused):
		return view.Empty("Not paused")
	case errors.Is(err, errJavaScript):
		return view.Empty("This frame is JavaScript. Choose a WebAssembly frame in the call stack.")
	case err != nil:
		return view.Empty("No variables: " + err.Error())
	case len(p.variables) == 0:
		return view.Empty("No variables here")
	}
	return p.treeHTML("Variables", p.variables)
}

// nodes visits every row that has been read, in any section.
func (p *Panel) nodes(yield func(*node) bool) {
	for _, root := range slices.Concat(p.variables, p.watchRoots(), p.console.results(), []*node{p.hover}) {
		if root != nil && !root.walk(yield) {
			return
		}
	}
}

func (p *Panel) findNode(id string) *node {
	for n := range p.nodes {
		if n.id == id {
			return n
		}
	}
	return nil
}

func (p *Panel) doValue(verb string, a Action) {
	n := p.findNode(a.ID)
	if n == nil {
		return
	}
	switch verb {
	case "select":
		p.selectNode(n)
	case "click":
		// The first click on an open struct is to see its bytes, not to close it.
		p.expand(n, !p.trees.isOpen(n) || n.id != p.trees.selected && !n.isGroup)
		p.selectNode(n)
	case "toggle":
		p.expand(n, !p.trees.isOpen(n))
	case "raw":
		if n.value != nil {
			p.trees.raw[n.id] = !p.trees.raw[n.id]
			p.trees.expanded[n.id] = true
			p.rereadNode(n)
		}
	case "memory":
		p.memory = memoryState{}
		p.selectNode(n)
		p.showSection(MemorySection)
	case "edit":
		p.trees.editing, p.trees.editErr = n.id, nil
	case "cancel":
		p.trees.stopEditing()
	case "set":
		p.setNode(n, a.field("text"))
	}
}

func (p *Panel) expand(n *node, open bool) {
	if n.fetch != nil || n.loaded {
		p.trees.expanded[n.id] = open
		p.trees.load(n)
	}
}

// rereadNode keeps the name that a watch or the console gave the row.
func (p *Panel) rereadNode(n *node) {
	p.trees.read(n, n.value.Named(n.name))
	p.readSelection()
}

func (p *Panel) selectNode(n *node) {
	if n.id != p.trees.editing {
		p.trees.stopEditing()
	}
	p.trees.selected = n.id
	p.readSelection()
}

func (p *Panel) setNode(n *node, text string) {
	if i := p.findWatch(n.id); i >= 0 {
		p.replaceWatch(i, text)
		return
	}
	if n.value == nil || text == "" {
		p.trees.stopEditing()
		return
	}
	if p.trees.editErr = expr.Assign(n.value, text); p.trees.editErr == nil {
		p.trees.stopEditing()
		p.trees.read(n, n.value)
		p.edited()
	}
}

func (p *Panel) showSection(section Section) {
	if p.hooks.Open != nil {
		p.later(func() { p.hooks.Open(section) })
	}
}
