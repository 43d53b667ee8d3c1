package dwarfeval

import (
	"errors"
	"strconv"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// libcxxWrapper formats the types that hold one value, or a fixed few.
func libcxxWrapper(v *Value, template string) *content {
	switch template {
	case "unique_ptr", "shared_ptr":
		pointer := v.first("__ptr_")
		c := ifExists(pointerContent, pointer)
		// The length of the array is not known, and its first element must not pass for all of it.
		if c != nil && c.shape == Wrapper && templateType(v.Type, 0).Unaliased().Kind == debuginfo.KindArray {
			return addressOfContent(pointer.Deref())
		}
		return c
	case "weak_ptr":
		return libcxxWeak(v)
	case "reference_wrapper":
		return ifExists(pointerContent, v.member("__f_"))
	case "atomic":
		return ifExists(innerContent, v.member("__a_", "__a_value"))
	case "stack", "queue", "priority_queue":
		return ifExists(innerContent, v.member("c"))
	case "optional":
		return libcxxOptional(v)
	case "variant":
		return libcxxVariant(v)
	case "tuple":
		return libcxxTuple(v)
	}
	return nil
}

func ifExists(build func(*Value) *content, member *Value) *content {
	if !member.exists() {
		return nil
	}
	return build(member)
}

func libcxxWeak(v *Value) *content {
	pointer, control := v.member("__ptr_"), v.member("__cntrl_")
	if !allExist(pointer, control) {
		return nil
	}
	if address, err := control.Uint(); err == nil && address == 0 {
		return nullContent("nullptr")
	}
	owners := control.Deref().member("__shared_owners_")
	if !owners.exists() {
		// Only libc++'s own units define the control block. Its ABI puts the count after the vtable pointer.
		word := int64(v.frame.PointerSize())
		owners = control.pointee(debuginfo.NewBase("long", debuginfo.EncodingSigned, word)).neighbour(1, word)
	}
	switch others, err := owners.Int(); {
	case err != nil:
		return errorContent(err)
	case others < 0:
		return emptyContent("expired")
	}
	return pointerContent(pointer)
}

func libcxxOptional(v *Value) *content {
	engaged, value := v.member("__engaged_"), v.member("__val_")
	if !allExist(engaged, value) {
		return nil
	}
	switch flag, err := engaged.Uint(); {
	case err != nil:
		return errorContent(err)
	case flag == 0:
		return nullContent("nullopt")
	}
	return innerContent(value)
}

func libcxxVariant(v *Value) *content {
	state := v.first("__impl_", "__impl")
	tag, alternatives := state.member("__index"), state.member("__data")
	if !allExist(tag, alternatives) {
		return nil
	}
	index, err := tag.Uint()
	if err != nil {
		return errorContent(err)
	}
	if size, _ := tag.Type.Size(); index == 1<<(8*size)-1 {
		return emptyContent("valueless")
	}
	for range min(index, debuginfo.MaxTypeDepth) {
		alternatives = alternatives.member("__tail")
	}
	value := alternatives.member("__head", "__value")
	switch {
	case value.exists():
		return innerContent(value)
	case index >= uint64(len(v.Type.Underlying().TemplateArgs())):
		return errorContent(errors.New("not initialised, or damaged: its index names no alternative"))
	}
	return nil
}

func libcxxTuple(v *Value) *content {
	if len(v.Type.Underlying().Members()) == 0 && !v.Type.Underlying().IsIncomplete() {
		return tupleContent("", nil)
	}
	leaves := v.member("__base_")
	if !leaves.exists() {
		return nil
	}
	var fields []*Value
	for i, base := range leaves.Type.Underlying().Members() {
		// A leaf has its element as its only member or, if that is empty, as its base.
		held := base.Type.Underlying().Members()
		if len(held) != 1 {
			return nil
		}
		fields = append(fields, leaves.field(base).field(held[0]).Named(strconv.Itoa(i)))
	}
	return tupleContent("", fields)
}
