package inspect

import (
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/layout"
)

// MemorySpace is the [Place.Space] of whatever is in linear memory.
const MemorySpace = "memory"

// A Place is where a value's bits lie. Two places can overlap only if they have the same Space.
type Place struct {
	Space      string
	Base, Bits int64
}

// A Row is a visible line of a tree of values.
type Row struct {
	ID string
	// Snapshot has only a name for a group.
	dwarfeval.Snapshot
	// Level, and Position among the Siblings, count from 1.
	Level, Position, Siblings int
	// Preview is the text of what a pointer points to.
	Preview string
	Place   Place
	Format  dwarfeval.Format
	// Details is set for a row whose details the user has opened.
	Details *Details
	// EditText is the value as an expression would spell it. It is empty if the row cannot be edited.
	EditText string

	IsGroup       bool
	CanOpen, Open bool
	Raw           bool
	// Changed says that the value was different at the stop before.
	Changed bool
	// Live says that the row has a value that can still be read.
	Live bool
	// Pending marks a watch that is still being evaluated.
	Pending bool
	// Inherited says that the row's marks are those of its parent.
	Inherited bool
}

// A node is an item that has been read.
type node struct {
	id     string
	parent *node
	// call tells this row apart from the same variable in another call. Without one, it is never
	// marked as changed.
	call string
	item Item // as it was found, before any raw view or format

	shown    Item
	format   dwarfeval.Format
	snapshot dwarfeval.Snapshot
	preview  string
	editText string
	details  *Details
	origin   *Lineage // nil until its expression is asked for
	changed  bool
	place    Place
	isGroup  bool

	canOpen, open, loaded bool
	children              []*node
}

// A tree is the variables, or one watch or result. Each has its own lock, so a slow one holds up no
// other, and its rows can be had without that lock. A nil tree has no rows.
type tree struct {
	preferences *preferences
	history     *history

	// reading is held while the program is read, because values are not safe for concurrent use.
	reading sync.Mutex
	roots   []*node
	visible atomic.Pointer[[]Row]
}

func (m *Model) newTree(h *history) *tree { return &tree{preferences: &m.rows, history: h} }

func (t *tree) rows() []Row {
	if t == nil || t.visible.Load() == nil {
		return nil
	}
	return *t.visible.Load()
}

// publish makes the nodes' present state what rows returns.
func (t *tree) publish() { t.visible.Store(new(t.appendRows(nil, t.roots, 1))) }

func (t *tree) appendRows(rows []Row, nodes []*node, level int) []Row {
	for i, n := range nodes {
		rows = append(rows, Row{
			ID: n.id, Snapshot: n.snapshot, Level: level, Position: i + 1, Siblings: len(nodes),
			Preview: n.preview, Place: n.place, Format: n.format, Details: n.details, EditText: n.editText,
			IsGroup: n.isGroup, CanOpen: n.canOpen, Open: n.open, Raw: t.preferences.of(n.id).raw,
			Changed: n.changed, Live: n.item.Value != nil,
			Inherited: n.parent != nil && slices.Equal(n.snapshot.Marks(), n.parent.owner().snapshot.Marks()),
		})
		if n.open {
			rows = t.appendRows(rows, n.children, level+1)
		}
	}
	return rows
}

func (t *tree) addRoot(id, call string, item Item) *node {
	n := &node{id: id, call: call, item: item, isGroup: item.Value == nil}
	t.roots = append(t.roots, n)
	t.read(n)
	return n
}

// read fills a node from its item, and its children too if it was left expanded.
func (t *tree) read(n *node) {
	wish := t.preferences.of(n.id)
	if n.format = t.preferences.commonFormat(); wish.hasFormat {
		n.format = wish.format
	} else if n.parent != nil {
		n.format = n.parent.format
	}
	n.shown, n.snapshot, n.children, n.loaded = n.item, dwarfeval.Snapshot{Name: n.item.Name}, nil, false
	if n.canOpen = n.isGroup; !n.isGroup {
		t.readValue(n, wish)
	}
	if n.open = false; wish.expanded {
		t.load(n)
	}
}

func (t *tree) readValue(n *node, wish preference) {
	v := n.item.Value
	if wish.raw {
		v = v.Raw()
	}
	// A value may have a format of its own, such as the watch "flags, x".
	if n.format != dwarfeval.Natural || wish.hasFormat {
		v = v.In(n.format)
	}
	n.shown.Value, n.snapshot = v, v.Snapshot(dwarfeval.SnapshotOptions{})
	n.snapshot.Name, n.canOpen, n.place = n.item.Name, n.snapshot.Expandable, n.locate()
	n.preview, n.editText, n.details, n.changed = "", "", nil, false
	if wish.detailed {
		n.details = n.readDetails()
	}
	if n.snapshot.Error != "" {
		return
	}
	n.preview, n.editText = Preview(v, n.format), editText(n.item.Value, n.snapshot)
	if n.call != "" && !wish.raw {
		n.changed = t.history.record(n.call+n.id+string(n.format), n.snapshot.Value)
	}
}

