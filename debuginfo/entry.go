package debuginfo

import (
	"fmt"
	"iter"

	"github.com/wasmscope/wasmscope/objfile"
)

// maxOrigins bounds a chain of abstract origins and specifications, which damage can loop.
const maxOrigins = 8

// Entry is a debugging information entry. It is small and comparable. The zero Entry stands
// for none: it has no tag, attributes or children.
type Entry struct {
	unit   *Unit
	abbrev *abbrev
	offset uint32 // in the unit
	attrs  uint32 // where the attributes start
}

// EntryAt returns the entry at an offset from the unit's start.
func (u *Unit) EntryAt(offset uint64) Entry {
	if !u.load() {
		return Entry{}
	}
	c := objfile.NewCursor(u.bytes)
	c.MoveTo(offset)
	shape := u.abbrevs.find(c.ULEB())
	if shape == nil || offset < uint64(u.headerSize) {
		u.report("the entries", fmt.Errorf("no entry starts at %#x", u.offset+offset))
		return Entry{}
	}
	return Entry{u, shape, uint32(offset), uint32(c.Pos())}
}

// Exists reports whether e is an entry.
func (e Entry) Exists() bool { return e.abbrev != nil }

// Unit is the unit that holds the entry.
func (e Entry) Unit() *Unit { return e.unit }

// Offset is the entry's offset in its section.
func (e Entry) Offset() uint64 { return e.unit.offset + uint64(e.offset) }

// Tag is the kind of the entry.
func (e Entry) Tag() Tag {
	if e.abbrev == nil {
		return 0
	}
	return e.abbrev.tag
}

// OwnAttr returns an attribute of this very entry.
func (e Entry) OwnAttr(attr Attr) Value {
	if e.abbrev == nil {
		return Value{}
	}
	for i := range e.abbrev.attrs {
		if e.abbrev.attrs[i].attr == attr {
			return e.valueAt(i)
		}
	}
	return Value{}
}

func (e Entry) valueAt(index int) Value {
	specs := e.abbrev.attrs
	first := index
	for specs[first].offset < 0 {
		first--
	}
	c := objfile.NewCursor(e.unit.bytes)
	c.MoveTo(uint64(e.attrs) + uint64(specs[first].offset))
	for _, spec := range specs[first:index] {
		e.unit.read(&c, spec.form)
	}
	v := e.unit.readValue(&c, specs[index])
	if c.Err() != nil {
		e.unit.report("the entries", c.Err())
		return Value{}
	}
	return v
}

// Attr returns an attribute of the entry, or else of its abstract origin or declaration.
func (e Entry) Attr(attr Attr) Value {
	for range maxOrigins {
		if v := e.OwnAttr(attr); v.Exists() || !e.Exists() || !e.abbrev.hasOrigin {
			return v
		}
		e = e.origin()
	}
	return Value{}
}

func (e Entry) origin() Entry {
	for i, spec := range e.abbrev.attrs {
		if spec.attr == AttrAbstractOrigin || spec.attr == AttrSpecification || spec.attr == AttrSignature {
			return e.valueAt(i).Entry()
		}
	}
	return Entry{}
}

// Declaration follows abstract origins and specifications to the entry that stands in the
// source's own scope.
func (e Entry) Declaration() Entry {
	for i := 0; i < maxOrigins && e.Exists() && e.abbrev.hasOrigin; i++ {
		origin := e.origin()
		if !origin.Exists() {
			break
		}
		e = origin
	}
	return e
}

// IsDeclaration reports whether the entry only declares what another defines.
func (e Entry) IsDeclaration() bool {
	return e.Exists() && (e.abbrev.declaration || e.OwnAttr(AttrDeclaration).Flag())
}

// Name is the entry's name without its scope, or "".
func (e Entry) Name() string { return e.Attr(AttrName).Text() }

// Uint returns a constant attribute.
func (e Entry) Uint(attr Attr) (uint64, bool) { return e.Attr(attr).Uint() }

// Flag reports whether a flag attribute is set.
func (e Entry) Flag(attr Attr) bool { return e.Attr(attr).Flag() }

// Ref returns the entry that an attribute refers to.
func (e Entry) Ref(attr Attr) Entry { return e.Attr(attr).Entry() }

// Position is a place in the source. File is nil, and Line and Column are 0, where unknown.
type Position struct {
	File         *File
	Line, Column int
}

// positionIn drops a line that belongs to no known file.
func positionIn(file *File, line, column uint32) Position {
	if file == nil {
		return Position{}
	}
	return Position{file, int(line), int(column)}
}

// Declared returns where the entry stands in the source.
func (e Entry) Declared() Position {
	return positionIn(e.Attr(AttrDeclFile).file(), uint32(e.Attr(AttrDeclLine).number), 0)
}

// CallSite returns where an inlined call stands in its caller.
func (e Entry) CallSite() Position {
	return positionIn(e.OwnAttr(AttrCallFile).file(), uint32(e.OwnAttr(AttrCallLine).number), uint32(e.OwnAttr(AttrCallColumn).number))
}

func (v Value) file() *File {
	index, ok := v.Uint()
	if !ok {
		return nil
	}
	return v.unit.lineHeader().file(index)
}

// Children lists the entries directly under e.
func (e Entry) Children() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if !e.Exists() || !e.abbrev.hasChildren {
			return
		}
		u := e.unit
		for pos := e.afterAttrs(); pos < len(u.bytes) && u.bytes[pos] != 0; {
			child := u.EntryAt(uint64(pos))
			if !child.Exists() || !yield(child) {
				return
			}
			if child.abbrev.hasChildren {
				pos = u.getOutline().end(child.offset)
			} else {
				pos = child.afterAttrs()
			}
		}
	}
}

func (e Entry) afterAttrs() int { return e.abbrev.skip(e.unit.bytes, int(e.attrs), e.unit.format) }

// Parent returns the entry that holds e; none for a unit's root.
func (e Entry) Parent() Entry {
	if !e.Exists() {
		return Entry{}
	}
	offset, ok := e.unit.getOutline().parent(e.offset)
	if !ok {
		return Entry{}
	}
	return e.unit.EntryAt(uint64(offset))
}
