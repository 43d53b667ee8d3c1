package objfile

import "iter"

// StartFunction returns the function that runs when the module is instantiated, if there is one.
func (w *Wasm) StartFunction() (uint32, bool) {
	section, ok := w.Section(SectionStart)
	c := cursorOver(section.Data)
	index := c.ULEB()
	return uint32(index), ok && c.Err() == nil
}

// TableFunctions yields the functions that the module puts in its first table, which are those that pointers can call.
func (w *Wasm) TableFunctions() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, segment := range w.elements() {
			for _, function := range segment.functions {
				if !yield(function) {
					return
				}
			}
		}
	}
}
