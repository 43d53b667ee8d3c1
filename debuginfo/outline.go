package debuginfo

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

// maxEntryDepth bounds how deeply entries nest, and so every recursion over them: in a Worker,
// Go recurses on the small stack of JavaScript.
const maxEntryDepth = 1024

// outline is what one pass over a unit learns, decoding next to nothing: how entries
// nest, and where the things are that can be looked up. It holds no pointers.
type outline struct {
	parents     []parentEntry // the entries that have children, by offset
	functions   []uint32      // those with live code
	removed     []uint32      // those whose code is dead
	inlined     []uint32
	variables   []uint32 // outside any function
	types       []uint32 // definitions
	enumerators []uint32
}

type parentEntry struct {
	offset, end uint32
	parent      int32 // index in parents
}

// scratchOutlines lets a scan grow its lists in reused memory, then copy out what it needs.
var scratchOutlines = sync.Pool{New: func() any { return new(outline) }}

func (u *Unit) getOutline() *outline {
	return u.outline.get(func() *outline {
		if !u.load() {
			return &outline{}
		}
		s := scratchOutlines.Get().(*outline)
		defer scratchOutlines.Put(s)
		*s = outline{s.parents[:0], s.functions[:0], s.removed[:0], s.inlined[:0], s.variables[:0], s.types[:0], s.enumerators[:0]}
		if err := s.scan(u); err != nil {
			u.report("the entries", err)
		}
		s.setAsideRemoved(u)
		return &outline{
			slices.Clone(s.parents), slices.Clone(s.functions), slices.Clone(s.removed), slices.Clone(s.inlined),
			slices.Clone(s.variables), slices.Clone(s.types), slices.Clone(s.enumerators),
		}
	})
}

func (o *outline) scan(u *Unit) error {
	b, table := u.bytes, u.abbrevs
	open, depth := int32(-1), 0
	functionDepth := math.MaxInt // of the outermost function that is open
	for pos := int(u.headerSize); pos < len(b); {
		offset, code := uint32(pos), uint64(b[pos])
		if pos++; code >= 0x80 {
			c := objfile.NewCursor(b[offset:])
			if code = c.ULEB(); c.Err() != nil {
				return c.Err()
			}
			pos = int(offset) + c.Pos()
		}
		if code == 0 {
			if depth > 0 {
				o.parents[open].end = uint32(pos)
				open = o.parents[open].parent
				if depth--; depth == functionDepth {
					functionDepth = math.MaxInt
				}
			}
			continue
		}
		a := table.find(code)
		if a == nil {
			return fmt.Errorf("no entry starts at %#x", u.offset+uint64(offset))
		}
		if len(a.steps) == 0 {
			pos += a.tail
		} else {
			pos = a.skip(b, pos, u.format)
		}
		if pos > len(b) {
			return fmt.Errorf("the entry at %#x is damaged", u.offset+uint64(offset))
		}
		if !a.declaration {
			o.note(a, offset, depth > functionDepth)
		}
		if a.hasChildren {
			if a.tag == TagSubprogram {
				functionDepth = min(functionDepth, depth)
			}
			o.parents = append(o.parents, parentEntry{offset, uint32(len(b)), open})
			open = int32(len(o.parents) - 1)
			if depth++; depth > maxEntryDepth {
				return errors.New("entries nest too deeply")
			}
		}
	}
	return nil
}

// setAsideRemoved keeps the functions with code. In C++ most are copies that the linker dropped.
func (o *outline) setAsideRemoved(u *Unit) {
	o.functions = slices.DeleteFunc(o.functions, func(offset uint32) bool {
		e := u.EntryAt(uint64(offset))
		low, live := e.OwnAttr(AttrLowPC).Address()
		if live {
			live = !u.IsDead(low)
		} else if ranges := e.Ranges(); len(ranges) > 0 {
			low, live = ranges[0].Low, true
		}
		if !live {
			o.removed = append(o.removed, offset)
		}
		return !live || u.isDisplaced(low)
	})
}

func (o *outline) note(a *abbrev, offset uint32, inFunction bool) {
	switch a.tag {
	case TagSubprogram:
		if a.hasCode {
			o.functions = append(o.functions, offset)
		}
	case TagInlinedSubroutine:
		o.inlined = append(o.inlined, offset)
	case TagVariable:
		if !inFunction {
			o.variables = append(o.variables, offset)
		}
	case TagStructureType, TagClassType, TagUnionType, TagEnumerationType, TagTypedef, TagBaseType:
		o.types = append(o.types, offset)
	case TagEnumerator:
		o.enumerators = append(o.enumerators, offset)
	}
}

// before returns the index of the last parent that starts before offset, or -1.
func (o *outline) before(offset uint32) int32 {
	return int32(sort.Search(len(o.parents), func(i int) bool { return o.parents[i].offset >= offset })) - 1
}

// end returns where the children of the entry at offset end. If the scan never reached the
// entry, that is past the unit.
func (o *outline) end(offset uint32) int {
	if i := int(o.before(offset)) + 1; i < len(o.parents) && o.parents[i].offset == offset {
		return int(o.parents[i].end)
	}
	return math.MaxInt
}

func (o *outline) parent(offset uint32) (uint32, bool) {
	for i := o.before(offset); i >= 0; i = o.parents[i].parent {
		if o.parents[i].end > offset {
			return o.parents[i].offset, true
		}
	}
	return 0, false
}
