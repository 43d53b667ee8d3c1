package dwarfeval

import "github.com/wasmscope/wasmscope/debuginfo"

// rustPointer digs the plain or fat pointer out of a RawVec, Unique or NonNull.
func rustPointer(v *Value) *Value {
	for range maxWrappers {
		inner := v.first("inner", "ptr", "pointer", "__0")
		if !inner.exists() || isFatPointer(v.Type) {
			break
		}
		v = inner
	}
	return v
}

// rustBuffer is the allocation of a Vec or a VecDeque.
type rustBuffer struct {
	first    *Value
	length   int64
	capacity *Value
}

// readRustBuffer returns nil and what to show instead, if v cannot be read as a buffer.
func readRustBuffer(v *Value) (*rustBuffer, *content) {
	raw := v.member("buf").descend("inner")
	pointer, capacity, length := rustPointer(raw), raw.member("cap").descend("__0"), v.member("len")
	elem := templateType(v.Type, 0)
	if !allExist(pointer, capacity, length) || elem == debuginfo.Void {
		return nil, nil
	}
	count, err := length.Int()
	if err != nil {
		return nil, errorContent(err)
	}
	// Elements without size have no capacity, and optimised code often drops it.
	size, _ := elem.Size()
	if room, err := capacity.Int(); err == nil && size > 0 && count > room {
		return nil, errorContent(errInvalid)
	}
	return &rustBuffer{pointer.pointee(elem), count, capacity}, nil
}

func rustVec(v *Value) *content {
	buffer, instead := readRustBuffer(v)
	if buffer == nil {
		return instead
	}
	return sliceContent(buffer.first, buffer.length)
}

func rustString(v *Value) *content {
	buffer, instead := readRustBuffer(v.descend("inner", "vec"))
	if buffer == nil {
		return instead
	}
	return stringContent(buffer.first, buffer.length)
}

func rustCString(v *Value) *content {
	return counted(withoutTerminator, v.member("inner", "data_ptr"), v.member("inner", "length"))
}

func withoutTerminator(first *Value, count int64) *content { return stringContent(first, count-1) }

func rustDeque(v *Value) *content {
	buffer, instead := readRustBuffer(v)
	start := v.member("head").descend("__0")
	if buffer == nil || !start.exists() {
		return instead
	}
	size, _ := buffer.first.Type.Size()
	if size == 0 || buffer.length == 0 {
		return sliceContent(buffer.first, buffer.length)
	}
	head, err := start.Int()
	if err != nil {
		return errorContent(err)
	}
	capacity, err := buffer.capacity.Int()
	if err != nil {
		return errorContent(err)
	}
	if head < 0 || head >= capacity {
		return errorContent(errInvalid)
	}
	if ring := sliceContent(buffer.first, capacity); ring.err != nil {
		return ring
	}
	return listContent(buffer.length, func(index int64) *Value { return buffer.first.neighbour((head+index)%capacity, size) })
}

// linkTarget gives T for a link of type Option<NonNull<T>>, which is stored as a pointer.
func linkTarget(link *debuginfo.Type) *debuginfo.Type {
	if part := link.Underlying().Variants(); part != nil {
		for _, variant := range part.Variants {
			if len(variant.Members) == 1 && variant.Members[0].Name == "Some" {
				return templateType(templateType(variant.Members[0].Type, 0), 0)
			}
		}
	}
	return debuginfo.Void
}

// followLink reads v as a pointer to t.
func (v *Value) followLink(t *debuginfo.Type) *Value {
	return v.As(debuginfo.PointerTo(t, v.frame.PointerSize())).Deref()
}

func rustLinkedList(v *Value) *content {
	head, length := v.member("head"), v.member("len")
	nodeType := linkTarget(head.Type)
	if node := v.at(nodeType, 0); !allExist(length, node.member("element"), node.member("next")) {
		return nil
	}
	return sizedWalk(length, false, func(yield func(*Value) bool) {
		for node := head.followLink(nodeType); node.Err == nil && yield(node.member("element")); {
			node = node.member("next").followLink(nodeType)
		}
	})
}
