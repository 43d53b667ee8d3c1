package dwarfeval

import (
	"errors"
	"math"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
)

const rustBox = "alloc::boxed::Box<"

// IsRustReference reports whether t is a thin &T, &mut T or Box<T>, which stands for its target.
func IsRustReference(t *debuginfo.Type) bool {
	t = t.Unaliased()
	name := t.Entry.Name()
	return t.Kind == debuginfo.KindPointer && t.Language() == debuginfo.LanguageRust &&
		(strings.HasPrefix(name, "&") || strings.HasPrefix(name, rustBox))
}

// rustOwner reports whether t is a Box or one of the types of alloc and std that allocate.
func rustOwner(t *debuginfo.Type) bool {
	return t.Language() == debuginfo.LanguageRust && (strings.HasPrefix(t.Name(), "alloc::") || strings.HasPrefix(t.Name(), "hashbrown::"))
}

// isFatPointer reports whether t is a pointer with a length or a vtable beside it.
func isFatPointer(t *debuginfo.Type) bool {
	return t.Kind == debuginfo.KindStruct && rustPointee(t.Entry.Name()) != ""
}

// rustPointee gives the rest of a pointer type's name from its target on, or "".
func rustPointee(name string) string {
	for _, prefix := range []string{"&mut ", "&", "*const ", "*mut ", rustBox} {
		if target, ok := strings.CutPrefix(name, prefix); ok {
			return target
		}
	}
	return ""
}

// startsWithType reports whether a list of types, or one type, starts with the named one.
func startsWithType(list, name string) bool {
	rest, ok := strings.CutPrefix(list, name)
	return ok && (rest == "" || rest[0] == ',' || rest[0] == '>')
}

func isTraitObject(name string) bool { return strings.HasPrefix(strings.TrimPrefix(name, "("), "dyn ") }

func rustFatPointer(v *Value) *content {
	tail, ok := readRustTail(v)
	if !ok {
		return nil
	}
	return tail.content(rustPointee(v.Type.Underlying().Entry.Name()), v.first("data_ptr", "pointer").Deref())
}

// vtables holds the type that each of Rust's vtables is for, by the table's address.
// It is nil where the compiler merged the tables of different types.
type vtables struct {
	once  sync.Once
	types map[uint64]*debuginfo.Type
}

// implementor gives the concrete type of a trait object, or nil.
func (f *Frame) implementor(vtable *Value) *debuginfo.Type {
	address, err := vtable.Uint()
	if err != nil {
		return nil
	}
	known := &f.program.vtables
	known.once.Do(func() { known.types = f.findVTables() })
	return known.types[address]
}

func (f *Frame) findVTables() map[uint64]*debuginfo.Type {
	types := map[uint64]*debuginfo.Type{}
	for _, unit := range f.program.module.Info.AllUnits() {
		if unit.Language() != debuginfo.LanguageRust {
			continue
		}
		for _, e := range unit.Globals() {
			if !strings.HasSuffix(e.Name(), "{vtable}") {
				continue
			}
			place, err := f.Place(Variable{entry: e, Kind: Global})
			if err != nil || place.Slot.Space != 0 || len(place.Offsets) != 1 {
				continue
			}
			address, t := uint64(place.Offsets[0]), e.Type().Entry.Ref(debuginfo.AttrContainingType).AsType()
			if other, seen := types[address]; seen && (other == nil || other.Name() != t.Name()) {
				t = nil
			}
			types[address] = t
		}
	}
	return types
}

// rustShared shows the target of an Rc, an Arc or a Weak.
func rustShared(v *Value) *content {
	pointer := rustPointer(v.member("ptr"))
	thin := pointer
	if isFatPointer(pointer.Type) {
		thin = pointer.first("data_ptr", "pointer")
	}
	block := thin.Deref()
	strong, target := block.member("strong"), block.first("value", "data")
	if !allExist(strong, target) {
		return nil
	}
	if address, err := thin.Uint(); err == nil && address == math.MaxUint64>>(64-8*v.frame.PointerSize()) {
		return emptyContent("(empty)") // Weak::new()
	}
	switch count, err := strong.Unwrap().Uint(); {
	case err != nil:
		return errorContent(err)
	case count == 0 && strings.HasSuffix(rustPath(v.Type), "Weak"):
		return emptyContent("(dropped)")
	case count == 0:
		return errorContent(errors.New("not initialised, or already dropped: its count is 0"))
	case thin == pointer:
		return innerContent(target)
	}
	tail, ok := readRustTail(pointer)
	if !ok {
		return nil
	}
	_, name, _ := strings.Cut(v.Type.Underlying().Entry.Name(), "<")
	return tail.content(name, tail.lastField(block))
}
