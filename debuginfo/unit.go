package debuginfo

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/objfile"
)

// Unit types of a DWARF 5 header.
const (
	unitCompile      = 1
	unitType         = 2
	unitSkeleton     = 4
	unitSplitCompile = 5
	unitSplitType    = 6
)

// Unit is a compile unit or a type unit.
type Unit struct {
	format
	info         *Info
	sections     *sectionSet
	section      *section
	offset, size uint64 // in section, the length field included
	headerSize   uint32
	abbrevOffset uint64
	isTypeUnit   bool
	id           uint64 // a type unit's signature, or the ID of a split pair
	typeOffset   uint64
	skeleton     *Unit // set for units from a .dwo file or a package

	// From the root entry, which is read without the rest of the unit.
	rootOnce       sync.Once
	rootAttrs      []rootAttr
	base           Address
	addrBase       uint64
	strOffsetsBase uint64
	rnglistsBase   uint64
	loclistsBase   uint64
	language       Language
	languageOnce   sync.Once

	loadOnce sync.Once
	bytes    []byte
	abbrevs  *abbrevTable

	outline   lazy[*outline]
	displaced lazy[map[Address]Address]
	functions lazy[*functionIndex]
	globals   lazy[[]Entry]
	names     [nameKinds]lazy[[]nameEntry]
	indexed   [nameKinds]atomic.Bool
	header    lazy[*lineHeader]
	lines     lazy[*LineTable]
	split     lazy[*Unit]

	mu    sync.Mutex
	types map[uint32]*Type
}

type rootAttr struct {
	attr  Attr
	value Value
}

// lazy is a value computed on first use, in a field that needs no setting up.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// readUnits lists the units of a set of sections.
func (info *Info) readUnits(set *sectionSet, skeleton *Unit) {
	set.signatures = map[uint64]*Unit{}
	for _, s := range []*section{set.info, set.types} {
		for offset := uint64(0); offset < s.size(); {
			u := &Unit{info: info, sections: set, section: s, offset: offset, skeleton: skeleton, isTypeUnit: s == set.types}
			if err := u.readHeader(); err != nil {
				u.report("the header", err)
			} else if u.isTypeUnit {
				set.typeUnits = append(set.typeUnits, u)
				set.signatures[u.id] = u
			} else {
				set.units = append(set.units, u)
			}
			if u.size == 0 {
				break // the next unit cannot be found
			}
			offset += u.size
		}
	}
}

func (u *Unit) readHeader() error {
	const longestHeader = 40
	head, err := u.section.data.UpTo(int64(u.offset), longestHeader)
	if err != nil {
		return err
	}
	c := objfile.NewCursor(head)
	var length uint64
	length, u.offsetSize = readLength(&c)
	if c.Err() != nil || length == 0 || length > min(u.section.size()-u.offset-uint64(c.Pos()), math.MaxUint32-longestHeader) {
		return errors.New("its length does not fit the section")
	}
	u.size = uint64(c.Pos()) + length
	version := c.U16()
	if version < 2 || version > 5 {
		return fmt.Errorf("DWARF version %d is not read; build with -gdwarf-4 or -gdwarf-5", version)
	}
	u.version = uint8(version)
	kind := uint8(unitCompile)
	if version == 5 {
		kind, u.addressSize, u.abbrevOffset = c.U8(), c.U8(), c.Uint(int(u.offsetSize))
	} else {
		u.abbrevOffset, u.addressSize = c.Uint(int(u.offsetSize)), c.U8()
	}
	if u.isTypeUnit = u.isTypeUnit || kind == unitType || kind == unitSplitType; u.isTypeUnit {
		u.id, u.typeOffset = c.U64(), c.Uint(int(u.offsetSize))
	} else if kind == unitSkeleton || kind == unitSplitCompile {
		u.id = c.U64()
	}
	u.headerSize = uint32(c.Pos())
	if u.addressSize != 4 && u.addressSize != 8 {
		return fmt.Errorf("addresses of %d bytes are not read", u.addressSize)
	}
	if uint64(u.headerSize) >= u.size {
		return objfile.ErrTruncated
	}
	return c.Err()
}

// rootAttr returns an attribute of the unit's root entry.
func (u *Unit) rootAttr(attrs ...Attr) Value {
	u.rootOnce.Do(u.readRoot)
	return findRootAttr(u.rootAttrs, attrs...)
}

func findRootAttr(in []rootAttr, attrs ...Attr) Value {
	for _, a := range in {
		if slices.Contains(attrs, a.attr) {
			return a.value
		}
	}
	return Value{}
}

func (u *Unit) readRoot() {
	if err := u.decodeRoot(); err != nil {
		u.rootAttrs = nil
		u.report("the entries", err)
	}
	number := func(attrs ...Attr) uint64 { return findRootAttr(u.rootAttrs, attrs...).number }
	u.addrBase = number(AttrAddrBase, AttrGNUAddrBase)
	u.strOffsetsBase = number(AttrStrOffsetsBase)
	u.rnglistsBase, u.loclistsBase = number(AttrRnglistsBase), number(AttrLoclistsBase)
	if u.version < 5 && !u.isTypeUnit {
		u.id = number(AttrGNUDwoID)
	}
	if u.skeleton == nil {
		u.base, _ = findRootAttr(u.rootAttrs, AttrLowPC).Address()
		return
	}
	u.base = u.skeleton.base
	if u.version == 5 {
		// A split unit's tables start right after their headers.
		lengthSize := uint64(2*u.offsetSize - 4)
		u.strOffsetsBase, u.rnglistsBase, u.loclistsBase = lengthSize+4, lengthSize+8, lengthSize+8
	}
}

