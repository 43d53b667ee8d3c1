package symbols

import "slices"

// OwnSources lists those of Sources that are not from a toolchain.
func (m *Module) OwnSources() []string {
	return slices.DeleteFunc(slices.Clone(m.Sources()), isLibrary)
}
