package debuginfo

import (
	"math"
	"sync/atomic"
)

// MaxTypeDepth bounds chains of types through typedefs, pointers, arrays and members.
const MaxTypeDepth = 256

// Kind is the kind of a type.
type Kind uint8

// The kinds of type. A class is a KindStruct.
const (
	KindVoid Kind = iota
	KindBase
	KindPointer
	KindReference
	KindRValueReference
	KindMemberPointer
	KindArray
	KindStruct
	KindUnion
	KindEnum
	KindFunction
	KindTypedef
	KindConst
	KindVolatile
	KindRestrict
	KindAtomic
	KindUnspecified // such as decltype(nullptr)
	KindUnknown     // damaged, or of a kind that is not read
)

// Type is a source type. Its parts are decoded when asked for. One entry has one *Type, but
// units repeat types, so compare types by name and not by pointer.
type Type struct {
	Kind  Kind
	Entry Entry // none for Void and for types made by PointerTo, ArrayOf and NewBase

	made      *madeType
	dimension int // which subrange of Entry an array type starts at

	name       lazy[string]
	definition lazy[*Type]
	fields     lazy[*fields]
	array      lazy[*arrayShape]
	elem       atomic.Pointer[Type]
	align      atomic.Int64
	// hasVirtualBase is known once align is.
	hasVirtualBase atomic.Bool
}

type madeType struct {
	name     string
	elem     *Type
	size     int64
	encoding Encoding
}

// Void is the type of nothing, and what a void pointer points to.
var Void = &Type{Kind: KindVoid}

var unknownType = &Type{Kind: KindUnknown}

// NewBase makes a scalar type, for literals and the results of arithmetic.
func NewBase(name string, encoding Encoding, size int64) *Type {
	return &Type{Kind: KindBase, made: &madeType{name: name, size: size, encoding: encoding}}
}

// PointerTo makes a pointer type of size bytes.
func PointerTo(elem *Type, size int) *Type {
	return &Type{Kind: KindPointer, made: &madeType{elem: elem, size: int64(size)}}
}

// ArrayOf makes an array type.
func ArrayOf(elem *Type, length int64) *Type {
	t := &Type{Kind: KindArray}
	t.array.get(func() *arrayShape { return &arrayShape{elem: elem, length: length} })
	return t
}

// Type returns the type of a variable, member or parameter, or a function's result.
func (e Entry) Type() *Type {
	v := e.Attr(AttrType)
	if !v.Exists() {
		return Void
	}
	return v.Entry().AsType()
}

// AsType returns the type that the entry itself describes. For a function, that is its signature.
func (e Entry) AsType() *Type {
	if signature := e.OwnAttr(AttrSignature); signature.Exists() {
		if defined := signature.Entry(); defined.Exists() {
			e = defined
		}
	}
	if !e.Exists() {
		return unknownType
	}
	u := e.unit
	u.mu.Lock()
	defer u.mu.Unlock()
	t := u.types[e.offset]
	if t == nil {
		if u.types == nil {
			u.types = map[uint32]*Type{}
		}
		t = &Type{Kind: kindOf(e.Tag()), Entry: e}
		u.types[e.offset] = t
	}
	return t
}

func kindOf(tag Tag) Kind {
	switch tag {
	case TagBaseType:
		return KindBase
	case TagPointerType:
		return KindPointer
	case TagReferenceType:
		return KindReference
	case TagRValueReferenceType:
		return KindRValueReference
	case TagPtrToMemberType:
		return KindMemberPointer
	case TagArrayType:
		return KindArray
	case TagStructureType, TagClassType:
		return KindStruct
	case TagUnionType:
		return KindUnion
	case TagEnumerationType:
		return KindEnum
	case TagSubroutineType, TagSubprogram:
		return KindFunction
	case TagTypedef, TagTemplateAlias:
		return KindTypedef
	case TagConstType:
		return KindConst
	case TagVolatileType:
		return KindVolatile
	case TagRestrictType:
		return KindRestrict
	case TagAtomicType:
		return KindAtomic
	case TagUnspecifiedType:
		return KindUnspecified
	}
	return KindUnknown
}

// IsRecord reports whether the type is a struct, class or union.
func (t *Type) IsRecord() bool { return t.Kind == KindStruct || t.Kind == KindUnion }

func (t *Type) isAlias() bool { return t.Kind >= KindTypedef && t.Kind <= KindAtomic }

// Elem returns what the type is built on: a pointer's target, an array's element (an array
// again, with several dimensions), what a typedef or qualifier stands for, an enum's integer
// type or a function's result. It is Void where there is none.
func (t *Type) Elem() *Type {
	switch {
	case t.Kind == KindArray:
		return t.arrayShape().elem
	case t.made != nil && t.made.elem != nil:
		return t.made.elem
	}
	elem := t.elem.Load()
	if elem == nil {
		elem = t.Entry.Type()
		t.elem.Store(elem)
	}
	return elem
}

// Unaliased strips typedefs and qualifiers. Unlike Underlying, it never searches other units.
func (t *Type) Unaliased() *Type {
	for range MaxTypeDepth {
		if !t.isAlias() {
			return t
		}
		t = t.Elem()
	}
	return unknownType
}

// Underlying strips typedefs and qualifiers, and replaces a declaration by its definition in
// any unit. If none is found the result IsIncomplete.
func (t *Type) Underlying() *Type {
	if t = t.Unaliased(); !t.IsIncomplete() {
		return t
	}
	return t.definition.get(func() *Type { return t.Entry.unit.info.definitionOf(t) })
}

