package dwarfeval

import (
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// vtables holds the type that each of Rust's vtables is for, by the table's address.
// It is nil where the compiler merged the tables of different types.
type vtables struct {
	once  sync.Once
	types map[uint64]*debuginfo.Type
}

// Implementor gives the concrete type of a trait object, or nil.
func (f *Frame) Implementor(vtable *Value) *debuginfo.Type {
	address, err := vtable.Uint()
	if err != nil {
		return nil
	}
	known := &f.program.vtables
	known.once.Do(func() { known.types = f.findVTables() })
	return known.types[address]
}

func (f *Frame) findVTables() map[uint64]*debuginfo.Type {
	types := map[uint64]*debuginfo.Type{}
	for _, unit := range f.program.module.Info.AllUnits() {
		if unit.Language() != debuginfo.LanguageRust {
			continue
		}
		for _, e := range unit.Globals() {
			if !strings.HasSuffix(e.Name(), "{vtable}") {
				continue
			}
			place, err := f.Place(Variable{entry: e, Kind: Global})
			if err != nil || place.Slot.Space != 0 || len(place.Offsets) != 1 {
				continue
			}
			address, t := uint64(place.Offsets[0]), e.Type().Entry.Ref(debuginfo.AttrContainingType).AsType()
			if other, seen := types[address]; seen && (other == nil || other.Name() != t.Name()) {
				t = nil
			}
			types[address] = t
		}
	}
	return types
}
