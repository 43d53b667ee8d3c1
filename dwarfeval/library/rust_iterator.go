package library

import (
	"cmp"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// rustIteratorFormatter gives the formatter of an iterator, which shows the elements that are left, or nil.
func rustIteratorFormatter(path string) formatter {
	switch path {
	case "alloc::vec::into_iter::IntoIter", "core::slice::iter::Iter", "core::slice::iter::IterMut":
		return func(v *Value) *Content { return rustRemaining(v, dwarfeval.SliceContent) }
	case "core::str::iter::Chars":
		return func(v *Value) *Content { return rustRemaining(v.Field("iter"), dwarfeval.StringContent) }
	case "core::array::iter::IntoIter":
		return rustArrayIterator
	case "alloc::collections::vec_deque::into_iter::IntoIter":
		return holding("inner")
	}
	return nil
}

// rustRemaining reads an iterator that has a pointer to its next element and one past its last.
func rustRemaining(v *Value, build func(first *Value, count int64) *Content) *Content {
	next, end, element := rustPointer(v.Field("ptr")), firstField(v, "end", "end_or_len"), templateType(v.Type, 0)
	size, sized := element.Size()
	if !allExist(next, end) || !sized {
		return nil
	}
	if size > 0 {
		return between(build, next.As(debuginfo.PointerTo(element, v.Frame().PointerSize())), end)
	}
	// For elements without size, the end holds the count; in a Vec's iterator, added to the pointer.
	from, errFrom := next.Int()
	count, errCount := end.Int()
	if err := cmp.Or(errFrom, errCount); err != nil {
		return dwarfeval.ErrorContent(err)
	}
	if v.Field("end").Exists() {
		count -= from
	}
	return build(next.Pointee(element), count)
}

func rustArrayIterator(v *Value) *Content {
	state := descend(v, "inner", "value", "__0")
	data, start, end := state.Field("data"), state.Field("alive", "start"), state.Field("alive", "end")
	length, isArray := data.Type.Underlying().Length()
	if !allExist(start, end) || !isArray {
		return nil
	}
	from, errFrom := start.Int()
	to, errTo := end.Int()
	if err := cmp.Or(errFrom, errTo); err != nil || from < 0 || from > to || to > length {
		return dwarfeval.ErrorContent(cmp.Or(err, dwarfeval.ErrInvalid))
	}
	return dwarfeval.ListContent(to-from, func(index int64) *Value { return data.Index(from + index).As(templateType(v.Type, 0)) })
}