// IsIncomplete reports whether the type is only declared.
func (t *Type) IsIncomplete() bool {
	return (t.IsRecord() || t.Kind == KindEnum) && t.Entry.IsDeclaration()
}

// Encoding returns how the bits of a base type or an enum are read; 0 for other types.
func (t *Type) Encoding() Encoding {
	t = t.Unaliased()
	if t.Kind == KindEnum {
		if t = t.Elem().Unaliased(); t.Kind != KindBase {
			return EncodingSigned
		}
	}
	if t.made != nil {
		return t.made.encoding
	}
	encoding, _ := t.Entry.Uint(AttrEncoding)
	return Encoding(encoding)
}

// Language is the language of the unit that has the type.
func (t *Type) Language() Language {
	if !t.Entry.Exists() {
		return LanguageOther
	}
	return t.Entry.unit.Language()
}

// maxTypeSize keeps sizes in bits from overflowing.
const maxTypeSize = math.MaxInt64 >> 4

// Size returns the size in bytes. It is unknown for void, functions, incomplete types, and
// arrays without a constant length.
func (t *Type) Size() (int64, bool) { return t.size(0) }

func (t *Type) size(depth int) (int64, bool) {
	if t.made != nil {
		return t.made.size, t.Kind != KindUnknown
	}
	if size, ok := t.Entry.Uint(AttrByteSize); ok && t.dimension == 0 && (size > 0 || !t.IsIncomplete()) {
		if size > maxTypeSize {
			return 0, false
		}
		return int64(size), true
	}
	if depth == MaxTypeDepth {
		return 0, false
	}
	switch t.Kind {
	case KindPointer, KindReference, KindRValueReference, KindUnspecified:
		return int64(t.Entry.unit.addressSize), true
	case KindMemberPointer:
		if t.Elem().Unaliased().Kind == KindFunction { // the function, and an adjustment of this
			return 2 * int64(t.Entry.unit.addressSize), true
		}
		return int64(t.Entry.unit.addressSize), true
	case KindArray:
		length, hasLength := t.Length()
		size, hasSize := t.Elem().size(depth + 1)
		if !hasLength || !hasSize || size > 0 && length > maxTypeSize/size {
			return 0, false
		}
		return length * size, true
	case KindStruct, KindUnion:
		if defined := t.Underlying(); defined != t {
			return defined.size(depth + 1)
		}
		// LLVM leaves out a size of zero for Rust and Zig.
		return 0, !t.IsIncomplete()
	case KindAtomic:
		size, ok := t.Elem().size(depth + 1)
		return atomicSize(size, t.Entry.unit), ok
	case KindEnum, KindTypedef, KindConst, KindVolatile, KindRestrict:
		return t.Elem().size(depth + 1)
	}
	return 0, false
}

// atomicSize rounds a size that could be lock-free up to a power of two, as clang does.
func atomicSize(size int64, u *Unit) int64 {
	if size > 8 || size == 0 || u.Language() != LanguageC && u.Language() != LanguageCPP {
		return size
	}
	rounded := int64(1)
	for rounded < size {
		rounded *= 2
	}
	return rounded
}

// Align returns the alignment in bytes. DWARF records it only when the source asks for one,
// so otherwise it is the largest that the members' types ask for and their offsets allow.
func (t *Type) Align() int64 { return t.alignAt(0) }

func (t *Type) alignAt(depth int) int64 {
	if align := t.align.Load(); align != 0 || depth == MaxTypeDepth {
		return max(align, 1)
	}
	align := max(t.computeAlign(depth+1), 1)
	t.align.Store(align)
	return align
}

func (t *Type) computeAlign(depth int) int64 {
	if align, ok := t.Entry.Uint(AttrAlignment); ok && align&(align-1) == 0 && align <= maxTypeSize {
		return int64(align)
	}
	if t.Kind == KindArray && !t.IsVector() || t.isAlias() && t.Kind != KindAtomic {
		return t.Elem().alignAt(depth)
	}
	size, _ := t.Size()
	natural := size & -size
	switch {
	case t.IsRecord():
		return t.Underlying().recordAlign(natural, depth)
	case t.Kind == KindAtomic && size > 8:
		return t.Elem().alignAt(depth)
	case t.Kind == KindMemberPointer:
		return int64(t.Entry.unit.addressSize)
	case t.Kind == KindBase && t.Encoding() == EncodingComplexFloat:
		return natural / 2
	}
	return natural
}

func (t *Type) recordAlign(allowed int64, depth int) int64 {
	align := int64(1)
	for _, m := range t.Members() {
		if m.IsStatic {
			continue
		}
		wanted := m.Type.alignAt(depth)
		if asked, ok := m.Entry.Uint(AttrAlignment); ok && asked&(asked-1) == 0 && asked > 0 && asked <= maxTypeSize {
			wanted = int64(asked)
		}
		// A base lies where its own members allow, however its virtual bases are aligned.
		if m.IsVirtual || m.IsBase && m.Type.Underlying().hasVirtualBase.Load() {
			t.hasVirtualBase.Store(true)
		} else if offset := m.BitOffset / 8; m.BitSize == 0 && offset%wanted != 0 { // packed
			allowed = min(allowed, offset&-offset)
		}
		align = max(align, wanted)
	}
	if allowed == 0 {
		return align
	}
	return min(align, allowed)
}
