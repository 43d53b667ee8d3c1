package library

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

const rustBox = "alloc::boxed::Box<"

// IsRustReference reports whether t is a thin &T, &mut T or Box<T>, which stands for its target.
func IsRustReference(t *debuginfo.Type) bool {
	t = t.Unaliased()
	name := t.Entry.Name()
	return t.Kind == debuginfo.KindPointer && t.Language() == debuginfo.LanguageRust &&
		(strings.HasPrefix(name, "&") || strings.HasPrefix(name, rustBox))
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

func rustFatPointer(v *Value) *Content {
	tail, ok := readRustTail(v)
	if !ok {
		return nil
	}
	return tail.show(rustPointee(v.Type.Underlying().Entry.Name()), firstField(v, "data_ptr", "pointer").Deref())
}

// rustShared shows the target of an Rc, an Arc or a Weak.
func rustShared(v *Value) *Content {
	pointer := rustPointer(v.Field("ptr"))
	thin := pointer
	if isFatPointer(pointer.Type) {
		thin = firstField(pointer, "data_ptr", "pointer")
	}
	block := thin.Deref()
	strong, target := block.Field("strong"), firstField(block, "value", "data")
	if !allExist(strong, target) {
		return nil
	}
	if address, err := thin.Uint(); err == nil && address == math.MaxUint64>>(64-8*v.Frame().PointerSize()) {
		return dwarfeval.EmptyContent("(empty)").Counted(dwarfeval.Owners{}) // Weak::new()
	}
	count, errStrong := strong.Unwrap().Uint()
	weak, errWeak := block.Field("weak").Unwrap().Uint()
	owners := dwarfeval.Owners{Strong: count, Weak: max(weak, 1) - 1} // The strong pointers together hold one weak count.
	switch err := cmp.Or(errStrong, errWeak); {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case count == 0 && strings.HasSuffix(rustPath(v.Type), "Weak"):
		return dwarfeval.EmptyContent("(dropped)").Counted(dwarfeval.Owners{})
	case count == 0:
		return dwarfeval.ErrorContent(errors.New("not initialised, or already dropped: its count is 0"))
	case thin == pointer:
		return dwarfeval.InnerContent(target).Counted(owners)
	}
	tail, ok := readRustTail(pointer)
	if !ok {
		return nil
	}
	_, name, _ := strings.Cut(v.Type.Underlying().Entry.Name(), "<")
	return tail.show(name, tail.lastField(block)).Counted(owners)
}
