package symbols

import (
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// UnknownType returns the error for a name that no type of the module has, with near matches.
func (m *Module) UnknownType(name string) error {
	known := func(yield func(string) bool) {
		for _, u := range m.Info.AllUnits() {
			for e := range u.Named(debuginfo.NameType) {
				if stem, _, _ := strings.Cut(e.Name(), "<"); stem != "" && !yield(stem) {
					return
				}
			}
		}
	}
	return unknown("type", name, known, func(name string) string {
		stem, _, _ := strings.Cut(name, "<")
		return stem[strings.LastIndexAny(stem, ": ")+1:]
	})
}
