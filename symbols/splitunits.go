package symbols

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
