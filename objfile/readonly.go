package objfile

import "strings"

// IsReadOnly reports whether an address is in a data segment that the linker made of
// constants. Nothing stops a write there, but the compiler has relied on there being none.
// It is false if the module does not name its segments, or places them only when it runs.
func (w *Wasm) IsReadOnly(address uint64) bool {
	const segmentNames, activeInFirstMemory = 9, 0
	var names nameMap
	for c := cursorOver(w.Custom("name")); c.Len() > 0; {
		if kind, payload := c.U8(), c.Bytes(c.ULEB()); kind == segmentNames {
			names = readNameMap(payload)
		}
	}
	c := w.sectionCursor(SectionData)
	for i := range c.Count() {
		if c.ULEB() != activeInFirstMemory {
			break
		}
		start, size := readConstant(&c), c.ULEB()
		if c.Skip(size); start.literal && address-uint64(start.value) < size {
			return strings.HasPrefix(names.find(uint32(i)), ".rodata")
		}
	}
	return false
}
