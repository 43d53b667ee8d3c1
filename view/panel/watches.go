package panel

import (
	"slices"

	g "maragu.dev/gomponents"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// A watch is an expression that is evaluated at every stop.
type watch struct {
	expression string
	root       *node
}

func (p *Panel) readWatch(w *watch) {
	id := makeID("watch", w.expression)
	v, err := p.peek(w.expression)
	if err != nil {
		w.root = failedNode(id, w.expression, err)
		return
	}
	w.root = p.trees.root(id, "watch", v.Named(w.expression))
}

// peek evaluates an expression that must not change the program.
func (p *Panel) peek(expression string) (*dwarfeval.Value, error) {
	scope, err := p.scope()
	if err != nil {
		return nil, err
	}
	return expr.Read(scope, expression)
}

func (p *Panel) findWatch(id string) int {
	return slices.IndexFunc(p.watches, func(w *watch) bool { return w.root.id == id })
}

func (p *Panel) watchRoots() []*node {
	roots := make([]*node, len(p.watches))
	for i, w := range p.watches {
		roots[i] = w.root
	}
	return roots
}

func (p *Panel) doWatch(verb string, a Action) {
	if verb == "add" {
		p.insertWatch(len(p.watches), a.field("text"))
		p.save()
	} else if i := p.findWatch(a.ID); i >= 0 {
		p.replaceWatch(i, "")
	}
}

// insertWatch adds a watch, unless it is empty or there already.
func (p *Panel) insertWatch(index int, expression string) {
	if expression == "" || slices.ContainsFunc(p.watches, func(w *watch) bool { return w.expression == expression }) {
		return
	}
	w := &watch{expression: expression}
	p.readWatch(w)
	p.watches = slices.Insert(p.watches, index, w)
}

// replaceWatch changes a watch's expression, or removes it if that is empty.
func (p *Panel) replaceWatch(index int, expression string) {
	p.watches = slices.Delete(p.watches, index, index+1)
	p.insertWatch(index, expression)
	p.trees.stopEditing()
	p.readSelection()
	p.save()
}

func (p *Panel) watchesHTML() g.Node {
	return g.Group{
		g.If(len(p.watches) > 0, p.treeHTML("Watch expressions", p.watchRoots())),
		addForm("watch.add", "Add a watch expression", "Add an expression, such as p->next or v[2..10]"),
	}
}
