package debuginfo

import (
	"bytes"
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/objfile"
)

// publicNames tells which split units may have a name, from the index that the compiler left
// in the module: .debug_names, or GNU's tables. It saves fetching the others. Units that are
// at hand are always searched, since the index leaves out some of what they have.
type publicNames map[*Unit][]*publicTable

// publicTable is one unit's part of an index. Those of C++ outweigh the rest of the module, so
// each is read only when a search gets to its unit.
type publicTable struct {
	publicSection
	data       objfile.Data // after the length
	offsetSize int
	stems      lazy[[]uint32] // hashed and sorted; none if the table is damaged
}

type publicSection struct {
	name  string
	kinds []NameKind // no index lists all enumerators
	// owner reads a table's header as far as the offset of its unit, and names reads the rest.
	owner func(c *objfile.Cursor, offsetSize int) uint64
	names func(c *objfile.Cursor, offsetSize int, strings *section, add func([]byte))
}

var publicSections = []publicSection{
	{".debug_gnu_pubnames", []NameKind{NameFunction, NameVariable, NameRemovedVariable}, readGNUOwner, readGNUNames},
	{".debug_gnu_pubtypes", []NameKind{NameType}, readGNUOwner, readGNUNames},
	{".debug_names", []NameKind{NameType, NameFunction, NameVariable, NameRemovedVariable}, readIndexOwner, readIndexNames},
}

func (info *Info) readPublicNames() publicNames {
	const longestHeader = 128
	skeletons := map[uint64]*Unit{}
	for _, u := range info.Units() {
		if u.isSkeleton() {
			skeletons[u.offset] = u
		}
	}
	p := publicNames{}
	for _, section := range publicSections {
		all := info.lookup(section.name)
		for offset := int64(0); offset < all.Size() && len(skeletons) > 0; {
			head, _ := all.UpTo(offset, longestHeader)
			c := objfile.NewCursor(head)
			length, offsetSize := readLength(&c)
			data, err := all.Sub(offset+int64(c.Pos()), int64(length))
			if err != nil || length == 0 {
				break // The units that are left count as not indexed.
			}
			offset += int64(c.Pos()) + data.Size()
			if u := skeletons[section.owner(&c, int(offsetSize))]; u != nil && c.Err() == nil {
				p[u] = append(p[u], &publicTable{publicSection: section, data: data, offsetSize: int(offsetSize)})
			}
		}
	}
	return p
}

// lacks reports whether a unit is known to have nothing of a kind with a stem.
func (p publicNames) lacks(u *Unit, kind NameKind, stem uint32) (lacks bool) {
	for _, table := range p[u] {
		if !slices.Contains(table.kinds, kind) {
			continue
		}
		stems := table.stems.get(func() []uint32 { return table.read(u.sections.str) })
		if _, listed := slices.BinarySearch(stems, stem); listed || len(stems) == 0 {
			return false
		}
		lacks = true
	}
	return lacks
}

func (t *publicTable) read(strings *section) []uint32 {
	scratch := scratches.Get().(*scratch)
	defer scratches.Put(scratch)
	table, err := t.data.Borrow(0, t.data.Size(), &scratch.bytes)
	c := objfile.NewCursor(table)
	var stems []uint32
	t.names(&c, t.offsetSize, strings, func(name []byte) {
		stems = append(stems, hashName(qualified.Stem(bytes.TrimSpace(name))))
	})
	if err != nil || c.Err() != nil {
		return nil
	}
	slices.Sort(stems)
	return slices.Clone(slices.Compact(stems))
}

func readGNUOwner(c *objfile.Cursor, offsetSize int) uint64 {
	c.U16() // version
	return c.Uint(offsetSize)
}

func readGNUNames(c *objfile.Cursor, offsetSize int, _ *section, add func([]byte)) {
	readGNUOwner(c, offsetSize)
	c.Uint(offsetSize) // the unit's length
	for c.Uint(offsetSize) != 0 {
		c.U8() // kind
		add(qualified.Last(c.CBytes()))
	}
}

// indexHeader is the start of a table of .debug_names. A linker leaves one table a unit.
type indexHeader struct{ owner, localTypes, foreignTypes, buckets, names uint64 }

func readIndexHeader(c *objfile.Cursor, offsetSize int) (h indexHeader) {
	c.U32() // version and padding
	if units := c.U32(); units != 1 {
		c.Fail(errors.New("the table is of several units"))
	}
	h.localTypes, h.foreignTypes, h.buckets, h.names = c.Uint(4), c.Uint(4), c.Uint(4), c.Uint(4)
	c.U32() // size of the abbreviations
	c.Skip(c.Uint(4))
	h.owner = c.Uint(offsetSize)
	return h
}

func readIndexOwner(c *objfile.Cursor, offsetSize int) uint64 {
	return readIndexHeader(c, offsetSize).owner
}

func readIndexNames(c *objfile.Cursor, offsetSize int, strings *section, add func([]byte)) {
	h := readIndexHeader(c, offsetSize)
	c.Skip(h.localTypes*uint64(offsetSize) + h.foreignTypes*8 + h.buckets*4)
	if h.buckets > 0 {
		c.Skip(h.names * 4)
	}
	for ; h.names > 0 && c.Err() == nil; h.names-- {
		name, err := strings.cstring(c.Uint(offsetSize), maxNameSize)
		if err != nil {
			c.Fail(err)
		}
		add(name)
	}
}
