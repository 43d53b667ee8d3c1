package debuginfo

import (
	"bytes"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// publicNames tells which split units may have a name, from the index that the compiler left
// in the module: .debug_names, or GNU's tables. It saves fetching the others. Units that are
// at hand are always searched, since the index leaves out some of what they have.
type publicNames struct {
	indexed map[*Unit]bool
	units   map[uint32][]*Unit // by the hash of a name's stem
}

func (info *Info) readPublicNames() *publicNames {
	p := &publicNames{indexed: map[*Unit]bool{}, units: map[uint32][]*Unit{}}
	skeletons := map[uint64]*Unit{}
	for _, u := range info.Units() {
		if u.isSkeleton() {
			skeletons[u.offset] = u
		}
	}
	if len(skeletons) == 0 {
		return p
	}
	for _, name := range []string{".debug_gnu_pubnames", ".debug_gnu_pubtypes", ".debug_names"} {
		all, err := info.lookup(name).All()
		for c := objfile.NewCursor(all); c.Len() > 0 && err == nil; {
			length, offsetSize := readLength(&c)
			table := objfile.NewCursor(c.Bytes(length))
			if name == ".debug_names" {
				p.readNameIndex(&table, int(offsetSize), skeletons, info.sections.str)
			} else {
				p.readGNUTable(&table, int(offsetSize), skeletons)
			}
			err = table.Err()
		}
		if err != nil {
			return &publicNames{} // a search of every unit gives the same answers
		}
	}
	return p
}

func (p *publicNames) readGNUTable(c *objfile.Cursor, offsetSize int, skeletons map[uint64]*Unit) {
	c.U16() // version
	u := skeletons[c.Uint(offsetSize)]
	c.Uint(offsetSize) // the unit's length
	for u != nil && c.Uint(offsetSize) != 0 {
		c.U8() // kind
		p.add(u, []byte(parseQuery(c.CString()).last()))
	}
}

// readNameIndex credits each name to all units of its table; a linker leaves one table a unit.
func (p *publicNames) readNameIndex(c *objfile.Cursor, offsetSize int, skeletons map[uint64]*Unit, strings *section) {
	c.U32() // version and padding
	unitCount, localTypes, foreignTypes := c.U32(), uint64(c.U32()), uint64(c.U32())
	buckets, names := uint64(c.U32()), uint64(c.U32())
	c.U32() // size of the abbreviations
	c.Skip(uint64(c.U32()))
	if unitCount != 1 {
		return
	}
	u := skeletons[c.Uint(offsetSize)]
	c.Skip(localTypes*uint64(offsetSize) + foreignTypes*8 + buckets*4)
	if buckets > 0 {
		c.Skip(names * 4)
	}
	for ; u != nil && names > 0 && c.Err() == nil; names-- {
		name, err := strings.cstring(c.Uint(offsetSize), maxNameSize)
		if err != nil {
			c.Fail(err)
		}
		p.add(u, name)
	}
}

func (p *publicNames) add(u *Unit, name []byte) {
	p.indexed[u] = true
	hash := hashName(nameStem(bytes.TrimSpace(name)))
	if units := p.units[hash]; len(units) == 0 || units[len(units)-1] != u {
		p.units[hash] = append(units, u)
	}
}

// narrow drops the units that are known to lack a name. No index lists all enumerators.
func (p *publicNames) narrow(units []*Unit, kind NameKind, name []byte) []*Unit {
	if len(p.indexed) == 0 || kind == NameEnumerator {
		return units
	}
	listed := map[*Unit]bool{}
	for _, u := range p.units[hashName(nameStem(name))] {
		listed[u] = true
	}
	return slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool { return p.indexed[u] && !listed[u] })
}
