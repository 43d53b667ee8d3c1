package library

import (
	"cmp"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

func libcxxString(v *Value) *Content {
	representation := firstField(v, "__rep_", "__r_")
	short, long := representation.Field("__s"), representation.Field("__l")
	isLong, shortSize, shortData := short.Field("__is_long_"), short.Field("__size_"), short.Field("__data_")
	if !allExist(isLong, shortSize, shortData) {
		return nil
	}
	flag, err := isLong.Uint()
	if err != nil {
		return dwarfeval.ErrorContent(err)
	}
	if flag != 0 {
		return counted(dwarfeval.StringContent, long.Field("__data_"), long.Field("__size_"))
	}
	size, err := shortSize.Int()
	if capacity, _ := shortData.Type.Underlying().Length(); err != nil || size >= capacity {
		return dwarfeval.ErrorContent(cmp.Or(err, dwarfeval.ErrInvalid))
	}
	return dwarfeval.StringContent(shortData.As(shortData.Type.Underlying().Elem()), size)
}

func libcxxVector(v *Value) *Content {
	bounds := descend(v, "__layout_") // From LLVM 23 on, the members are in there.
	begin, end, size := bounds.Field("__begin_"), bounds.Field("__end_"), bounds.Field("__size_")
	switch {
	case end.Exists():
		return between(dwarfeval.SliceContent, begin, end)
	case templateType(v.Type, 0).Encoding() == debuginfo.EncodingBoolean:
		return libcxxBitVector(begin, size)
	}
	return counted(dwarfeval.SliceContent, begin, size)
}

var boolType = debuginfo.NewBase("bool", debuginfo.EncodingBoolean, 1)

func libcxxBitVector(words, length *Value) *Content {
	return counted(func(first *Value, count int64) *Content {
		if bytes := dwarfeval.SliceContent(first.As(charType), (count+7)/8); bytes.Err() != nil {
			return bytes
		}
		return bitsContent(first, count)
	}, words, length)
}

// bitsContent shows the first count bits from the start of v as bools.
func bitsContent(v *Value, count int64) *Content {
	return dwarfeval.ListContent(count, func(index int64) *Value {
		return v.FieldOf(debuginfo.Member{Type: boolType, BitOffset: index, BitSize: 1})
	})
}

func libcxxBitset(v *Value) *Content {
	arguments, words := v.Type.Underlying().TemplateArgs(), v.Field("__first_")
	if len(arguments) != 1 {
		return nil
	}
	count, ok := arguments[0].Value.Uint()
	if size, _ := words.Type.Size(); !ok || count > 8*uint64(size) {
		return nil
	}
	return bitsContent(words, int64(count))
}

func libcxxArray(v *Value) *Content {
	if arguments := v.Type.Underlying().TemplateArgs(); len(arguments) == 2 {
		if length, ok := arguments[1].Value.Uint(); ok && length == 0 {
			return dwarfeval.ListContent(0, nil)
		}
	}
	elements := v.Field("__elems_")
	length, ok := elements.Type.Underlying().Length()
	if !ok {
		return nil
	}
	return dwarfeval.ListContent(length, elements.Index)
}

func libcxxSpan(v *Value) *Content {
	length := v.Field("__size_")
	if arguments := v.Type.Underlying().TemplateArgs(); !length.Exists() && len(arguments) == 2 {
		if extent, ok := arguments[1].Value.Uint(); ok {
			length = v.Frame().Unsigned(extent)
		}
	}
	return counted(dwarfeval.SliceContent, v.Field("__data_"), length)
}

func libcxxDeque(v *Value) *Content {
	blocks, start, length := v.Field("__map_", "__begin_"), v.Field("__start_"), firstField(v, "__size_")
	size, sized := templateType(v.Type, 0).Size()
	if !allExist(blocks, start, length) || !sized || size == 0 {
		return nil
	}
	skipped, errStart := start.Int()
	count, errCount := length.Int()
	if err := cmp.Or(errStart, errCount); err != nil {
		return dwarfeval.ErrorContent(err)
	}
	// DWARF has no value for __block_size, so this is libc++'s own rule, which its ABI fixes.
	perBlock := int64(16)
	if size < 256 {
		perBlock = 4096 / size
	}
	if skipped < 0 || !v.Frame().Fits(0, uint64(count), uint64(size)) {
		return dwarfeval.ErrorContent(dwarfeval.ErrInvalid)
	}
	return dwarfeval.ListContent(count, func(index int64) *Value {
		return blocks.Index((skipped + index) / perBlock).Index((skipped + index) % perBlock)
	})
}
