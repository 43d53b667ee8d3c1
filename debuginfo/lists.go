package debuginfo

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/wasmscope/wasmscope/objfile"
)

// Everywhere is the range of a location that does not depend on the address.
var Everywhere = Range{0, math.MaxUint64}

// Location is where a variable is while the program runs within Range.
type Location struct {
	Range
	Expr []byte
	Unit *Unit // whose tables Expr refers to
}

// Locations returns a location attribute as a list; a lone expression holds Everywhere, as
// does a list's default, which comes last. There are none if the attribute is missing.
func (e Entry) Locations(attr Attr) ([]Location, error) {
	v := e.Attr(attr)
	if expr, ok := v.Block(); ok {
		return []Location{{Everywhere, expr, v.unit}}, nil
	}
	if !v.Exists() {
		return nil, nil
	}
	u := v.unit
	list := listReader{unit: u, owner: e, section: u.sections.loclists, tableBase: u.loclistsBase, hasExprs: true}
	if u.version < 5 {
		list.section = u.sections.loc
	}
	if err := list.read(v); err != nil {
		u.report("a location list", err)
		return nil, fmt.Errorf("its location list is damaged: %w", err)
	}
	return append(list.locations, list.defaults...), nil
}

// appendRangeList keeps what it could read of a damaged list.
func (u *Unit) appendRangeList(to []Range, owner Entry, v Value) []Range {
	list := listReader{unit: u, owner: owner, section: u.sections.rnglists, tableBase: u.rnglistsBase, ranges: to}
	if u.version < 5 {
		list.section = u.outer().sections.ranges
		if u.skeleton != nil {
			v.number += u.skeleton.rootAttr(AttrGNURangesBase).number
		}
	}
	if err := list.read(v); err != nil {
		u.report(rangeListPart, err)
	}
	return list.ranges
}

const rangeListPart = "a range list"

func (u *Unit) hasDamagedRanges() bool {
	u.info.mu.Lock()
	defer u.info.mu.Unlock()
	return u.info.reported[unitPart{u, rangeListPart}]
}

// listReader reads range lists and location lists, which differ only in the expressions.
type listReader struct {
	unit      *Unit
	owner     Entry
	section   *section
	tableBase uint64
	hasExprs  bool

	base      Address
	ranges    []Range
	locations []Location
	defaults  []Location
}

func (r *listReader) read(v Value) error {
	u := r.unit
	offset, ok := v.sectionOffset()
	if v.Form == FormRnglistx || v.Form == FormLoclistx {
		relative, err := r.section.uint(r.tableBase+v.number*uint64(u.offsetSize), u.offsetSize)
		if err != nil {
			return err
		}
		offset = r.tableBase + relative
	} else if !ok {
		return fmt.Errorf("form %#x cannot name a list", uint16(v.Form))
	}
	if err := admit(r.section, r.owner); err != nil {
		return err
	}
	kept := len(r.ranges)
	return r.section.decode(offset, func(c objfile.Cursor) error {
		r.base, r.ranges, r.locations, r.defaults = u.base, r.ranges[:kept], nil, nil
		if u.version < 5 && (u.skeleton == nil || !r.hasExprs) {
			r.readPairs(&c)
		} else {
			r.readTagged(&c)
		}
		charge(r.section, r.owner, c.Pos())
		return c.Err()
	})
}

// readPairs reads the lists of DWARF 4 and before.
func (r *listReader) readPairs(c *objfile.Cursor) {
	size := r.unit.AddressSize()
	selector := Address(math.MaxUint64) >> (64 - 8*size)
	for {
		var low, high Address
		if pair := c.Bytes(uint64(2 * size)); len(pair) == 8 {
			low, high = Address(binary.LittleEndian.Uint32(pair)), Address(binary.LittleEndian.Uint32(pair[4:]))
		} else if len(pair) == 16 {
			low, high = Address(binary.LittleEndian.Uint64(pair)), Address(binary.LittleEndian.Uint64(pair[8:]))
		}
		switch {
		case low == 0 && high == 0:
			return
		case low == selector && high == selector && !r.hasExprs:
			// Older wasm-bindgen marks a dead range so. Taking it as a base would lose the rest.
		case low == selector:
			r.base = high
		case !r.hasExprs && r.base == 0 && 0 < low && low < high && high < math.MaxInt32:
			r.ranges = append(r.ranges, Range{low, high}) // most of a large module's lists
		default:
			r.addRelative(c, low, high)
		}
	}
}

// Kinds of entry in a DWARF 5 location list. Range lists lack entryDefault and number the
// later ones from its place; split DWARF 4 has the first four.
const (
	entryEnd = iota
	entryBaseIndex
	entryIndexPair
	entryIndexLength
	entryOffsetPair
	entryDefault
	entryBase
	entryPair
	entryLength
)

func (r *listReader) readTagged(c *objfile.Cursor) {
	direct := func() Address { return Address(c.Uint(r.unit.AddressSize())) }
	indexed := func() Address {
		address, err := r.unit.Address(c.ULEB())
		if err != nil {
			c.Fail(errors.New("an address index is out of range"))
		}
		return address
	}
	for {
		kind := c.U8()
		if kind >= entryDefault && !r.hasExprs {
			kind++
		}
		switch kind {
		case entryEnd:
			return
		case entryBaseIndex:
			r.base = indexed()
		case entryBase:
			r.base = direct()
		case entryIndexPair:
			r.add(c, Range{indexed(), indexed()})
		case entryPair:
			r.add(c, Range{direct(), direct()})
		case entryIndexLength:
			low := indexed()
			r.add(c, Range{low, low + Address(r.length(c, 4))})
		case entryLength:
			low := direct()
			r.add(c, Range{low, low + Address(c.ULEB())})
		case entryOffsetPair:
			r.addRelative(c, Address(c.ULEB()), Address(c.ULEB()))
		case entryDefault:
			r.defaults = append(r.defaults, Location{Everywhere, c.Bytes(c.ULEB()), r.unit})
		default:
			c.Fail(fmt.Errorf("unknown kind of list entry %d", kind))
		}
	}
}

// length reads a length, which before DWARF 5 had a fixed size.
func (r *listReader) length(c *objfile.Cursor, oldSize int) uint64 {
	if r.unit.version < 5 {
		return c.Uint(oldSize)
	}
	return c.ULEB()
}

func (r *listReader) addRelative(c *objfile.Cursor, low, high Address) {
	if isTombstone(r.base) || isTombstone(low) {
		r.add(c, Range{})
	} else {
		r.add(c, Range{r.base + low, r.base + high})
	}
}

func (r *listReader) add(c *objfile.Cursor, span Range) {
	var expr []byte
	if r.hasExprs {
		expr = c.Bytes(r.length(c, 2))
	}
	switch {
	case !r.unit.isLive(span) || c.Err() != nil:
	case r.hasExprs:
		r.locations = append(r.locations, Location{span, expr, r.unit})
	default:
		r.ranges = append(r.ranges, span)
	}
}
