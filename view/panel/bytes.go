package panel

import (
	"cmp"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/view"
)

// bytesPerPage is how much of a large object the byte map shows at once.
const bytesPerPage = 256

// bytesState is the object whose byte map is on show.
type bytesState struct {
	id       string // of its row
	name     string
	value    *dwarfeval.Value // nil if nothing is selected
	link     view.Link
	selected layout.Span // the member that the user chose, if the object stands in for it
	page     int64

	address *uint64
	object  view.Object
	err     error
}

// selection returns the selected row. Until the user chooses one, that is a struct, if
// possible one passed by value.
func (p *Panel) selection() *node {
	if n := p.findNode(p.trees.selected); n != nil && n.value != nil {
		return n
	}
	for _, isChoice := range []func(dwarfeval.Snapshot) bool{isByValueStruct, view.IsStruct} {
		if i := slices.IndexFunc(p.variables, func(n *node) bool { return isChoice(view.Shown(n.snapshot)) }); i >= 0 {
			return p.variables[i]
		}
	}
	return nil
}

func isByValueStruct(s dwarfeval.Snapshot) bool { return s.ByValue && view.IsStruct(s) }

// readSelection reads what the byte map and the memory view show.
func (p *Panel) readSelection() {
	defer p.readMemory()
	old, n := p.bytes, p.selection()
	if n == nil {
		p.bytes = bytesState{id: old.id, page: old.page}
		return
	}
	var member layout.Span
	// A scalar is best seen among its neighbours.
	if owner, span, ok := n.container(); ok && n.snapshot.Layout == nil && !n.snapshot.Expandable {
		n, member = owner, span
	}
	p.bytes = bytesState{id: n.id, name: n.name, value: n.value, link: n.place.Link, selected: member}
	target := n.object()
	leadsToStruct := n.snapshot.Target != nil || n.snapshot.Layout == nil && target.Type.Underlying().IsRecord()
	if target != n.value && (member.BitSize > 0 || leadsToStruct) {
		p.bytes.name, p.bytes.value, p.bytes.link = "*"+n.name, target, n.objectPlace().Link
	}
	if member.BitSize > 0 {
		p.bytes.page = member.BitOffset / 8 / bytesPerPage
	} else if old.id == n.id {
		p.bytes.page = old.page
	}
	p.bytes.read()
}

func (b *bytesState) read() {
	if b.object.Layout, b.err = b.value.Layout(); b.err != nil || b.value.Err != nil {
		b.err = cmp.Or(b.value.Err, b.err)
		return
	}
	snapshot := b.value.Snapshot(dwarfeval.SnapshotOptions{Bytes: true})
	b.address, b.page = snapshot.Address, min(b.page, b.lastPage())
	from := b.page * bytesPerPage
	switch size := b.object.Layout.Size; {
	case snapshot.Layout != nil && from < int64(len(snapshot.Bytes)):
		b.object = view.ObjectOf(snapshot)
	case b.address != nil:
		b.object.From, b.object.Missing = from, nil
		b.object.Data, b.err = readBytes(b.value.Frame(), *b.address+uint64(from), min(size-from, bytesPerPage))
	default:
		b.object.Data, b.err = b.value.Bytes()
	}
}

func (b *bytesState) lastPage() int64 { return max(b.object.Layout.Size-1, 0) / bytesPerPage }

func readBytes(frame *dwarfeval.Frame, address uint64, count int64) ([]byte, error) {
	return frame.At(debuginfo.ArrayOf(debuginfo.NewBase("byte", debuginfo.EncodingUnsigned, 1), count), address).Bytes()
}

func (p *Panel) doBytes(a Action) {
	if page, err := strconv.ParseInt(a.ID, 10, 64); err == nil && page >= 0 && p.bytes.value != nil {
		p.bytes.page = page
		p.bytes.read()
	}
}

func (p *Panel) bytesHTML() g.Node {
	b := &p.bytes
	switch {
	case len(p.pause.frames) == 0:
		return view.Empty("Not paused")
	case b.value == nil:
		return view.Empty("Select a value to see its bytes")
	case b.err != nil:
		return view.Empty(cmp.Or(b.name, "This value") + " has no bytes to show: " + b.err.Error())
	}
	window := layout.Span{BitOffset: b.page * bytesPerPage * 8, BitSize: bytesPerPage * 8}
	where := "not in memory"
	if b.address != nil {
		where = view.Hex(*b.address)
	}
	return h.Div(h.Class("ws-inset"),
		h.Div(h.Class("ws-line ws-mono"),
			clipped("ws-name", b.name), clipped("ws-grow", b.object.Layout.Name), h.Span(h.Class("ws-dim"), g.Text(where))),
		b.object.Totals(),
		g.If(b.lastPage() > 0, b.pagerHTML()),
		view.ByteMap{Object: b.object, Window: window, Link: b.link, Selected: b.selected}.HTML(),
		b.object.Warnings())
}

func (b *bytesState) pagerHTML() g.Node {
	turn := func(icon, label string, page int64) g.Node {
		return iconButton(icon, "bytes.page", label, h.Data("id", strconv.FormatInt(page, 10)), g.If(page < 0 || page > b.lastPage(), h.Disabled()))
	}
	from := b.page * bytesPerPage
	return h.Div(h.Class("ws-line ws-dim"), turn("previous", "Previous bytes", b.page-1), turn("next", "Next bytes", b.page+1),
		g.Textf("Bytes %d to %d", from, min(from+bytesPerPage, b.object.Layout.Size)-1))
}
