package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// The methods here take the ID of a [Row]. They ignore one that is no longer on show.

// editRow runs a function on a row's node, and shows what that did.
func (m *Model) editRow(id string, edit func(*tree, *node)) {
	for _, t := range m.trees() {
		if t.with(id, func(n *node) { edit(t, n); t.publish() }) {
			m.readFocus()
			m.notify(Change{Parts: valueParts})
			return
		}
	}
}

// prefer changes how a row is shown, and reads it again.
func (m *Model) prefer(id string, change func(*preference)) {
	m.editRow(id, func(t *tree, n *node) {
		if n.item.Value != nil {
			m.rows.edit(id, change)
			t.read(n)
		}
	})
}

// SelectRow makes a row the one whose bytes and memory are shown.
func (m *Model) SelectRow(id string) {
	m.editRow(id, func(*tree, *node) { m.read(func() { m.focus.row = id }) })
}

// ToggleRow expands or collapses a row.
func (m *Model) ToggleRow(id string) {
	m.editRow(id, func(t *tree, n *node) { t.expand(n, !n.open) })
}

// PickRow selects a row and expands it. It collapses only a group or the row that was selected
// already, because the first pick of an open struct is to see its bytes.
func (m *Model) PickRow(id string) {
	m.editRow(id, func(t *tree, n *node) {
		var before string
		m.read(func() { before, m.focus.row = m.focus.row, id })
		t.expand(n, !n.open || before != id && !n.isGroup)
	})
}

// ToggleRaw switches a row between its formatted view and the members that DWARF describes.
func (m *Model) ToggleRaw(id string) {
	m.prefer(id, func(p *preference) { p.raw, p.expanded = !p.raw, true })
}

// ToggleDetails opens or closes a row's [Details].
func (m *Model) ToggleDetails(id string) {
	m.prefer(id, func(p *preference) { p.detailed = !p.detailed })
}

// SetRowFormat says how the integers in a row and under it are written.
func (m *Model) SetRowFormat(id string, format dwarfeval.Format) {
	m.prefer(id, func(p *preference) { p.format, p.hasFormat = format, true })
}

// SetFormat says how the integers in all rows are written.
func (m *Model) SetFormat(format dwarfeval.Format) {
	m.rows.setCommonFormat(format)
	m.Reread()
}

// Assign is the function [Assign] for a row's variable.
func (m *Model) Assign(id, expression string) error {
	err := errors.New("this value is from an earlier pause")
	for _, t := range m.trees() {
		t.with(id, func(n *node) {
			if n.item.Value == nil {
				return
			}
			if err = Assign(n.item.Value, expression); err == nil {
				t.read(n)
				t.publish()
			}
		})
	}
	if err == nil {
		m.written()
	}
	return err
}

// Assign writes the value of an expression to a variable. Unlike an assignment in C, it refuses a number
// that the variable cannot hold.
func Assign(target *dwarfeval.Value, expression string) error {
	if err := checkFits(target, expression); err != nil {
		return err
	}
	return expr.Assign(target, expression)
}

// checkFits fails if an expression gives a number that an integer would not keep as it is.
func checkFits(target *dwarfeval.Value, expression string) error {
	typed, err := expr.Read(target.Frame(), expression)
	if err != nil || target.Kind() != dwarfeval.KindInteger {
		return nil // Assigning gives the reason.
	}
	size, signed, _ := dwarfeval.NumberFormat(target.Unwrap().Type)
	bits := uint(cmp.Or(target.BitField(), int64(size)))
	low, limit := new(big.Int), new(big.Int).Lsh(big.NewInt(1), bits)
	if signed {
		low.Neg(new(big.Int).Rsh(limit, 1))
		// A negative number is shown in these bases as its bits, and may be typed so too.
		if text := strings.ToLower(expression); !strings.HasPrefix(text, "0x") && !strings.HasPrefix(text, "0b") {
			limit.Rsh(limit, 1)
		}
	}
	number, _ := typed.Primitive() // Assigning gives the reason.
	if number.Kind == dwarfeval.KindFloat {
		if number.Float != math.Trunc(number.Float) || math.IsInf(number.Float, 0) {
			return fmt.Errorf("%v is not a whole number", number.Float)
		}
		number.Int, _ = big.NewFloat(number.Float).Int(nil)
	}
	if n := number.Int; n != nil && (n.Cmp(low) < 0 || n.Cmp(limit) >= 0) {
		return fmt.Errorf("%d does not fit: %s holds %d to %d", n, cmp.Or(target.Name, "this"), low, limit.Sub(limit, big.NewInt(1)))
	}
	return nil
}
