package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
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
	scope, object := n.item.Value.Frame(), n.lineage().Expression()
	covers := func(expression string) *dwarfeval.Value {
		if v, err := expr.Read(scope, expression); err == nil && bitsInMemory(v).Overlaps(bits) {
			return v
		}
		return nil
	}
	if page.Place != n.place { // The map shows what the row points to.
		object = "*" + operand(object)
	}
	for _, run := range page.Layout.Runs(layout.Span{BitOffset: bits.BitOffset - int64(*page.Address)*8, BitSize: 1}) {
		if run.IsPadding() && covers(object) != nil {
			return []string{"padding(" + object + ")"}
		}
		for _, path := range run.Paths {
			candidates := append(n.lineage().spellings(path), operand(object)+"."+path)
			if path == "" {
				candidates = []string{object}
			}
			if i := slices.IndexFunc(candidates, func(c string) bool { return covers(c) != nil }); i >= 0 {
				expressions = append(expressions, candidates[i])
				// A layout takes an array of scalars as one member, but one element is often what is wanted.
				if _, index := covers(candidates[i]).PartAt(uint64(bits.BitOffset / 8)); strings.HasPrefix(index, "[") {
					expressions = append(expressions, operand(candidates[i])+index)
				}
			}
		}
	}
	return expressions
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
