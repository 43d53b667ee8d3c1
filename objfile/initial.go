package objfile

// InitialGlobal returns the number that a global starts with, if the module defines it as a constant.
func (w *Wasm) InitialGlobal(index uint32) (uint64, bool) {
	declared, _ := w.Interface()
	c := w.sectionCursor(SectionGlobal)
	for i := len(declared.Globals) - c.Count(); i < len(declared.Globals) && c.Err() == nil; i++ {
		valueType := c.ValueType()
		c.U8() // mutability
		if k := readConstant(&c); i == int(index) {
			if valueType == I32 {
				return uint64(uint32(k.value)), k.literal
			}
			return uint64(k.value), k.literal
		}
	}
	return 0, false
}

// InitialData returns the addresses between which the module's data segments lie. Both are 0 if it has none.
// It fails if a segment is placed only when the module runs.
func (w *Wasm) InitialData() (low, high uint64, ok bool) {
	const activeInFirstMemory = 0
	c := w.sectionCursor(SectionData)
	for i := range c.Count() {
		if c.ULEB() != activeInFirstMemory {
			return 0, 0, false
		}
		start, size := readConstant(&c), c.ULEB()
		if c.Skip(size); !start.literal || start.value < 0 || c.Err() != nil {
			return 0, 0, false
		}
		if high = max(high, uint64(start.value)+size); i == 0 || uint64(start.value) < low {
			low = uint64(start.value)
		}
	}
	return low, high, true
}
