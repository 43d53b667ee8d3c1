package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/internal/warmup"
	"github.com/wasmscope/wasmscope/layout"
)

// A watchpoint is a breakpoint with the location "watch EXPRESSION", and [Model.AddBreakpoint] takes one as
// it does any other. This file finds the expression for a row or a byte that the user points at.

// selectedFrame returns the selected frame if it is a WebAssembly frame of a stop that still lasts.
func (m *Model) selectedFrame() *debugger.Frame {
	stop, index := m.Selected()
	if stop == nil || stop.Thread.Stop() != stop || index >= len(stop.Frames) || stop.Frames[index].JavaScript {
		return nil
	}
	return stop.Frames[index]
}

// ToggleWatchpoint removes the watchpoint that is on the value of a row, or else adds one.
func (m *Model) ToggleWatchpoint(ctx context.Context, id string) error {
	var found Breakpoint
	expression, err := "", errors.New("this value is from an earlier pause")
	for _, t := range m.trees() {
		t.with(id, func(n *node) {
			if found = WatchpointOn(m.Breakpoints(), n.item.Name, n.place); found.ID == 0 && n.item.Value != nil {
				expression, err = m.spellWatchpoint(n.item.Value, n.lineage().Expression())
			}
		})
	}
	if found.ID != 0 {
		return m.RemoveBreakpoint(ctx, found.ID)
	}
	if err == nil {
		_, err = m.AddBreakpoint(ctx, debugger.BreakpointSpec{Location: debugger.WatchLocation(expression)})
	}
	return err
}

// spellWatchpoint returns an expression for a watchpoint on a value. The value's usual expression will
// not do if it means other bytes in the selected frame, or if a watchpoint with it is on other bytes.
func (m *Model) spellWatchpoint(v *dwarfeval.Value, usual string) (string, error) {
	region, err := v.Region()
	if err != nil {
		return "", fmt.Errorf("cannot watch %s: %w", v.Name, err)
	}
	frame := m.selectedFrame()
	isTaken := frame != nil && slices.ContainsFunc(m.Breakpoints(), func(b Breakpoint) bool {
		return b.Watched() == usual && b.In == frame.Function && b.Watching != nil && b.Watching.Address != region.Address
	})
	candidates := []string{usual, fmt.Sprintf("*(%s *)%#x", v.TypeName(), region.Address)}
	if isTaken {
		candidates = candidates[1:]
	}
	for _, candidate := range candidates {
		if found, err := m.current().peek(candidate); err == nil && bitsInMemory(found) == bitsInMemory(v) {
			return candidate, nil
		}
	}
	return byteRange(region.Address, region.Size), nil
}

func byteRange(address, size uint64) string { return fmt.Sprintf("%#x..+%d", address, size) }

// bitsInMemory returns a value's bits, counted from address 0. It has none if it is not in memory.
func bitsInMemory(v *dwarfeval.Value) layout.Span {
	region, err := v.Region()
	if err != nil {
		return layout.Span{}
	}
	return layout.Span{BitOffset: int64(region.Address)*8 + region.Bits.BitOffset, BitSize: region.Bits.BitSize}
}

// A Cell is a byte or a bit of memory that the user has picked in a byte map or in the memory view.
type Cell struct {
	// Bits counts from address 0. It is empty if no cell is picked.
	Bits layout.Span
	// Expressions are the ways to watch it: as the member or the padding that it is part of, and by itself.
	Expressions []string
}

// PickCell sets [State.Cell] to some bits of memory, counted from address 0. Picking them again clears it.
func (m *Model) PickCell(bits layout.Span) {
	var r *reading
	var page BytePage
	var cell Cell
	if m.read(func() { r, page, cell = m.shown, m.focus.bytes, m.shown.cell }); cell.Bits == bits || bits.BitOffset < 0 {
		m.change(Bytes|Memory, func() { r.cell = Cell{} })
		return
	}
	cell = Cell{Bits: bits}
	for _, t := range m.trees() {
		t.with(page.Row, func(n *node) { cell.Expressions = n.spellCell(page, bits) })
	}
	cell.Expressions = append(cell.Expressions, byteRange(uint64(bits.BitOffset/8), 1))
	m.change(Bytes|Memory, func() { r.cell = cell })
}

