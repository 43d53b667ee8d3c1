package inspect

import (
	"cmp"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/layout"
)

// BytesPerPage is how much of a large object a [BytePage] has.
const BytesPerPage = 256

// A BytePage is part of the bytes of the selected value.
type BytePage struct {
	// Row is the ID of the value's row. It is empty if nothing is selected.
	Row  string
	Name string
	Err  error

	Layout  *layout.Layout
	Place   Place
	Address *uint64 // nil if it is not in memory
	// Member is set if the user selected a scalar, which is shown within its object. It is that scalar's bits.
	Member layout.Span
	// Page counts from 0.
	Page int64
	// Data holds the object's bytes from offset From on, of which the bits Missing could not be had.
	Data    []byte
	From    int64
	Missing []layout.Span
}

// LastPage is the number of the object's last page.
func (b BytePage) LastPage() int64 { return max(b.Layout.Size-1, 0) / BytesPerPage }

// focus is the selected row, with what is shown of its bytes and of memory.
type focus struct {
	row string
	// turned holds the page that the user last turned to, and the row and member that it was for.
	turned  BytePage
	request memoryRequest

	turn   int // counts the readings, so that an older one cannot replace a newer one
	bytes  BytePage
	memory MemoryPage
}

// Shown returns the object that a value's text describes: behind a Rust reference or a smart
// pointer, that is the target.
func Shown(s dwarfeval.Snapshot) dwarfeval.Snapshot {
	if s.Target != nil {
		return *s.Target
	}
	return s
}

// IsStruct reports whether a value is a struct, union or sum type whose bytes are what it shows.
// Those of a string, a container or a smart pointer only lead to its content.
func IsStruct(s dwarfeval.Snapshot) bool {
	if s.Layout == nil || s.Layout.Kind == layout.Array {
		return false
	}
	return s.Shape == dwarfeval.Record || s.Shape == dwarfeval.Tuple || s.Layout.Kind == layout.Enum
}

func isByValueStruct(s dwarfeval.Snapshot) bool { return s.ByValue && IsStruct(s) }

// TurnBytes shows another page of the selected value's bytes.
func (m *Model) TurnBytes(page int64) {
	m.read(func() {
		m.focus.turned = BytePage{Row: m.focus.bytes.Row, Member: m.focus.bytes.Member, Page: max(page, 0)}
	})
	m.readFocus()
	m.notify(Change{Parts: Bytes})
}

// readFocus reads the bytes of the selected row, and the memory view.
func (m *Model) readFocus() {
	if !m.isObserved(Bytes | Memory) {
		return
	}
	var f focus
	var r *reading
	m.read(func() {
		m.focus.turn++
		f, r = m.focus, m.shown
	})
	f.bytes = BytePage{}
	trees := m.trees()
	for _, id := range []string{f.row, defaultRow(r.variables.rows())} {
		for _, t := range trees {
			if f.bytes.Row == "" {
				t.with(id, f.readBytes)
			}
		}
	}
	if scope, err := r.variablesScope(); err != nil || !m.isObserved(Memory) {
		f.memory = MemoryPage{Expression: f.request.expression, Type: f.request.typeName}
	} else {
		f.readMemory(r, scope)
	}
	m.read(func() {
		if m.focus.turn == f.turn {
			m.focus.bytes, m.focus.memory, m.focus.request.scrolled = f.bytes, f.memory, f.request.scrolled
		}
	})
}

// defaultRow is selected until the user chooses: a struct, if possible one passed by value.
func defaultRow(variables []Row) string {
	for _, isChoice := range []func(dwarfeval.Snapshot) bool{isByValueStruct, IsStruct} {
		if i := slices.IndexFunc(variables, func(r Row) bool { return r.Level == 1 && isChoice(Shown(r.Snapshot)) }); i >= 0 {
			return variables[i].ID
		}
	}
	return ""
}

func (f *focus) readBytes(n *node) {
	if n.item.Value == nil {
		return
	}
	var member layout.Span
	// A scalar is best seen among its neighbours.
	if owner, span, ok := n.container(); ok && n.snapshot.Layout == nil && !n.snapshot.Expandable {
		n, member = owner, span
	}
	b, v := BytePage{Row: n.id, Name: n.item.Name, Place: n.place, Member: member}, n.item.Value
	target := n.object()
	leadsToStruct := n.snapshot.Target != nil || n.snapshot.Layout == nil && target.Type.Underlying().IsRecord()
	if target != v && (member.BitSize > 0 || leadsToStruct) {
		b.Name, b.Place, v = "*"+b.Name, n.objectPlace(), target
	}
	if b.Page = member.BitOffset / 8 / BytesPerPage; f.turned.Row == n.id && f.turned.Member == member {
		b.Page = f.turned.Page
	}
	b.read(v)
	f.bytes = b
}

func (b *BytePage) read(v *dwarfeval.Value) {
	if b.Layout, b.Err = v.Layout(); b.Err != nil || v.Err != nil {
		b.Err = cmp.Or(v.Err, b.Err)
		return
	}
	snapshot := v.Snapshot(dwarfeval.SnapshotOptions{Bytes: true})
	b.Address, b.Page = snapshot.Address, min(b.Page, b.LastPage())
	switch from := b.Page * BytesPerPage; {
	case snapshot.Layout != nil && from < int64(len(snapshot.Bytes)):
		b.Layout, b.Data, b.Missing = snapshot.Layout, snapshot.Bytes, snapshot.Missing
	case b.Address != nil:
		b.From = from
		b.Data, b.Err = readBytes(v.Frame(), *b.Address+uint64(from), min(b.Layout.Size-from, BytesPerPage))
	default:
		b.Data, b.Err = v.Bytes()
	}
}

func readBytes(frame *dwarfeval.Frame, address uint64, count int64) ([]byte, error) {
	return frame.At(debuginfo.ArrayOf(debuginfo.NewBase("byte", debuginfo.EncodingUnsigned, 1), count), address).Bytes()
}

// RecordLayout returns the layout of the struct whose members are a value's children, or nil.
func RecordLayout(v *dwarfeval.Value) *layout.Layout {
	if v = v.Unwrap(); v.Shape() == dwarfeval.Pointer {
		v = v.Deref()
	}
	if !v.Type.Underlying().IsRecord() || v.IsFormatted() {
		return nil
	}
	l, _ := v.Layout() // Without one there is no padding to show.
	return l
}
