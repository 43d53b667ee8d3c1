package objfile

import "strings"

// IsReadOnly reports whether an address is in a data segment that the linker made of
// constants. Nothing stops a write there, but the compiler has relied on there being none.
// It is false if the module does not name its segments, or places them only when it runs.
func (w *Wasm) IsReadOnly(address uint64) bool {
	const activeInFirstMemory = 0
	c := w.sectionCursor(SectionData)
	for i := range c.Count() {
		if c.ULEB() != activeInFirstMemory {
			break
		}
		start, size := readConstant(&c), c.ULEB()
		if c.Skip(size); start.literal && address-uint64(start.value) < size {
			return strings.HasPrefix(w.names().segments.find(uint32(i)), ".rodata")
		}
	}
	return false
}
