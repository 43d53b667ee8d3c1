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
	case "std::collections::hash::map::IntoIter", "std::collections::hash::map::Iter", "std::collections::hash::map::IterMut":
		return func(v *Value) *Content { return rustHashIterator(v, true) }
	case "std::collections::hash::set::IntoIter", "std::collections::hash::set::Iter":
		return func(v *Value) *Content { return rustHashIterator(v, false) }
	case "alloc::collections::btree::map::IntoIter", "alloc::collections::btree::map::Iter", "alloc::collections::btree::map::IterMut":
		return func(v *Value) *Content { return rustBTreeIterator(v, true) }
	case "alloc::collections::btree::set::IntoIter", "alloc::collections::btree::set::Iter":
		return func(v *Value) *Content { return rustBTreeIterator(descend(v, "iter", "inner"), false) }
	case "alloc::collections::linked_list::IntoIter":
		return holding("list")
	case "alloc::collections::binary_heap::IntoIter":
		return holding("iter")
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

// rustHashIterator reads hashbrown's RawIter. It has a word with a byte for each bucket of its present
// group, whose top bit says that the bucket is still to come, and points to the control bytes after those.
func rustHashIterator(v *Value, isMap bool) *Content {
	for range maxLayers {
		if !v.Field("items").Exists() {
			v = firstField(v, "base", "inner", "iter")
		}
	}
	items, state := v.Field("items"), v.Field("iter")
	group, data, next, end := descend(state.Field("current_group"), "__0"), rustPointer(state.Field("data")), state.Field("next_ctrl"), state.Field("end")
	pair := templateType(state.Type, 0)
	if !allExist(items, group, data, next, end) || len(pair.Underlying().Members()) != 2 {
		return nil
	}
	return keyedBuckets(items, isMap, func(yield func(*Value) bool) {
		pending, err := group.Bytes()
		size, _ := pair.Size()
		top, control := data.Pointee(pair), next.Deref()
		for i := uint64(0); err == nil && i < maxBuckets; i++ {
			isFull := i < uint64(len(pending)) && pending[i]&0x80 != 0
			if i >= uint64(len(pending)) {
				var tag uint64
				if address := addressOf(control) + i - uint64(len(pending)); address >= addressOf(end.Deref()) {
					return
				} else if tag, err = control.At(control.Type, address).Uint(); err == nil {
					isFull = tag&0x80 == 0
				}
			}
			if isFull && !yield(top.At(pair, addressOf(top)-(i+1)*uint64(size))) {
				return
			}
		}
		yield(next.Nothing("", cmp.Or(err, dwarfeval.ErrInvalid)))
	})
}

// rustBTreeIterator starts at the iterator's front: the root if it has not moved yet, or else an edge of a leaf.
func rustBTreeIterator(v *Value, isMap bool) *Content {
	front, length := v.Field("range", "front"), v.Field("length")
	if !allExist(front, length) {
		return nil
	}
	if count, err := length.Int(); err != nil || count == 0 {
		return keyed(length, isMap, func(func(_, _ *Value) bool) {})
	}
	start, index := front.Member("0").Member("0"), int64(-1)
	var err error
	if start.Field("idx").Exists() {
		index, err = start.Field("idx").Int()
		start = start.Field("node")
	}
	tree, node, height, errTree := openBTree(start)
	switch err := cmp.Or(err, errTree); {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case node == nil:
		return nil
	}
	return keyed(length, isMap, func(yield func(key, value *Value) bool) {
		for node, height, index := node, height, index; height <= maxBTreeHeight && tree.walk(node, height, max(2*index+1, 0), yield); height++ {
			place, err := node.Field("parent_idx").As(node.Field("len").Type).Int()
			if node, index = followLink(node.Field("parent"), tree.leaf), place; err != nil || node.Err != nil {
				return
			}
		}
	})
}
