package library

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// libcxxWrapper formats the types that hold one value, or a fixed few.
func libcxxWrapper(v *Value, template string) *Content {
	switch template {
	case "unique_ptr":
		return libcxxPointer(v)
	case "shared_ptr", "weak_ptr":
		return libcxxShared(v, template == "weak_ptr")
	case "ranges::ref_view":
		return ifExists(dwarfeval.PointerContent, v.Field("__range_"))
	case "ranges::owning_view":
		return ifExists(dwarfeval.InnerContent, v.Field("__r_"))
	case "expected":
		return libcxxExpected(v)
	case "reference_wrapper":
		return ifExists(dwarfeval.PointerContent, v.Field("__f_"))
	case "atomic":
		return ifExists(dwarfeval.InnerContent, v.Field("__a_", "__a_value"))
	case "stack", "queue", "priority_queue":
		return ifExists(dwarfeval.InnerContent, v.Field("c"))
	case "optional":
		return libcxxOptional(v)
	case "variant":
		return libcxxVariant(v)
	case "tuple":
		return libcxxTuple(v)
	}
	return nil
}

func libcxxPointer(v *Value) *Content {
	pointer := firstField(v, "__ptr_")
	// The length of an array is not known, and its first element must not pass for all of it.
	if address, _ := pointer.Uint(); address != 0 && templateType(v.Type, 0).Unaliased().Kind == debuginfo.KindArray {
		return dwarfeval.AddressOfContent(pointer.Deref())
	}
	return ifExists(dwarfeval.PointerContent, pointer)
}

// libcxxShared shows the target of a shared_ptr or weak_ptr, with its counts.
func libcxxShared(v *Value, isWeak bool) *Content {
	control := v.Field("__cntrl_")
	if !control.Exists() {
		return nil
	}
	if address, err := control.Uint(); err == nil && address == 0 {
		return libcxxPointer(v).Counted(dwarfeval.Owners{})
	}
	// Only libc++'s own units define the control block. Its ABI puts the two counts after the vtable
	// pointer, each less one. The strong pointers together hold one of the weak counts.
	word := int64(v.Frame().PointerSize())
	block := control.Pointee(debuginfo.NewBase("long", debuginfo.EncodingSigned, word))
	strong, errStrong := block.Neighbour(1, word).Int()
	weak, errWeak := block.Neighbour(2, word).Int()
	switch err := cmp.Or(errStrong, errWeak); {
	case !isWeak && (err != nil || strong < 0 || weak < 0):
		return libcxxPointer(v) // Optimised code may keep the pointer without the control block.
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case strong < 0:
		return dwarfeval.EmptyContent("expired").Counted(dwarfeval.Owners{Weak: uint64(weak + 1)})
	}
	return libcxxPointer(v).Counted(dwarfeval.Owners{Strong: uint64(strong + 1), Weak: uint64(weak)})
}

func libcxxExpected(v *Value) *Content {
	state := descend(v, "__repr_", "__v")
	hasValue, either := state.Field("__has_val_"), descend(state, "__union_", "__v")
	if !allExist(hasValue, either.Field("__unex_")) {
		return nil
	}
	switch flag, err := hasValue.Uint(); {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case flag == 0:
		return dwarfeval.TupleContent("unexpected", []*Value{either.Field("__unex_").Named("0")})
	case !either.Field("__val_").Exists():
		return dwarfeval.TextContent("{}") // It is an expected<void, E>.
	}
	return dwarfeval.InnerContent(either.Field("__val_"))
}

func libcxxOptional(v *Value) *Content {
	engaged, value := v.Field("__engaged_"), v.Field("__val_")
	if !allExist(engaged, value) {
		return nil
	}
	switch flag, err := engaged.Uint(); {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case flag == 0:
		return dwarfeval.NullContent("nullopt")
	}
	return dwarfeval.InnerContent(value)
}

func libcxxVariant(v *Value) *Content {
	state := firstField(v, "__impl_", "__impl")
	tag, alternatives := state.Field("__index"), state.Field("__data")
	if !allExist(tag, alternatives) {
		return nil
	}
	index, err := tag.Uint()
	if err != nil {
		return dwarfeval.ErrorContent(err)
	}
	if size, _ := tag.Type.Size(); index == 1<<(8*size)-1 {
		return dwarfeval.EmptyContent("valueless")
	}
	for range min(index, debuginfo.MaxTypeDepth) {
		alternatives = alternatives.Field("__tail")
	}
	value := alternatives.Field("__head", "__value")
	switch {
	case value.Exists():
		return dwarfeval.InnerContent(value)
	case index >= uint64(len(v.Type.Underlying().TemplateArgs())):
		return dwarfeval.ErrorContent(errors.New("not initialised, or damaged: its index names no alternative"))
	}
	return nil
}

func libcxxTuple(v *Value) *Content {
	if len(v.Type.Underlying().Members()) == 0 && !v.Type.Underlying().IsIncomplete() {
		return dwarfeval.TupleContent("", nil)
	}
	leaves := v.Field("__base_")
	if !leaves.Exists() {
		return nil
	}
	var fields []*Value
	for i, base := range leaves.Type.Underlying().Members() {
		// A leaf has its element as its only member or, if that is empty, as its base.
		held := base.Type.Underlying().Members()
		if len(held) != 1 {
			return nil
		}
		fields = append(fields, leaves.FieldOf(base).FieldOf(held[0]).Named(strconv.Itoa(i)))
	}
	return dwarfeval.TupleContent("", fields)
}
