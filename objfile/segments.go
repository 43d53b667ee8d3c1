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

// DataBounds returns the part of the first memory that data segments fill at constant addresses. Variables that
// start as zero lie after it. A threaded or relocatable module places its data at run time, and has no such part.
func (w *Wasm) DataBounds() (start, end uint64, ok bool) {
	const passive, activeInNamedMemory = 1, 2
	c := w.sectionCursor(SectionData)
	for n := c.Count(); n > 0 && c.Err() == nil; n-- {
		var at constant
		if form := c.ULEB(); form != passive {
			inFirst := form != activeInNamedMemory || c.ULEB() == 0
			at = readConstant(&c)
			at.literal = at.literal && inFirst && at.value >= 0
		}
		if size := len(c.Bytes(c.ULEB())); at.literal && size > 0 {
			if !ok || uint64(at.value) < start {
				start = uint64(at.value)
			}
			end, ok = max(end, uint64(at.value)+uint64(size)), true
		}
	}
	return start, end, ok
}
