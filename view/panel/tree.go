package panel

import (
	"fmt"
	"iter"
	"strconv"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/view"
)

const (
	// pageSize is how many children are read at once. The rest are grouped in ranges.
	pageSize = 100
	// maxRanges is how many ranges one level of the tree has at most.
	maxRanges = 20
	// maxRemembered bounds the rows whose expansion is kept from stop to stop.
	maxRemembered = 1 << 14
	// memorySpace links the elements that show linear memory, whichever value they came from.
	memorySpace = "memory"
)

// A node is a row of a tree of values: a value, or a group of them.
type node struct {
	id     string
	parent *node
	// history tells this row apart from the same variable in another call.
	history string

	name     string
	value    *dwarfeval.Value // nil for a group, an error, and once the stop is over
	snapshot dwarfeval.Snapshot
	isGroup  bool
	changed  bool
	place    place

	// fetch reads the children from index from up to index to. It is nil if there are none.
	fetch    func(from, count int64) []*dwarfeval.Value
	from, to int64
	children []*node
	loaded   bool
}

// A place is where a value's bits lie, for linking its row to a byte map.
type place struct {
	view.Link
	bits int64
}

func (pl place) span() layout.Span { return layout.Span{BitSize: pl.bits} }

// treeState is what all trees remember by the ID of a row.
type treeState struct {
	expanded map[string]bool
	raw      map[string]bool
	selected string
	editing  string
	editErr  error
	// before and now hold the texts of values at the last stop and at this one.
	before, now map[string]string
}

func newTreeState() treeState {
	return treeState{expanded: map[string]bool{}, raw: map[string]bool{}, now: map[string]string{}}
}

func (t *treeState) nextStop() {
	if len(t.now) > 0 {
		t.before, t.now = t.now, map[string]string{}
	}
	if len(t.expanded)+len(t.raw) > maxRemembered {
		clear(t.expanded)
		clear(t.raw)
	}
	t.stopEditing()
}

func (t *treeState) stopEditing() { t.editing, t.editErr = "", nil }

// root reads a value that has no parent. Without a history it is never marked as changed.
func (t *treeState) root(id, history string, v *dwarfeval.Value) *node {
	n := &node{id: id, history: history}
	t.read(n, v)
	return n
}

func failedNode(id, name string, err error) *node {
	return &node{id: id, name: name, snapshot: dwarfeval.Snapshot{Error: err.Error()}}
}

// read fills a node from a value, and its children too if it was left expanded.
func (t *treeState) read(n *node, v *dwarfeval.Value) {
	n.name = v.Name
	shown := v
	if t.raw[n.id] {
		shown = v.Raw()
	}
	n.value, n.snapshot = v, shown.Snapshot(dwarfeval.SnapshotOptions{})
	n.place = n.locate()
	if n.history != "" && n.snapshot.Error == "" && !t.raw[n.id] {
		old, known := t.before[n.history+n.id]
		n.changed = known && old != n.snapshot.Value
		t.now[n.history+n.id] = n.snapshot.Value
	}
	n.fetch, n.children, n.loaded = nil, nil, false
	if n.snapshot.Expandable {
		n.fetch = shown.Children
		n.to = -1 // Counting a pointer's children reads its target, so that waits.
	}
	t.load(n)
}

// load reads the children of an expanded node, once.
func (t *treeState) load(n *node) {
	if n.loaded || n.fetch == nil || !t.expanded[n.id] {
		return
	}
	if n.loaded = true; n.to < 0 {
		if n.to = n.value.NumChildren(); t.raw[n.id] {
			n.to = n.value.Raw().NumChildren()
		}
	}
	next := n.from
	if n.from == 0 || n.to-n.from <= pageSize {
		owner := n.owner()
		for i, v := range n.fetch(n.from, min(n.to-n.from, pageSize)) {
			child := &node{id: makeID(owner.id, strconv.FormatInt(n.from+int64(i), 10), v.Name), parent: n, history: n.history}
			t.read(child, v)
			n.children = append(n.children, child)
		}
		next += pageSize
	}
	for from, to := range ranges(next, n.to) {
		name := fmt.Sprintf("[%d … %d]", from, to-1)
		group := &node{id: makeID(n.id, name), parent: n, history: n.history, name: name, isGroup: true, fetch: n.fetch, from: from, to: to}
		t.load(group)
		n.children = append(n.children, group)
	}
}

// ranges divides indices into a few ranges that end on round numbers.
func ranges(from, to int64) iter.Seq2[int64, int64] {
	return func(yield func(int64, int64) bool) {
		step := int64(pageSize)
		for (to-from)/step > maxRanges {
			step *= 10
		}
		for from < to {
			end := from + min(step-from%step, to-from)
			if !yield(from, end) {
				return
			}
			from = end
		}
	}
}

// owner returns n, or for a range the value or group that it is a range of.
func (n *node) owner() *node {
	for n.isGroup && n.parent != nil {
		n = n.parent
	}
	return n
}

// object returns the value whose parts are the node's children: its own, or what it points to.
func (n *node) object() *dwarfeval.Value {
	v := n.value.Unwrap()
	if v.Shape() == dwarfeval.Pointer && n.snapshot.Expandable {
		return v.Deref()
	}
	return v
}

// container returns the parent's object and the bits of it that n is, if n is part of it.
func (n *node) container() (*node, layout.Span, bool) {
	if n.parent == nil || n.value == nil || n.parent.owner().value == nil {
		return nil, layout.Span{}, false
	}
	owner := n.parent.owner()
	span, ok := n.value.Within(owner.object())
	return owner, span, ok
}

func (n *node) locate() place {
	if owner, span, ok := n.container(); ok {
		outer := owner.objectPlace()
		return place{view.Link{Space: outer.Space, Base: outer.Base + span.BitOffset}, span.BitSize}
	}
	return placeOf(n.value, n.id)
}

func (n *node) objectPlace() place {
	if object := n.object(); object != n.value {
		return placeOf(object, n.id+"*")
	}
	return n.place
}

// placeOf gives a value outside memory a space of its own.
func placeOf(v *dwarfeval.Value, space string) place {
	whole, _ := v.Within(v)
	if address, ok := v.Address(); ok {
		return place{view.Link{Space: memorySpace, Base: int64(address) * 8}, whole.BitSize}
	}
	return place{view.Link{Space: space}, whole.BitSize}
}

// walk visits n and the descendants that have been read.
func (n *node) walk(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}
