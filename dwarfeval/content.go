package dwarfeval

import (
	"errors"
	"fmt"
	"iter"
	"strconv"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/symbols"
)

const (
	// MaxWalk is how many elements of a linked container are walked to reach one.
	MaxWalk = 1 << 20
	// maxWrappers is how many smart pointers and other wrappers are seen through in a row.
	maxWrappers = 16
)

// Shape says how a value presents itself.
type Shape uint8

// The shapes of value.
const (
	Scalar  Shape = iota // only text: a number, an enum, None, a null smart pointer
	Pointer              // an address, with its target's parts as children
	String
	List    // an array, or a sequence or set of elements
	Map     // children have a Key
	Record  // named members
	Tuple   // members in order
	Wrapper // stands for one other value: a smart pointer, an optional, an atomic
)

// Content is what a value holds, as a person thinks of it. Making one reads
// only a header: elements are read when they are asked for.
type Content struct {
	shape Shape
	err   error
	label string // a scalar's text, or the variant of a record or tuple
	// kind is set for a scalar that is more than its text.
	kind Kind
	// first is the first element of a list whose elements are adjacent.
	first *Value
	// count is the number of children, or unknownCount.
	count      int64
	at         func(index int64) *Value
	walk       iter.Seq[*Value]
	characters characters
	// inner is what a wrapper stands for, or the target of a Pointer that is not a plain one.
	inner *Value
	// brief is how many members belong in the one-line text. The rest are static.
	brief int64
	// formatted says that the raw view differs.
	formatted bool
	// runsOn says that a flexible array may have more elements than the count that it declares.
	runsOn bool
	// owners is set for a smart pointer that counts them.
	owners *Owners
	// concrete is the type behind a trait object or a std::function.
	concrete *debuginfo.Type
	// absent is the error of dereferencing an empty smart pointer or optional.
	absent error
}

const unknownCount = -1

// Err says why the content cannot be had, or is nil.
func (c *Content) Err() error { return c.err }

// Behind records the type that a trait object or the target of a std::function really has.
func (c *Content) Behind(concrete *debuginfo.Type) *Content {
	c.concrete = concrete
	return c
}

// Formatter gives the content of a value of some family of types. It returns nil
// for any other type, and for a shape that it does not know: the value is then
// shown raw. It must work by member names, and bound each loop of its own.
type Formatter func(v *Value) *Content

func (v *Value) content() *Content {
	if v.shown == nil {
		// A formatter that comes back to this very value finds the error.
		v.shown = ErrorContent(errors.New("the value contains itself"))
		v.shown = v.findContent()
	}
	return v.shown
}

func (v *Value) findContent() *Content {
	if v.Err != nil {
		return ErrorContent(v.Err)
	}
	if v.fixed != nil {
		return v.fixed
	}
	if actual := v.dynamic(); actual != v {
		return actual.content()
	}
	if format := v.frame.program.formatter; format != nil && !v.raw {
		if c := format(v); c != nil {
			c.formatted = true
			return c
		}
	}
	return v.plainContent()
}

// plainContent is the content that DWARF alone gives.
func (v *Value) plainContent() *Content {
	switch t := v.Type.Underlying(); t.Kind {
	case debuginfo.KindBase:
		return v.baseContent()
	case debuginfo.KindEnum:
		return v.enumContent()
	case debuginfo.KindPointer:
		return v.addressContent()
	case debuginfo.KindMemberPointer:
		return textOrError(v.memberPointerText())
	case debuginfo.KindUnspecified:
		return &Content{label: "nullptr", kind: KindAddress}
	case debuginfo.KindFunction:
		return TextContent(symbols.FunctionNameOf(t.Entry))
	case debuginfo.KindArray:
		return v.arrayContent()
	case debuginfo.KindStruct, debuginfo.KindUnion:
		return v.membersContent()
	case debuginfo.KindVoid:
		return ErrorContent(errors.New("void has no value"))
	}
	return ErrorContent(errors.New("its type is damaged or of a kind that is not understood"))
}

// ErrorContent is for a container whose header cannot be read, or makes no sense.
func ErrorContent(err error) *Content { return &Content{err: err} }

// TextContent is a value without parts, such as None.
func TextContent(text string) *Content { return &Content{label: text} }

func textOrError(text string, err error) *Content { return &Content{label: text, err: err} }

// EmptyContent is a smart pointer or optional that holds nothing.
func EmptyContent(text string) *Content {
	return &Content{label: text, absent: fmt.Errorf("it holds nothing (%s)", text)}
}

// NullContent is EmptyContent for the language's own word for nothing.
func NullContent(text string) *Content {
	c := EmptyContent(text)
	c.kind = KindNull
	return c
}

