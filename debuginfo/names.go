package debuginfo

import (
	"cmp"
	"hash/maphash"
	"iter"
	"runtime"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/internal/qualified"
)

// NameKind is a kind of thing that can be found by name.
type NameKind uint8

// The kinds of name.
const (
	NameType            NameKind = iota // definitions of records, enums, typedefs and base types
	NameFunction                        // functions with live code, and inlined calls
	NameVariable                        // live variables outside functions
	NameEnumerator                      // whose Parent is the enum
	NameRemovedVariable                 // variables outside functions that the linker removed
	nameKinds
)

// nameEntry stands for a named entry in a unit's index, which is sorted by stem.
type nameEntry struct {
	stem, whole uint32 // hashes of the name without and with its template arguments
	offset      uint32
}

var nameSeed = maphash.MakeSeed()

func hashName(name []byte) uint32 { return uint32(maphash.Bytes(nameSeed, name)) }

// Named lists the unit's entries of a kind, named or not.
func (u *Unit) Named(kind NameKind) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		u := u.full()
		var offsets []uint32
		switch kind {
		case NameType:
			offsets = u.getOutline().types
		case NameEnumerator:
			offsets = u.getOutline().enumerators
		case NameVariable:
			slices.Values(u.Globals())(yield)
		case NameRemovedVariable:
			offsets = slices.DeleteFunc(slices.Clone(u.getOutline().variables), func(offset uint32) bool { return !u.EntryAt(uint64(offset)).IsDeadVariable() })
		case NameFunction:
			offsets = slices.Concat(u.getOutline().functions, u.getOutline().inlined)
		}
		for _, offset := range offsets {
			if !yield(u.EntryAt(uint64(offset))) {
				return
			}
		}
	}
}

func (u *Unit) nameIndex(kind NameKind) []nameEntry {
	u = u.full()
	return u.names[kind].get(func() (index []nameEntry) {
		for e := range u.Named(kind) {
			if name := e.Attr(AttrName).text(); len(name) > 0 {
				stem := qualified.Stem(name)
				entry := nameEntry{stem: hashName(stem), offset: e.offset}
				if entry.whole = entry.stem; len(stem) < len(name) && kind == NameType {
					entry.whole = hashName(name)
				}
				index = append(index, entry)
			}
		}
		slices.SortFunc(index, func(a, b nameEntry) int {
			return cmp.Compare(uint64(a.stem)<<32|uint64(a.offset), uint64(b.stem)<<32|uint64(b.offset))
		})
		return index
	})
}

// Find lists the entries of a kind that name may stand for: "Point", "geo::Point" and
// "::geo::Point" all find geo::Point. Template arguments, spaces, and inline and anonymous
// namespaces may be left out. Entries of near, which may be nil, come first. Units are indexed
// only as far as the caller reads on.
func (info *Info) Find(kind NameKind, name string, near *Unit) iter.Seq[Entry] {
	query := parseQuery(name)
	return func(yield func(Entry) bool) {
		for e := range info.candidates(kind, []byte(query.last()), false, near) {
			if query.matches(e) && !yield(e) {
				return
			}
		}
	}
}

// FindIn is Find within one unit.
func (u *Unit) FindIn(kind NameKind, name string) iter.Seq[Entry] {
	query := parseQuery(name)
	return func(yield func(Entry) bool) {
		u.candidates(kind, newNameKey([]byte(query.last()), false), func(e Entry) bool { return !query.matches(e) || yield(e) })
	}
}

type nameKey struct {
	nameEntry
	exact bool
}

func newNameKey(name []byte, exact bool) nameKey {
	return nameKey{nameEntry{stem: hashName(qualified.Stem(name)), whole: hashName(name)}, exact}
}

// candidates lists the entries whose own name hashes like name, or like its stem unless exact.
func (info *Info) candidates(kind NameKind, name []byte, exact bool, near *Unit) iter.Seq[Entry] {
	key := newNameKey(name, exact)
	return func(yield func(Entry) bool) {
		if near != nil {
			if near = near.full(); !near.candidates(kind, key, yield) {
				return
			}
		}
		for u := range info.searchOrder(kind, key.stem) {
			if u.full() != near && !u.candidates(kind, key, yield) {
				return
			}
		}
	}
}

func (u *Unit) candidates(kind NameKind, key nameKey, yield func(Entry) bool) bool {
	index := u.nameIndex(kind)
	i := sort.Search(len(index), func(i int) bool { return index[i].stem >= key.stem })
	for ; i < len(index) && index[i].stem == key.stem; i++ {
		if (!key.exact || index[i].whole == key.whole) && !yield(u.full().EntryAt(uint64(index[i].offset))) {
			return false
		}
	}
	return true
}

// searchOrder lists the units that may have a name, indexing a few ahead on all cores.
func (info *Info) searchOrder(kind NameKind, stem uint32) iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) {
		var units []*Unit
		public := info.public()
		for batch := range slices.Chunk(info.bySize(), 8*runtime.GOMAXPROCS(0)-7) {
			if slices.ContainsFunc(batch, func(u *Unit) bool { return !u.indexed[kind].Load() }) {
				Parallel(len(batch), func(i int) {
					if u := batch[i]; !public.lacks(u, kind, stem) {
						u.nameIndex(kind)
						u.indexed[kind].Store(true)
					}
				})
			}
			for _, u := range batch {
				if public.lacks(u, kind, stem) {
					continue
				}
				if units = append(units, u); !yield(u) {
					return
				}
			}
		}
		if kind == NameType || kind == NameEnumerator {
			slices.Values(info.splitTypeUnits(units))(yield)
		}
	}
}

// sortUnitsBySize puts cheap units first. A search that stops at the first find then mostly
// ends early, because what a user's unit only declares, a library's small unit defines.
func (info *Info) sortUnitsBySize() []*Unit {
	units := slices.Concat(info.sections.units, info.sections.typeUnits)
	slices.SortStableFunc(units, func(a, b *Unit) int { return cmp.Compare(a.size, b.size) })
	return units
}

// AllUnits lists the compile units and then every type unit, fetching all split units.
func (info *Info) AllUnits() []*Unit {
	return slices.Concat(info.sections.units, info.sections.typeUnits, info.splitTypeUnits(info.sections.units))
}

// splitTypeUnits lists the type units that lie beside the other halves of units.
func (info *Info) splitTypeUnits(units []*Unit) (found []*Unit) {
	var pack *Package
	for _, u := range units {
		full := u.full()
		if full == u {
			continue
		}
		found = append(found, full.sections.typeUnits...)
		if pack == nil && full.sections.pack != nil {
			pack = full.sections.pack
			for _, signature := range pack.types.signatures() {
				if typeUnit := pack.typeUnit(signature, u); typeUnit != nil {
					found = append(found, typeUnit)
				}
			}
		}
	}
	return found
}
