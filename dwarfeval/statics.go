package dwarfeval

import (
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
)

// StaticEnd returns the address at which the last global that the debug information describes ends. A module does
// not record that for variables that start as zero. It reads every unit.
func (p *Program) StaticEnd() (end uint64) {
	for _, unit := range p.module.Info.Units() {
		for _, global := range unit.Globals() {
			expression, _ := global.Attr(debuginfo.AttrLocation).Block()
			pieces, err := location.Parse(expression, trust.FormatOf(global.Unit()))
			if err != nil || len(pieces) != 1 {
				continue
			}
			form, simple := pieces[0].Form(trust.IndexedAddress(global.Unit()))
			if size, sized := global.Type().Size(); simple && sized && form.HasAddress && !form.IsValue && form.Slot == (location.SlotID{}) {
				end = max(end, form.Address+uint64(size))
			}
		}
	}
	return end
}
