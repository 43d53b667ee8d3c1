package symbols

import "cmp"

// Advice is how the user can supply what a module lacks. That differs between the command line, the page and
// the extension, so messages end with these words. The zero value has the command line's.
type Advice struct {
	DebugFile string // such as "drop it here"
	Sources   string // such as "drop them here"
}

// Advice returns the words that the module was opened with.
func (m *Module) Advice() Advice {
	return Advice{
		DebugFile: cmp.Or(m.options.Advice.DebugFile, "add it or its folder to the debug file locations (--debug)"),
		Sources:   cmp.Or(m.options.Advice.Sources, "run from the folder that holds them, or pass --source-map FROM=TO"),
	}
}
