package library

import (
	"cmp"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// libcxxFunction shows what a std::function holds, in either of the two layouts of libc++.
func libcxxFunction(v *Value) *Content {
	state := v.Field("__f_")
	if state.Field("__policy_").Exists() {
		return functionByPolicy(state)
	}
	// Emscripten's has a pointer to a base class, and the dynamic type holds the target.
	holder := state.Field("__f_")
	if address, err := holder.Uint(); err == nil && address == 0 {
		return dwarfeval.NullContent("nullptr")
	}
	for _, name := range []string{"__func_", "__f_"} {
		if target := holder.Deref().Member(name); target.Exists() {
			return functionTarget(target)
		}
	}
	return nil
}

// functionTarget takes off the wrapper in which older releases keep the target beside an allocator.
func functionTarget(target *Value) *Content {
	if name := libcxxTemplate(target.Type); name == "__function::__default_alloc_func" || name == "__function::__alloc_func" {
		if inner := firstField(target, "__f_"); inner.Exists() {
			target = inner
		} else {
			target = target.As(templateType(target.Type, 0)) // An empty target is a base class, and no member.
		}
	}
	return dwarfeval.InnerContent(target).Behind(target.Type)
}

// functionByPolicy reads the layout in which only the function that calls the target tells its type.
func functionByPolicy(state *Value) *Content {
	buffer, policy, caller := state.Field("__buf_"), state.Field("__policy_").Deref(), descend(firstField(state, "__func_", "__invoker_"), "__call_")
	isNull, destroy := policy.Field("__is_null"), policy.Field("__destroy")
	if !allExist(buffer.Field("__large"), isNull, destroy, caller) {
		return nil
	}
	empty, errEmpty := isNull.Uint()
	destroyer, errDestroyer := destroy.Uint()
	switch err := cmp.Or(errEmpty, errDestroyer); {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case empty != 0:
		return dwarfeval.NullContent("nullptr")
	}
	t := calledType(caller.Callee())
	if t == nil {
		return nil
	}
	// A target that fits in the buffer needs no destroying.
	if destroyer == 0 {
		return functionTarget(buffer.As(t))
	}
	return functionTarget(buffer.Field("__large").Pointee(t))
}

// calledType returns the T of std::function's __call_func<T>, or nil for any other function.
func calledType(caller debuginfo.Entry) *debuginfo.Type {
	if !strings.HasPrefix(caller.Name(), "__call_") {
		return nil
	}
	for child := range caller.Declaration().Children() {
		if child.Tag() == debuginfo.TagTemplateTypeParameter {
			return child.Type()
		}
	}
	return nil
}

// libcxxCoroutine shows a coroutine_handle. A coroutine's frame starts with the functions that
// resume and destroy it, of which the first is null once it is done. The promise follows them.
func libcxxCoroutine(v *Value) *Content {
	handle := v.Field("__handle_")
	address, err := handle.Uint()
	switch {
	case !handle.Exists():
		return nil
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case address == 0:
		return dwarfeval.NullContent("nullptr")
	}
	word := int64(v.Frame().PointerSize())
	resume := handle.Pointee(handle.Type)
	destroy := resume.Neighbour(1, word)
	slot, err := resume.Uint()
	name := destroy.CalleeName()
	switch {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case strings.Contains(name, "__NoopCoro"):
		return dwarfeval.TextContent("noop_coroutine")
	case name == "":
		return nil
	}
	done := []byte{0}
	if slot == 0 {
		done[0] = 1
	}
	fields := []*Value{
		destroy.As(debuginfo.Void).Showing(dwarfeval.TextContent(name)).Named("function"),
		v.Frame().Temporary(boolType, done).Named("done"),
	}
	if promise := templateType(v.Type, 0); promise != debuginfo.Void {
		fields = append(fields, resume.At(promise, address+newNodeReader(promise, 2*word).offset).Named("promise"))
	}
	return dwarfeval.RecordContent("", fields)
}