func (u *Unit) decodeRoot() error {
	const usualRootSize = 128
	for size := uint64(usualRootSize); ; size *= 8 {
		size = min(size, u.size-uint64(u.headerSize))
		head, err := u.section.data.Bytes(int64(u.offset)+int64(u.headerSize), int64(size))
		if err != nil {
			return err
		}
		c := objfile.NewCursor(head)
		code := c.ULEB()
		table, err := u.sections.rootAbbrevs(abbrevKey{u.abbrevOffset, u.format}, code)
		if err != nil {
			return err
		}
		root := table.find(code)
		if root == nil {
			return fmt.Errorf("abbreviation %d is not defined", code)
		}
		u.rootAttrs = make([]rootAttr, len(root.attrs))
		for i, spec := range root.attrs {
			u.rootAttrs[i] = rootAttr{spec.attr, u.readValue(&c, spec)}
		}
		if c.Err() == nil || size == u.size-uint64(u.headerSize) {
			return c.Err()
		}
	}
}

func (u *Unit) readValue(c *objfile.Cursor, spec attrSpec) Value {
	v := u.read(c, spec.form)
	if v.unit = u; spec.form == FormImplicitConst {
		v.number = uint64(spec.constant)
	}
	return v
}

// load reads the unit's bytes and abbreviations, and reports whether that worked.
func (u *Unit) load() bool {
	u.loadOnce.Do(func() {
		u.rootOnce.Do(u.readRoot)
		bytes, err := u.section.data.Bytes(int64(u.offset), int64(u.size))
		if err == nil {
			u.abbrevs, err = u.sections.abbrevTable(abbrevKey{u.abbrevOffset, u.format})
		}
		if err != nil {
			u.report("the entries", err)
			return
		}
		u.bytes = bytes
	})
	return u.bytes != nil
}

type unitPart struct {
	unit *Unit
	part string
}

// report records the first damage to each part of a unit.
func (u *Unit) report(part string, err error) {
	u.info.report(unitPart{u, part}, fmt.Errorf("cannot read %s of the unit at %#x in %s: %w", part, u.offset, u.section.name, err))
}

// outer returns the unit that has the addresses and lines: the skeleton, for a split unit.
func (u *Unit) outer() *Unit {
	if u.skeleton != nil {
		return u.skeleton
	}
	return u
}

// Info returns the debug information that the unit belongs to.
func (u *Unit) Info() *Info { return u.info }

// Version is the DWARF version.
func (u *Unit) Version() int { return int(u.version) }

// AddressSize is the size of a pointer in bytes.
func (u *Unit) AddressSize() int { return int(u.addressSize) }

// OffsetSize is the size of an offset into a section: 8 in 64-bit DWARF, else 4.
func (u *Unit) OffsetSize() int { return int(u.offsetSize) }

// Name is the path of the main source file, as the compiler was given it.
func (u *Unit) Name() string { return u.full().rootAttr(AttrName).Text() }

// CompDir is the folder that the compiler ran in.
func (u *Unit) CompDir() string { return u.outer().rootAttr(AttrCompDir).Text() }

// Producer names the compiler.
func (u *Unit) Producer() string { return u.full().rootAttr(AttrProducer).Text() }

// Language is the source language.
func (u *Unit) Language() Language {
	u.languageOnce.Do(func() {
		u.language = languageOf(u.full().rootAttr(AttrLanguage).number)
		// Through LLVM, Zig calls itself C99.
		if u.language == LanguageC && strings.HasPrefix(u.Producer(), "zig ") {
			u.language = LanguageZig
		}
	})
	return u.language
}

// Address returns an entry of the unit's table in .debug_addr.
func (u *Unit) Address(index uint64) (Address, error) {
	u = u.outer()
	address, err := u.sections.addr.uint(u.addrBase+index*uint64(u.addressSize), u.addressSize)
	if err != nil {
		u.report("an address", err)
	}
	return Address(address), err
}

// Root returns the entry that holds all others, fetching the other half of a split unit.
func (u *Unit) Root() Entry {
	u = u.full()
	return u.EntryAt(uint64(u.headerSize))
}

// EntryAtSectionOffset returns the entry at an offset in the .debug_info that holds u.
func (u *Unit) EntryAtSectionOffset(offset uint64) Entry {
	units := u.sections.units
	i := sort.Search(len(units), func(i int) bool { return units[i].offset+units[i].size > offset })
	if i == len(units) || offset < units[i].offset {
		u.report("a reference", fmt.Errorf("no unit holds offset %#x", offset))
		return Entry{}
	}
	return units[i].EntryAt(offset - units[i].offset)
}

func (u *Unit) typeBySignature(signature uint64) Entry {
	target := u.sections.signatures[signature]
	if target == nil && u.sections.pack != nil {
		target = u.sections.pack.typeUnit(signature, u.skeleton)
	}
	if target == nil {
		u.report("a reference", fmt.Errorf("no type unit has the signature %#x", signature))
		return Entry{}
	}
	return target.EntryAt(target.typeOffset)
}
