package library

import (
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// libcxxIterator shows an iterator as the address of its element. Like a pointer it is followed
// only on request, since nothing tells end() from the others.
func libcxxIterator(v *Value, template string) *Content {
	element := dereferencedType(v.Type)
	if template != "__wrap_iter" {
		v = descend(v, "__i_") // A map's iterator wraps that of its tree or table.
	}
	if element == nil {
		element = iteratedType(v)
	}
	if element == debuginfo.Void {
		return nil
	}
	pointer := firstField(v, "__i_", "__ptr_", "__node_")
	if pointer.Type.Underlying().Kind != debuginfo.KindPointer {
		return nil
	}
	f, links := v.Frame(), pointer.Type.Underlying().Elem()
	var linksEnd int64
	switch libcxxTemplate(v.Type) {
	case "__wrap_iter", "__deque_iterator":
		return dwarfeval.AddressOfContent(pointer.Pointee(element))
	case "__list_iterator", "__list_const_iterator":
		linksEnd = f.DataEnd(links)
	case "__hash_iterator", "__hash_const_iterator":
		linksEnd = f.DataEnd(links) + int64(f.PointerSize())
	case "__tree_iterator", "__tree_const_iterator":
		linksEnd = f.DataEnd(pointer.Deref().Field("__left_").Type.Underlying().Elem())
	}
	if linksEnd <= int64(f.PointerSize()) {
		return nil
	}
	node := pointer.Deref()
	return dwarfeval.AddressOfContent(node.At(element, addressOf(node)+newNodeReader(element, linksEnd).offset))
}

// dereferencedType returns what a class's operator* gives a reference to, or nil.
func dereferencedType(class *debuginfo.Type) *debuginfo.Type {
	for method := range class.Underlying().Entry.Children() {
		if method.Name() == "operator*" && method.Type().IsReference() {
			return method.Type().Unaliased().Elem()
		}
	}
	return nil
}

// iteratedType finds the elements' type, or Void, where the debug info leaves out operator*,
// as it does with -gomit-unreferenced-methods.
func iteratedType(iterator *Value) *debuginfo.Type {
	t := templateType(iterator.Type, 0).Unaliased()
	switch libcxxTemplate(iterator.Type) {
	case "__wrap_iter":
		return t.Elem()
	case "__hash_iterator", "__hash_const_iterator":
		t = templateType(t.Elem(), 0) // The argument is a pointer to the node.
	}
	if name := libcxxTemplate(t); name != "__value_type" && name != "__hash_value_type" {
		return t
	}
	// A map's inner type is only declared, and stands for the pair that has the same arguments.
	arguments := qualified.Arguments(t.Unaliased().Name())
	if len(arguments) != 2 {
		return debuginfo.Void
	}
	for _, key := range []string{"const " + arguments[0], arguments[0] + "const"} {
		if pair, found := iterator.Frame().LookupType(qualified.Instance("std::pair", []string{key, arguments[1]})); found {
			return pair
		}
	}
	return debuginfo.Void
}

// libcxxReverseIterator shows the address of the element before the one that it holds, where elements are adjacent.
func libcxxReverseIterator(v *Value) *Content {
	base := v.Field("current")
	if libcxxTemplate(base.Type) == "__wrap_iter" {
		base = base.Field("__i_")
	}
	if base.Type.Underlying().Kind != debuginfo.KindPointer {
		return nil
	}
	return dwarfeval.AddressOfContent(base.Index(-1))
}
