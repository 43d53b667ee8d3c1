package layout

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// Rank returns the layout of each named struct, class, union and sum type, once, those with the
// most padding first. It calls progress, which may be nil, as units are done, one call
// at a time. The errors are those of the types that have no layout.
func Rank(ctx context.Context, info *debuginfo.Info, progress func(done, total int)) (layouts []*Layout, broken []error, err error) {
	units := info.AllUnits()
	r := ranking{claimed: map[identity]bool{}}
	var reporting sync.Mutex
	done := 0
	debuginfo.Parallel(len(units), func(i int) {
		if ctx.Err() != nil {
			return
		}
		// An amalgamation is one huge unit, which would leave the other cores idle.
		r.addUnit(units[i], max(1, runtime.GOMAXPROCS(0)/len(units)))
		if progress != nil {
			reporting.Lock()
			defer reporting.Unlock()
			done++
			progress(done, len(units))
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	return distinct(r.layouts), r.broken, nil
}

type ranking struct {
	mu      sync.Mutex
	claimed map[identity]bool
	layouts []*Layout
	broken  []error
}

// An identity is the same for all the units' copies of one C++ or Rust type. It is had without reading the members.
type identity struct {
	name string
	size int64
	at   debuginfo.Position
}

// addUnit lays out the unit's types, and shares that work among a number of cores.
func (r *ranking) addUnit(u *debuginfo.Unit, cores int) {
	entries := slices.Collect(u.Named(debuginfo.NameType))
	debuginfo.Parallel(cores, func(core int) {
		var cache Cache
		for _, e := range entries[len(entries)*core/cores : len(entries)*(core+1)/cores] {
			if t := namedRecord(e); t != nil && r.claim(t) {
				r.add(cache.ofAllocated(t))
			}
		}
	})
}

func (r *ranking) add(l *Layout, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.broken = append(r.broken, err)
	} else {
		r.layouts = append(r.layouts, l)
	}
}

// namedRecord returns the record that e defines and names, or nil.
func namedRecord(e debuginfo.Entry) *debuginfo.Type {
	isRecord := func(e debuginfo.Entry) bool {
		tag := e.Tag()
		return (tag == debuginfo.TagStructureType || tag == debuginfo.TagClassType || tag == debuginfo.TagUnionType) && !e.IsDeclaration()
	}
	hasName := func(e debuginfo.Entry) bool { return e.Attr(debuginfo.AttrName).Exists() }
	if e.Tag() == debuginfo.TagTypedef {
		if target := e.Ref(debuginfo.AttrType); isRecord(target) && !hasName(target) {
			return e.AsType()
		}
		return nil
	}
	if !isRecord(e) || !hasName(e) {
		return nil
	}
	// Each variant of a Rust enum is a struct of its own, in which the tag looks like padding.
	if parent := e.Parent(); e.Unit().Language() == debuginfo.LanguageRust && isRecord(parent) && parent.AsType().Variants() != nil {
		return nil
	}
	return e.AsType()
}

// claim reports whether t is the first of its copies. C has no rule that copies agree, so all
// of its types are laid out and then compared.
func (r *ranking) claim(t *debuginfo.Type) bool {
	if t.Language() == debuginfo.LanguageC {
		return true
	}
	size, _ := t.Size()
	id := identity{t.Name(), size, t.Entry.Declared()}
	r.mu.Lock()
	defer r.mu.Unlock()
	first := !r.claimed[id]
	r.claimed[id] = true
	return first
}

// Waste returns the bits of padding that a ranking counts. An empty C++ class is one byte of
// padding, but there is nothing to be done about it.
func (l *Layout) Waste() int64 {
	if l.IsEmpty() {
		return 0
	}
	return l.PaddingBits
}

// distinct orders layouts by waste and drops the repeats.
func distinct(layouts []*Layout) []*Layout {
	slices.SortFunc(layouts, func(a, b *Layout) int {
		if order := cmp.Compare(b.Waste(), a.Waste()); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.shape, b.shape))
	})
	return slices.CompactFunc(layouts, func(a, b *Layout) bool { return a.Name == b.Name && a.shape == b.shape })
}
