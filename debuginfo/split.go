package debuginfo

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

// SplitRef is what a skeleton says of its other half.
type SplitRef struct {
	Name    string // of the .dwo file, as the compiler wrote it
	CompDir string
	ID      uint64
}

// SplitLoader finds the files that hold the entries of split units.
type SplitLoader interface {
	// Package returns the .dwp of the module with this DWARF, or nil if there is none.
	Package(*Info) *Package
	// File offers each .dwo file that may be the one, until accept takes it. Its error names
	// the places tried.
	File(ref SplitRef, accept func(Sections) error) error
}

// Split returns what a skeleton, or its other half, says of the pair.
func (u *Unit) Split() (SplitRef, bool) {
	u = u.outer()
	name := u.rootAttr(AttrDwoName, AttrGNUDwoName)
	if !name.Exists() {
		return SplitRef{}, false
	}
	return SplitRef{name.Text(), u.CompDir(), u.id}, true
}

// IsComplete reports whether the unit's entries are at hand, fetching them if it is split.
func (u *Unit) IsComplete() bool { return !u.isSkeleton() || u.full() != u }

func (u *Unit) isSkeleton() bool {
	return u.skeleton == nil && u.rootAttr(AttrDwoName, AttrGNUDwoName).Exists()
}

// full returns the unit that has the entries. A skeleton whose other half is missing stands
// for itself: it still has lines, and sometimes inlined calls.
func (u *Unit) full() *Unit {
	return u.split.get(func() *Unit {
		if !u.isSkeleton() || u.info.options.Split == nil {
			return u
		}
		full, err := u.loadSplit(u.info.options.Split)
		if err != nil {
			u.info.report(unitPart{u, "split"}, err)
			return u
		}
		return full
	})
}

func (u *Unit) loadSplit(loader SplitLoader) (full *Unit, err error) {
	ref, _ := u.Split()
	if pack := loader.Package(u.info); pack != nil {
		if full = pack.compileUnit(u); full != nil {
			return full, nil
		}
	}
	err = loader.File(ref, func(sections Sections) error {
		set := newSectionSet(sections, ".dwo")
		u.info.readUnits(set, u)
		if full = set.unitWithID(ref.ID); full == nil {
			return errors.New("it is from another build")
		}
		return nil
	})
	return full, err
}

func (s *sectionSet) unitWithID(id uint64) *Unit {
	for _, u := range s.units {
		if u.rootOnce.Do(u.readRoot); u.id == id {
			return u
		}
	}
	return nil
}

// Package is a .dwp file. Only its index and the units asked for are read.
type Package struct {
	sections       *sectionSet
	compile, types packageIndex

	mu        sync.Mutex
	typeUnits map[uint64]*Unit
}

// OpenPackage reads the headers of a package's indexes.
func OpenPackage(sections Sections) (*Package, error) {
	p := &Package{sections: newSectionSet(sections, ".dwo"), typeUnits: map[uint64]*Unit{}}
	if err := p.compile.open(sections, ".debug_cu_index"); err != nil {
		return nil, err
	}
	if p.compile.slots == 0 {
		return nil, errors.New("it has no unit index, so it is not a DWARF package")
	}
	return p, p.types.open(sections, ".debug_tu_index")
}

func (p *Package) compileUnit(skeleton *Unit) *Unit {
	set := p.share(&p.compile, skeleton.id, skeleton)
	if set == nil {
		return nil
	}
	return set.unitWithID(skeleton.id)
}

func (p *Package) typeUnit(signature uint64, skeleton *Unit) *Unit {
	p.mu.Lock()
	defer p.mu.Unlock()
	u, known := p.typeUnits[signature]
	if !known {
		if set := p.share(&p.types, signature, skeleton); set != nil {
			u = set.signatures[signature]
		}
		p.typeUnits[signature] = u
	}
	return u
}

// share returns the parts of the package's sections that belong to one unit, or nil.
func (p *Package) share(index *packageIndex, id uint64, skeleton *Unit) *sectionSet {
	set := newSectionSet(func(string) objfile.Data { return objfile.Data{} }, ".dwo")
	set.str, set.pack = p.sections.str, p
	parts, err := index.find(id)
	for _, part := range parts {
		if whole := index.section(p.sections, part.column); whole != nil && err == nil {
			index.section(set, part.column).data, err = whole.data.Sub(int64(part.offset), int64(part.size))
		}
	}
	if err != nil {
		skeleton.info.report(index, fmt.Errorf("the package's %s is damaged: %w", index.data.name, err))
	}
	if err != nil || len(parts) == 0 {
		return nil
	}
	skeleton.info.readUnits(set, skeleton)
	return set
}

// packageIndex is a hash table from unit IDs to rows of offsets and sizes, read in place.
type packageIndex struct {
	data                 *section
	version              uint16
	columns, rows, slots uint64
}

const packageHeaderSize = 16

func (x *packageIndex) open(sections Sections, name string) error {
	const maxColumns = 16
	if x.data = (&section{name: name, data: sections(name)}); x.data.size() == 0 {
		return nil
	}
	err := x.data.decode(0, func(c objfile.Cursor) error {
		x.version = uint16(c.U32())
		x.columns, x.rows, x.slots = uint64(c.U32()), uint64(c.U32()), uint64(c.U32())
		return c.Err()
	})
	if err != nil || x.version != 2 && x.version != 5 || x.columns > maxColumns || x.slots*12 > x.data.size() {
		return fmt.Errorf("its %s is damaged", name)
	}
	return nil
}

type packagePart struct{ column, offset, size uint64 }

func (x *packageIndex) find(id uint64) (parts []packagePart, err error) {
	read := func(offset uint64, size uint8) (n uint64) {
		if err == nil {
			n, err = x.data.uint(packageHeaderSize+offset, size)
		}
		return n
	}
	mask := x.slots - 1
	slot, stride := id&mask, id>>32&mask|1
	for range x.slots {
		row := read(x.slots*8+slot*4, 4)
		if row == 0 {
			break
		}
		if read(slot*8, 8) == id {
			cell := func(row, column uint64) uint64 { return read(x.slots*12+(row*x.columns+column)*4, 4) }
			for column := range x.columns {
				parts = append(parts, packagePart{cell(0, column), cell(row, column), cell(x.rows+row, column)})
			}
			break
		}
		slot = (slot + stride) & mask
	}
	return parts, err
}

// section returns the section that a column's ID stands for, or nil for one that is not read.
func (x *packageIndex) section(set *sectionSet, column uint64) *section {
	byColumn := [...]*section{1: set.info, 2: set.types, 3: set.abbrev, 4: set.line, 5: set.loc, 6: set.strOffsets, 8: nil}
	if x.version == 5 {
		byColumn[5], byColumn[8] = set.loclists, set.rnglists
	}
	if column >= uint64(len(byColumn)) {
		return nil
	}
	return byColumn[column]
}

// signatures lists the IDs in the index.
func (x *packageIndex) signatures() (ids []uint64) {
	for slot := range x.slots {
		if id, _ := x.data.uint(packageHeaderSize+slot*8, 8); id != 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// Holds reports whether the package has the other half of any of a module's units.
func (p *Package) Holds(info *Info) bool {
	return slices.ContainsFunc(info.Units(), func(u *Unit) bool {
		ref, isSplit := u.Split()
		parts, err := p.compile.find(ref.ID)
		return isSplit && (len(parts) > 0 || err != nil) // Damage is reported with the unit that meets it.
	})
}
