package debuginfo

import (
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

// Member is a data member or a base class.
type Member struct {
	Name      string // "" for a base class and an anonymous member
	Type      *Type
	Entry     Entry
	BitOffset int64 // from the start of the record, low bit first
	BitSize   int64 // of a bit-field; else 0

	IsBase       bool
	IsVirtual    bool // a virtual base, which Location finds
	IsStatic     bool
	IsArtificial bool // made by the compiler, such as a vtable pointer

	// Location is set where the offset is not a constant. Given the record's address on the
	// stack, it computes the member's.
	Location []byte
}

type fields struct {
	members  []Member
	variants *VariantPart
}

// Members lists a record's base classes and data members in the order declared.
func (t *Type) Members() []Member { return t.getFields().members }

// Variants returns a record's variant part, or nil.
func (t *Type) Variants() *VariantPart { return t.getFields().variants }

// scratchMembers lets a list grow in reused memory, so that only the result is allocated.
var scratchMembers = sync.Pool{New: func() any { return new([]Member) }}

func (t *Type) getFields() *fields {
	return t.fields.get(func() *fields {
		f := &fields{}
		if !t.IsRecord() {
			return f
		}
		scratch := scratchMembers.Get().(*[]Member)
		defer scratchMembers.Put(scratch)
		members := (*scratch)[:0]
		for child := range t.Entry.Children() {
			switch child.Tag() {
			case TagMember, TagInheritance, TagVariable:
				members = append(members, readMember(child))
			case TagVariantPart:
				f.variants = readVariantPart(child)
			}
		}
		f.members, *scratch = append(f.members, members...), members
		clear(members)
		return f
	})
}

func readMember(e Entry) Member {
	m := Member{Name: e.Name(), Type: e.Type(), Entry: e, IsBase: e.Tag() == TagInheritance, IsArtificial: e.Flag(AttrArtificial)}
	if m.IsStatic = e.Tag() == TagVariable || e.IsDeclaration(); m.IsStatic {
		return m
	}
	virtuality, _ := e.Uint(AttrVirtuality)
	m.IsVirtual = m.IsBase && virtuality != 0

	location := e.Attr(AttrDataMemberLocation)
	offset, _ := location.Uint()
	if expr, ok := location.Block(); ok {
		const opPlusUconst = 0x23
		c := objfile.NewCursor(expr)
		if op, n := c.U8(), c.ULEB(); op == opPlusUconst && c.Len() == 0 {
			offset = n
		} else {
			m.Location = expr
		}
	}
	m.BitOffset = int64(min(offset, maxTypeSize)) * 8

	bits, _ := e.Uint(AttrBitSize)
	m.BitSize = int64(min(bits, maxTypeSize))
	if start, ok := e.Uint(AttrDataBitOffset); ok {
		m.BitOffset = int64(min(start, maxTypeSize))
	} else if fromTop, ok := e.Uint(AttrBitOffset); ok {
		// The old encoding counts from the top of the storage unit, and is negative where a
		// packed field overhangs it.
		storage, ok := e.Uint(AttrByteSize)
		if !ok {
			size, _ := m.Type.Unaliased().Entry.Uint(AttrByteSize)
			storage = size
		}
		m.BitOffset = max(m.BitOffset+int64(uint16(storage))*8-int64(int32(fromTop))-m.BitSize, 0)
	}
	return m
}

// wide returns a constant as 128 bits. A fixed-size form does not say whether it has a sign.
func (v Value) wide(signed bool) (bytes [16]byte) {
	if block, ok := v.Block(); ok {
		copy(bytes[:], block)
		return bytes
	}
	n := v.number
	if size := v.unit.fixedSize(v.Form); signed && size > 0 && size < 8 {
		n = uint64(int64(n<<(64-8*size)) >> (64 - 8*size))
	}
	negative := int64(n) < 0 && (signed && v.Form != FormUdata || v.Form == FormSdata)
	for i := range bytes {
		if i < 8 {
			bytes[i] = byte(n >> (8 * i))
		} else if negative {
			bytes[i] = 0xff
		}
	}
	return bytes
}

// Enumerator is a named value of an enum.
type Enumerator struct {
	Name  string
	Value [16]byte // little-endian; compare no more bytes than the enum has
}

// Enumerators lists an enum's values in the order declared.
func (t *Type) Enumerators() (enumerators []Enumerator) {
	for child := range t.Entry.Children() {
		if value := child.Attr(AttrConstValue); child.Tag() == TagEnumerator && value.Exists() {
			enumerators = append(enumerators, Enumerator{child.Name(), value.wide(false)})
		}
	}
	return enumerators
}

// TemplateArg is an argument of a template or generic type.
type TemplateArg struct {
	Name  string
	Type  *Type
	Value Value // of a non-type argument
}

// TemplateArgs lists a type's arguments, with packs spread out.
func (t *Type) TemplateArgs() []TemplateArg { return appendTemplateArgs(nil, t.Entry) }

func appendTemplateArgs(args []TemplateArg, e Entry) []TemplateArg {
	for child := range e.Children() {
		switch child.Tag() {
		case TagTemplateTypeParameter, TagTemplateValue:
			args = append(args, TemplateArg{child.Name(), child.Type(), child.Attr(AttrConstValue)})
		case TagTemplateParameterPack:
			args = appendTemplateArgs(args, child)
		}
	}
	return args
}

// Params lists the parameters of a function or function type, and whether it takes more.
func (e Entry) Params() (params []Entry, variadic bool) {
	for child := range e.Children() {
		switch child.Tag() {
		case TagFormalParameter:
			params = append(params, child)
		case TagFormalParameterPack:
			packed, _ := child.Params()
			params = append(params, packed...)
		case TagUnspecifiedParameters:
			variadic = true
		}
	}
	return params, variadic
}
