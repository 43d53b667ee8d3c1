package library

import (
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// rustPointer digs the plain or fat pointer out of a RawVec, Unique or NonNull.
func rustPointer(v *Value) *Value {
	for range maxLayers {
		inner := firstField(v, "inner", "ptr", "pointer", "__0")
		if !inner.Exists() || isFatPointer(v.Type) {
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
func readRustBuffer(v *Value) (*rustBuffer, *Content) {
	raw := descend(v.Field("buf"), "inner")
	pointer, capacity, length := rustPointer(raw), descend(raw.Field("cap"), "__0"), v.Field("len")
	elem := templateType(v.Type, 0)
	if !allExist(pointer, capacity, length) || elem == debuginfo.Void {
		return nil, nil
	}
	count, err := length.Int()
	if err != nil {
		return nil, dwarfeval.ErrorContent(err)
	}
	// Elements without size have no capacity, and optimised code often drops it.
	size, _ := elem.Size()
	if room, err := capacity.Int(); err == nil && size > 0 && count > room {
		return nil, dwarfeval.ErrorContent(dwarfeval.ErrInvalid)
	}
	return &rustBuffer{pointer.Pointee(elem), count, capacity}, nil
}

func rustVec(v *Value) *Content {
	buffer, instead := readRustBuffer(v)
	if buffer == nil {
		return instead
	}
	return dwarfeval.SliceContent(buffer.first, buffer.length)
}

func rustString(v *Value) *Content {
	buffer, instead := readRustBuffer(descend(v, "inner", "vec"))
	if buffer == nil {
		return instead
	}
	return dwarfeval.StringContent(buffer.first, buffer.length)
}

func rustCString(v *Value) *Content {
	return counted(withoutTerminator, v.Field("inner", "data_ptr"), v.Field("inner", "length"))
}

func withoutTerminator(first *Value, count int64) *Content {
	return dwarfeval.StringContent(first, count-1)
}

func rustDeque(v *Value) *Content {
	buffer, instead := readRustBuffer(v)
	start := descend(v.Field("head"), "__0")
	if buffer == nil || !start.Exists() {
		return instead
	}
	size, _ := buffer.first.Type.Size()
	if size == 0 || buffer.length == 0 {
		return dwarfeval.SliceContent(buffer.first, buffer.length)
	}
	head, err := start.Int()
	if err != nil {
		return dwarfeval.ErrorContent(err)
	}
	capacity, err := buffer.capacity.Int()
	if err != nil {
		return dwarfeval.ErrorContent(err)
	}
	if head < 0 || head >= capacity {
		return dwarfeval.ErrorContent(dwarfeval.ErrInvalid)
	}
	if ring := dwarfeval.SliceContent(buffer.first, capacity); ring.Err() != nil {
		return ring
	}
	return dwarfeval.ListContent(buffer.length, func(index int64) *Value { return buffer.first.Neighbour((head+index)%capacity, size) })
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
func followLink(v *Value, t *debuginfo.Type) *Value {
	return v.As(debuginfo.PointerTo(t, v.Frame().PointerSize())).Deref()
}

func rustLinkedList(v *Value) *Content {
	head, length := v.Field("head"), v.Field("len")
	nodeType := linkTarget(head.Type)
	if node := v.At(nodeType, 0); !allExist(length, node.Field("element"), node.Field("next")) {
		return nil
	}
	return sizedWalk(length, false, func(yield func(*Value) bool) {
		for node := followLink(head, nodeType); node.Err == nil && yield(node.Field("element")); {
			node = followLink(node.Field("next"), nodeType)
		}
	})
}