// StringContent is count code units from first on, which is often a pointer's Deref.
func StringContent(first *Value, count int64) *Content {
	c := SliceContent(first, count)
	c.shape, c.characters = String, characters{first: first, count: count}
	return c
}

// SliceContent is count adjacent elements from first on. It is an error if
// they do not fit in memory, as is likely before the slice is initialised.
func SliceContent(first *Value, count int64) *Content {
	if count == 0 {
		return ListContent(0, nil)
	}
	size, err := first.Size()
	switch {
	case first.Err != nil && count > 0:
		return ErrorContent(first.Err)
	case err != nil:
		return ErrorContent(err)
	case count < 0 || size > 0 && first.pieces == nil && !first.frame.Fits(first.address, uint64(count), uint64(size)):
		return ErrorContent(ErrInvalid)
	}
	c := ListContent(count, func(index int64) *Value { return first.Neighbour(index, size) })
	c.first = first
	return c
}

// ErrInvalid is the error of a container whose header makes no sense.
var ErrInvalid = errors.New("not initialised, or damaged: its length does not fit in memory")

// ListContent is count elements that can be reached directly.
func ListContent(count int64, at func(index int64) *Value) *Content {
	if count < 0 {
		return ErrorContent(ErrInvalid)
	}
	return &Content{shape: List, count: count, at: func(index int64) *Value { return at(index).Named(indexName(index)) }}
}

func indexName(index int64) string { return "[" + strconv.FormatInt(index, 10) + "]" }

// WalkContent is count elements that are reached one after the other. The walk
// is stopped after count, so it may be endless, but it must yield as it goes.
// It ends at the first element that has an error and no type.
func WalkContent(count int64, elements iter.Seq[*Value]) *Content {
	return linkedContent(List, count, func(yield func(*Value) bool) {
		index := int64(0)
		for element := range elements {
			if !yield(element.Named(indexName(index))) {
				return
			}
			index++
		}
	})
}

// MapContent is count keys and values, walked as by WalkContent.
func MapContent(count int64, entries iter.Seq2[*Value, *Value]) *Content {
	return linkedContent(Map, count, func(yield func(*Value) bool) {
		for key, value := range entries {
			value = value.Named("")
			if value.key = key; !yield(value) {
				return
			}
		}
	})
}

func linkedContent(shape Shape, count int64, walk iter.Seq[*Value]) *Content {
	if count < 0 {
		return ErrorContent(ErrInvalid)
	}
	return &Content{shape: shape, count: count, walk: walk}
}

// RecordContent is "label {a: 1, b: 2}". The label may be empty.
func RecordContent(label string, fields []*Value) *Content {
	count := int64(len(fields))
	return &Content{shape: Record, label: label, count: count, brief: count, at: func(i int64) *Value { return fields[i] }}
}

// TupleContent is "label(1, 2)". The label may be empty.
func TupleContent(label string, fields []*Value) *Content {
	c := RecordContent(label, fields)
	c.shape = Tuple
	return c
}

// InnerContent stands for another value. Deref, Member and Index see through it.
func InnerContent(inner *Value) *Content { return &Content{shape: Wrapper, inner: inner} }

// PointerContent is a smart pointer, given the plain pointer that it holds.
func PointerContent(pointer *Value) *Content {
	address, err := pointer.Uint()
	switch {
	case err != nil && pointer.implicitTarget() == nil:
		return ErrorContent(err)
	case err == nil && address == 0:
		return NullContent("nullptr")
	case pointer.Type.Underlying().Elem().Unaliased().Kind == debuginfo.KindVoid:
		return InnerContent(pointer)
	}
	return InnerContent(pointer.Deref())
}

// AddressOfContent is for an object that acts as a plain pointer to target.
func AddressOfContent(target *Value) *Content {
	switch {
	case errors.Is(target.Err, errNull):
		return &Content{shape: Pointer, label: "0x0", inner: target}
	case target.Err != nil:
		return ErrorContent(target.Err)
	}
	return &Content{shape: Pointer, label: fmt.Sprintf("%#x", target.address), inner: target}
}

// Shape tells how the value presents itself. It is Scalar for one that cannot be read.
func (v *Value) Shape() Shape { return v.content().shape }

// Variant returns the name of the active variant of a sum type that has a payload, or "".
func (v *Value) Variant() string {
	if c := v.content(); c.shape == Record || c.shape == Tuple {
		return c.label
	}
	return ""
}

// IsFormatted reports whether Raw shows the value differently.
func (v *Value) IsFormatted() bool { return v.content().formatted }

// Unwrap sees through smart pointers and other wrappers.
func (v *Value) Unwrap() *Value {
	for range maxWrappers {
		c := v.content()
		if c.shape != Wrapper {
			return v
		}
		v = c.inner
	}
	return v.Fail(fmt.Errorf("it is wrapped more than %d deep", maxWrappers))
}