// Preview returns the text of what a pointer points to, or "" for any other value.
func Preview(v *dwarfeval.Value, format dwarfeval.Format) string {
	if v = v.Unwrap(); v.Shape() != dwarfeval.Pointer || !v.HasChildren() {
		return ""
	}
	text, _ := v.Deref().In(format).Text() // Expanding the pointer gives the reason.
	return text
}

// editText returns the text that an editor starts with. A scalar that cannot be written has one too, so that
// the user is told the reason on trying.
func editText(v *dwarfeval.Value, s dwarfeval.Snapshot) string {
	kind := v.Type.Unaliased().Kind
	isScalar := kind == debuginfo.KindBase || kind == debuginfo.KindEnum || kind == debuginfo.KindPointer
	if !isScalar && (kind != debuginfo.KindArray || s.Shape != dwarfeval.String) {
		return ""
	}
	text, _ := v.Source() // Without it there is nothing to edit.
	return text
}

// load opens a node, and reads its children if that has not been done.
func (t *tree) load(n *node) {
	if n.open = n.canOpen; !n.open || n.loaded {
		return
	}
	n.loaded = true
	for _, item := range n.shown.Children() {
		child := &node{id: RowID(n.id, item.Name), parent: n, call: n.call, item: item, isGroup: item.Value == nil}
		if !child.isGroup {
			child.id = RowID(n.owner().id, strconv.FormatInt(item.index, 10), item.Name)
		}
		t.read(child)
		n.children = append(n.children, child)
	}
}

func (t *tree) expand(n *node, open bool) {
	if !n.canOpen {
		return
	}
	t.preferences.edit(n.id, func(p *preference) { p.expanded, p.decided = open, true })
	if n.open = false; open {
		t.load(n)
	}
}

// with runs a function on the node of a visible row, and reports whether the tree has that row.
func (t *tree) with(id string, act func(*node)) bool {
	if !slices.ContainsFunc(t.rows(), func(r Row) bool { return r.ID == id }) {
		return false
	}
	t.reading.Lock()
	defer t.reading.Unlock()
	var found *node
	walk(t.roots, func(n *node) {
		if n.id == id {
			found = n
		}
	})
	if found != nil {
		act(found)
	}
	return found != nil
}

// freeze is for a tree whose stop is over. It keeps the rows' texts, and drops the values so that their module can be freed.
func (t *tree) freeze() {
	t.reading.Lock()
	defer t.reading.Unlock()
	walk(t.roots, func(n *node) {
		n.item, n.shown, n.origin, n.place, n.editText, n.canOpen = Item{}, Item{}, nil, Place{}, "", len(n.children) > 0
	})
	t.publish()
}

func walk(nodes []*node, visit func(*node)) {
	for _, n := range nodes {
		visit(n)
		walk(n.children, visit)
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
	v := n.item.Value.Unwrap()
	if v.Shape() == dwarfeval.Pointer && n.snapshot.Expandable {
		return v.Deref()
	}
	return v
}

// container returns the parent's object and the bits of it that n is, if n is part of it.
func (n *node) container() (*node, layout.Span, bool) {
	if n.parent == nil || n.item.Value == nil || n.parent.owner().item.Value == nil {
		return nil, layout.Span{}, false
	}
	owner := n.parent.owner()
	span, ok := n.item.Value.Within(owner.object())
	return owner, span, ok
}

func (n *node) locate() Place {
	if owner, span, ok := n.container(); ok {
		outer := owner.objectPlace()
		return Place{outer.Space, outer.Base + span.BitOffset, span.BitSize}
	}
	return placeOf(n.item.Value, n.id)
}

func (n *node) objectPlace() Place {
	if object := n.object(); object != n.item.Value {
		return placeOf(object, n.id+"*")
	}
	return n.place
}

// placeOf returns a value's place. A value that is not in memory gets the given space, which no other shares.
func placeOf(v *dwarfeval.Value, space string) Place {
	whole, _ := v.Within(v)
	if address, ok := v.Address(); ok {
		return Place{MemorySpace, int64(address) * 8, whole.BitSize}
	}
	return Place{Space: space, Bits: whole.BitSize}
}
