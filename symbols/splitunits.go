package symbols

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// SplitUnits counts the units whose entries are in a .dwo or .dwp file, by whether that was found. It seeks them all.
func (m *Module) SplitUnits() (found, missing int) {
	if m.Info == nil {
		return 0, 0
	}
	for _, unit := range m.Info.Units() {
		if _, isSplit := unit.Split(); isSplit && unit.IsComplete() {
			found++
		} else if isSplit {
			missing++
		}
	}
	return found, missing
}

// HasSplitUnits reports whether any unit has its entries in a .dwo or .dwp file. It seeks none of them.
func (m *Module) HasSplitUnits() bool {
	return m.Info != nil && slices.ContainsFunc(m.Info.Units(), func(unit *debuginfo.Unit) bool {
		_, isSplit := unit.Split()
		return isSplit
	})
}
