package dwarfeval

import (
	"cmp"

	"github.com/wasmscope/wasmscope/debuginfo"
)

func libcxxString(v *Value) *content {
	representation := v.first("__rep_", "__r_")
	short, long := representation.member("__s"), representation.member("__l")
	isLong, shortSize, shortData := short.member("__is_long_"), short.member("__size_"), short.member("__data_")
	if !allExist(isLong, shortSize, shortData) {
		return nil
	}
	flag, err := isLong.Uint()
	if err != nil {
		return errorContent(err)
	}
	if flag != 0 {
		return counted(stringContent, long.member("__data_"), long.member("__size_"))
	}
	size, err := shortSize.Int()
	if capacity, _ := shortData.Type.Underlying().Length(); err != nil || size >= capacity {
		return errorContent(cmp.Or(err, errInvalid))
	}
	return stringContent(shortData.derive("", shortData.Type.Underlying().Elem(), shortData.storage), size)
}

func libcxxVector(v *Value) *content {
	begin, end := v.member("__begin_"), v.member("__end_")
	if !end.exists() {
		return libcxxBitVector(begin, v.member("__size_"))
	}
	if !begin.exists() {
		return nil
	}
	from, errFrom := begin.Uint()
	to, errTo := end.Uint()
	if errFrom == nil && errTo == nil && from == to {
		return listContent(0, nil) // The element's type may be only declared.
	}
	first := begin.Index(0)
	size, errSize := first.size()
	if err := cmp.Or(errFrom, errTo, errSize); err != nil {
		return errorContent(err)
	}
	if size == 0 || to < from || (to-from)%uint64(size) != 0 {
		return errorContent(errInvalid)
	}
	return sliceContent(first, int64((to-from)/uint64(size)))
}

var boolType = debuginfo.NewBase("bool", debuginfo.EncodingBoolean, 1)

func libcxxBitVector(words, length *Value) *content {
	return counted(func(first *Value, count int64) *content {
		if bytes := sliceContent(first.As(charType), (count+7)/8); bytes.err != nil {
			return bytes
		}
		return bitsContent(first, count)
	}, words, length)
}

// bitsContent shows the first count bits from the start of v as bools.
func bitsContent(v *Value, count int64) *content {
	return listContent(count, func(index int64) *Value {
		return v.field(debuginfo.Member{Type: boolType, BitOffset: index, BitSize: 1})
	})
}

func libcxxBitset(v *Value) *content {
	arguments, words := v.Type.Underlying().TemplateArgs(), v.member("__first_")
	if len(arguments) != 1 {
		return nil
	}
	count, ok := arguments[0].Value.Uint()
	if size, _ := words.Type.Size(); !ok || count > 8*uint64(size) {
		return nil
	}
	return bitsContent(words, int64(count))
}

func libcxxArray(v *Value) *content {
	if arguments := v.Type.Underlying().TemplateArgs(); len(arguments) == 2 {
		if length, ok := arguments[1].Value.Uint(); ok && length == 0 {
			return listContent(0, nil)
		}
	}
	elements := v.member("__elems_")
	length, ok := elements.Type.Underlying().Length()
	if !ok {
		return nil
	}
	return listContent(length, elements.Index)
}

func libcxxSpan(v *Value) *content {
	length := v.member("__size_")
	if arguments := v.Type.Underlying().TemplateArgs(); !length.exists() && len(arguments) == 2 {
		if extent, ok := arguments[1].Value.Uint(); ok {
			length = v.frame.unsigned(extent)
		}
	}
	return counted(sliceContent, v.member("__data_"), length)
}

func libcxxDeque(v *Value) *content {
	blocks, start, length := v.member("__map_", "__begin_"), v.member("__start_"), v.first("__size_")
	size, sized := templateType(v.Type, 0).Size()
	if !allExist(blocks, start, length) || !sized || size == 0 {
		return nil
	}
	skipped, errStart := start.Int()
	count, errCount := length.Int()
	if err := cmp.Or(errStart, errCount); err != nil {
		return errorContent(err)
	}
	// DWARF has no value for __block_size, so this is libc++'s own rule, which its ABI fixes.
	perBlock := int64(16)
	if size < 256 {
		perBlock = 4096 / size
	}
	if skipped < 0 || !v.frame.fits(0, uint64(count), uint64(size)) {
		return errorContent(errInvalid)
	}
	return listContent(count, func(index int64) *Value {
		return blocks.Index((skipped + index) / perBlock).Index((skipped + index) % perBlock)
	})
}
