// Package layout describes where a type's members lie and which of its bits
// are padding. DWARF has no entry for padding: it is the bits that no member
// covers, through nested structs, arrays, unions and base classes.
package layout

import (
	"strconv"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// A Span is a run of bits, counted from an object's start, low bit first.
type Span struct {
	BitOffset int64 `json:"bitOffset"`
	BitSize   int64 `json:"bitSize"`
}

// Between returns the span from one bit up to another.
func Between(start, end int64) Span { return Span{start, end - start} }

// End returns the offset of the first bit after the span.
func (s Span) End() int64 { return s.BitOffset + s.BitSize }

// Overlaps reports whether two spans have a bit in common.
func (s Span) Overlaps(other Span) bool { return s.clip(other).BitSize > 0 }

// Kind says what sort of type a [Layout] describes.
type Kind string

// The kinds of layout. All but Scalar and Array are the keyword that declares one.
const (
	Scalar Kind = "scalar"
	Array  Kind = "array"
	Struct Kind = "struct"
	Class  Kind = "class"
	Union  Kind = "union"
	Enum   Kind = "enum" // a sum type, such as a Rust enum with data
)

// A Layout is a type's members and padding. Layouts share their parts, so
// they must not be modified.
type Layout struct {
	Name  string `json:"name"`
	Kind  Kind   `json:"kind"`
	Size  int64  `json:"size"` // in bytes
	Align int64  `json:"align"`
	// Members are the direct members and bases, in order of offset. A sum
	// type has its tag and one member for each variant.
	Members []Member `json:"members"`
	// Padding is sorted, merged, and includes the padding of nested members.
	Padding []Span `json:"padding"`
	// PaddingBits is the total, exact also where Padding is cut short.
	PaddingBits int64 `json:"paddingBits"`
	// Truncated reports that Padding lists only the first spans.
	Truncated bool `json:"paddingTruncated,omitempty"`
	// Elem and Count describe an array's outermost dimension.
	Elem  *Layout `json:"-"`
	Count int64   `json:"count,omitempty"`
	// Caveat says why the layout may not be exact, such as a member whose type has no
	// definition, whose bits then do not count as padding.
	Caveat string `json:"caveat,omitempty"`

	source *debuginfo.Type
	depth  int // of nesting
	// hasVariants is set if the padding depends on a tag within the object.
	hasVariants bool
	// shape is equal for types that are laid out alike.
	shape uint64
	// moreElements is the room at the end that further elements of a flexible array take: see [Layout.Allocated].
	moreElements Run
	// class is what laying out a derived class needs to know.
	class classFacts
}

// Role tells plain fields from the other things that occupy an object.
type Role string

// The roles of a [Member].
const (
	Field       Role = ""
	BitField    Role = "bit-field"
	Base        Role = "base"
	VirtualBase Role = "virtual base"
	VTable      Role = "vtable pointer"
	Tag         Role = "tag"     // a sum type's discriminant
	Variant     Role = "variant" // one alternative of a sum type
)

// A Member is a field, a base class or a variant within a [Layout].
type Member struct {
	Name string `json:"name"` // empty for an anonymous member; a base has its type's name
	Type string `json:"type"`
	Span
	Role Role `json:"role,omitempty"`
	// Inferred marks a virtual base whose place follows from the ABI, since DWARF does not give it.
	Inferred bool `json:"inferred,omitempty"`
	// Layout is that of the member's type, or for any pointer that of void *.
	Layout *Layout `json:"-"`

	source    *debuginfo.Type
	align     int64
	nameFirst bool               // as in Rust and Zig
	variant   *debuginfo.Variant // that a member with the role Variant belongs to
}

// Declaration spells the member as its language would: "char name[8];" or "name: u8,".
func (m *Member) Declaration() string {
	switch {
	case m.IsBase():
		return ": " + m.Type
	case m.Role == Variant:
		return m.Name + ","
	case m.source == nil:
		return "void *" + m.Name + ";"
	case m.nameFirst:
		return m.Name + ": " + m.Type + ","
	case m.Role == BitField:
		return m.source.Declare(m.Name) + " : " + strconv.FormatInt(m.BitSize, 10) + ";"
	}
	return m.source.Declare(m.Name) + ";"
}

// IsEmpty reports whether the type holds no data at all, as a C++ class without members.
func (l *Layout) IsEmpty() bool { return l.PaddingBits == l.Bits() }

// IsBase reports whether the member is a base class, virtual or not.
func (m *Member) IsBase() bool { return m.Role == Base || m.Role == VirtualBase }