// spellCell returns expressions for what covers some bits of memory, if they are in the node's byte map.
func (n *node) spellCell(page BytePage, bits layout.Span) (expressions []string) {
	if page.Address == nil || page.Layout == nil || n.item.Value == nil || n.lineage().Expression() == "" {
		return nil
	}
	object := n.lineage().Expression()
	if page.Place != n.place { // The map shows what the row points to.
		object = "*" + operand(object)
	}
	for _, run := range page.Layout.Runs(layout.Span{BitOffset: bits.BitOffset - int64(*page.Address)*8, BitSize: 1}) {
		if whole, _ := n.findCovering(bits, object); run.IsPadding() && whole != "" {
			return []string{"padding(" + object + ")"}
		}
		for _, path := range run.Paths {
			member, v := n.findCovering(bits, append(n.pathSpellings(path), object)...)
			if member == "" {
				continue
			}
			expressions = append(expressions, member)
			// A layout takes an array of scalars as one member, but one element is often what is wanted.
			if indices := indicesOf(v, uint64(bits.BitOffset/8)); indices != "" {
				expressions = append(expressions, operand(member)+indices)
			}
		}
	}
	return slices.Compact(expressions)
}

// pathSpellings lists the ways in which source may name a member that a layout has at a path. After them come
// those of the members around it, since source cannot name some, such as a field of a Rust enum.
func (n *node) pathSpellings(path string) (spellings []string) {
	for ; path != ""; path = path[:max(0, strings.LastIndexByte(path, '.'))] {
		if n.item.Value.Frame().Language() == debuginfo.LanguageRust {
			path = tupleField().ReplaceAllString(path, "$1")
		}
		spellings = append(spellings, slices.DeleteFunc(n.lineage().spellings(path), func(s string) bool { return !strings.HasSuffix(s, path) })...)
	}
	return spellings
}

// tupleField matches DWARF's name for a field of a Rust tuple.
var tupleField = warmup.Regexp(`\b__(\d+)\b`)

// findCovering returns the first of some expressions whose value lies on some bits of memory, or "".
func (n *node) findCovering(bits layout.Span, candidates ...string) (string, *dwarfeval.Value) {
	for _, candidate := range candidates {
		if v, err := expr.Read(n.item.Value.Frame(), candidate); err == nil && bitsInMemory(v).Overlaps(bits) {
			return candidate, v
		}
	}
	return "", nil
}

// indicesOf returns the indices of the element that holds an address, such as "[1][2]", or "" if v is no array.
func indicesOf(v *dwarfeval.Value, address uint64) string {
	element, index := v.PartAt(address)
	if !strings.HasPrefix(index, "[") {
		return ""
	}
	return index + indicesOf(element, address)
}

// WatchpointOn returns the enabled watchpoint that is on exactly the value with a name and a place. Its ID
// is 0 if there is none.
func WatchpointOn(list []Breakpoint, name string, place Place) Breakpoint {
	for _, b := range list {
		if b.Watching == nil || b.Disabled || place.Space != MemorySpace || strings.HasPrefix(b.Watched(), "padding(") {
			continue
		}
		// Bit-fields share their bytes, so only the name tells them apart.
		isWholeBytes := place.Base%8 == 0 && place.Bits%8 == 0
		if int64(b.Watching.Address) == place.Base/8 && int64(b.Watching.Size) == (place.Base%8+place.Bits+7)/8 &&
			(isWholeBytes || strings.HasSuffix(b.Watched(), name)) {
			return b
		}
	}
	return Breakpoint{}
}
