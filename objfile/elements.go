package objfile

import "fmt"

// constant is what a constant expression is known to hold without running the module.
type constant struct {
	value    int64
	literal  bool // a lone i32.const or i64.const
	relative bool // a lone global.get, whose index is value
}

func readConstant(c *Cursor) (k constant) {
	for count := 0; c.Err() == nil; count++ {
		var next constant
		switch op := c.U8(); op {
		case 0x0b: // end
			if count != 1 {
				return constant{}
			}
			return k
		case 0x41, 0x42: // i32.const, i64.const
			next = constant{value: c.SLEB(), literal: true}
		case 0x23: // global.get
			next = constant{value: int64(c.ULEB()), relative: true}
		case 0x43: // f32.const
			c.Skip(4)
		case 0x44: // f64.const
			c.Skip(8)
		case 0xd0, 0xd2: // ref.null, ref.func
			c.SLEB()
		case 0x6a, 0x6b, 0x6c, 0x7c, 0x7d, 0x7e: // add, sub, mul
		case 0xfd: // v128.const
			c.ULEB()
			c.Skip(16)
		case 0xfb:
			skipGCConstant(c)
		default:
			c.Fail(fmt.Errorf("opcode %#x in a constant expression", op))
		}
		k = next
	}
	return constant{}
}

func skipGCConstant(c *Cursor) {
	const arrayNewFixed = 8
	op := c.ULEB()
	if op <= arrayNewFixed { // allocations name a type
		c.ULEB()
	}
	if op == arrayNewFixed {
		c.ULEB()
	}
}

type elementSegment struct {
	offset    constant
	functions []uint32
}

// TableFunction returns the function that the module puts at a slot of its first table, which
// is what a function pointer holds. A relocatable module places its functions after a base
// that global gives; that may be nil.
func (w *Wasm) TableFunction(slot uint64, global func(index uint32) (uint64, bool)) (uint32, bool) {
	for _, segment := range w.elements() {
		base, known := uint64(segment.offset.value), segment.offset.literal
		if segment.offset.relative && global != nil {
			base, known = global(uint32(segment.offset.value))
		}
		if known && slot >= base && slot-base < uint64(len(segment.functions)) {
			return segment.functions[slot-base], true
		}
	}
	return 0, false
}

// readElements keeps the active segments of table 0, up to the first of another form:
// compilers of linear-memory languages write no other.
func (w *Wasm) readElements() (segments []elementSegment) {
	const activeInFirstTable, activeInNamedTable = 0, 2
	c := w.sectionCursor(SectionElement)
	for range c.Count() {
		form := c.ULEB()
		if form != activeInFirstTable && (form != activeInNamedTable || c.ULEB() != 0) {
			break
		}
		segment := elementSegment{offset: readConstant(&c)}
		if form == activeInNamedTable {
			c.U8() // element kind
		}
		for range c.Count() {
			segment.functions = append(segment.functions, uint32(c.ULEB()))
		}
		if c.Err() != nil {
			break
		}
		segments = append(segments, segment)
	}
	return segments
}
