package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/layout"
)

// Value is an object of the paused program, or a temporary. It is not safe for
// concurrent use, and is good until the program resumes or is written to.
//
// Methods that lead to another value never return nil: that value has the
// error, and its type too if that is known.
type Value struct {
	Name string
	// Type is never nil. A C++ reference is followed at once, so this is the type referred to.
	Type *debuginfo.Type
	// Err says why none of the value can be had.
	Err error
	// ByValue marks a struct or union that is an argument.
	ByValue bool
	// Recovered marks an argument's value on entry, or what that leads to. The
	// function may have assigned to the argument since.
	Recovered bool
	// Uncertain marks a value that may be stale.
	Uncertain bool
	// Doubt says why it is uncertain, unless that comes from an operand or an array's bound.
	Doubt string

	frame *Frame
	storage
	bitField     int64           // its width, or 0
	reference    *debuginfo.Type // the reference that led here
	maybeDerived bool            // it may be part of an object of a derived class
	// openEnded says that more may have been allocated after it: it is a record that was reached
	// through a pointer, or a last member of one.
	openEnded    bool
	raw          bool
	format       Format
	doubted      bool // uncertain as a whole, and not only in some pieces
	unset        bool // its error is only that it is not initialised, so it has its address
	key          *Value
	fixed, shown *Content
	derived      *Value
}

// At returns the object of a type at an address.
func (f *Frame) At(t *debuginfo.Type, address uint64) *Value {
	return (&Value{frame: f}).At(t, address)
}

// Temporary returns a value that has the given little-endian bytes and no address.
func (f *Frame) Temporary(t *debuginfo.Type, data []byte) *Value {
	return (&Value{frame: f}).derive("", t, immediate(data))
}

// Frame returns the frame that the value was read from.
func (v *Value) Frame() *Frame { return v.frame }

// At returns an object that v leads to, such as its pointee, with v's marks.
func (v *Value) At(t *debuginfo.Type, address uint64) *Value {
	if v.frame.PointerSize() == 4 {
		address = uint64(uint32(address))
	}
	source := Value{frame: v.frame, Err: v.Err, Recovered: v.Recovered, Doubt: v.Doubt, doubted: v.Uncertain || v.doubted, raw: v.raw}
	return source.derive("", t, inMemory(address))
}

// derive returns a value with v's error and marks.
func (v *Value) derive(name string, t *debuginfo.Type, s storage) *Value {
	doubted := v.doubted || v.Uncertain && v.doubt() == ""
	d := &Value{
		Name: name, Type: t, Err: v.Err, Recovered: v.Recovered, Uncertain: doubted || s.doubt() != "", Doubt: s.doubt(),
		frame: v.frame, storage: s, doubted: doubted, raw: v.raw, unset: v.unset,
	}
	if doubted {
		d.Doubt = v.Doubt
	}
	if d.Err == nil {
		d.Err = s.lost()
	}
	switch unaliased := t.Unaliased(); unaliased.Kind {
	case debuginfo.KindReference, debuginfo.KindRValueReference:
		return d.followReference(unaliased)
	case debuginfo.KindArray:
		d.sizeArray()
	}
	return d
}

func (v *Value) followReference(reference *debuginfo.Type) *Value {
	if reference.Elem().IsReference() {
		return v.Fail(errors.New("its type is a reference to a reference"))
	}
	target := v.Pointee(reference.Elem())
	target.Name, target.reference = v.Name, v.Type
	return target
}

// Fail returns a value like v that has an error; v's own, if it has one.
func (v *Value) Fail(err error) *Value {
	failed := v.copy()
	if failed.Err == nil {
		failed.Err = err
	}
	return failed
}

// Nothing returns a value with neither a type nor bits, and an error.
func (v *Value) Nothing(name string, err error) *Value {
	if v.Err != nil && v.Type.Kind == debuginfo.KindVoid {
		err = v.Err
	}
	return &Value{Name: name, Type: debuginfo.Void, Err: err, frame: v.frame}
}

func (v *Value) copy() *Value {
	c := *v
	c.shown, c.derived = nil, nil
	return &c
}

// Named returns the same value under another name.
func (v *Value) Named(name string) *Value {
	c := v.copy()
	c.Name = name
	return c
}

// Raw returns the value as DWARF describes it, without formatters, in its parts too.
func (v *Value) Raw() *Value {
	c := v.copy()
	c.raw = true
	return c
}

// As returns the same bits as another type.
func (v *Value) As(t *debuginfo.Type) *Value {
	c := v.derive(v.Name, t, v.storage)
	c.bitField, c.openEnded = v.bitField, v.openEnded
	return c
}

// Address returns where the value is in linear memory. A bit-field has no address.
func (v *Value) Address() (uint64, bool) {
	return v.address, v.inMemory && (v.Err == nil || v.unset && errors.Is(v.Err, ErrNotInitialised)) && v.bitField == 0
}

// BitField returns the width of a bit-field, and 0 for any other value.
func (v *Value) BitField() int64 { return v.bitField }

// Within returns which bits of outer the value is, if it is a part of it.
func (v *Value) Within(outer *Value) (layout.Span, bool) {
	v, outer = v.dynamic(), outer.dynamic()
	size, err := v.Size()
	outerSize, outerErr := outer.Size()
	span := layout.Span{BitSize: cmp.Or(v.bitField, 8*size)}
	switch {
	case err != nil || outerErr != nil:
		return span, false
	case v.pieces != nil && v.origin == outer.origin:
		span.BitOffset = v.bitOffset - outer.bitOffset
	case v.inMemory && outer.inMemory && v.address-outer.address <= uint64(outerSize):
		span.BitOffset = 8*int64(v.address-outer.address) + v.bitOffset%8
	default:
		return span, false
	}
	return span, span.BitOffset >= 0 && span.End() <= 8*outerSize
}

// Size returns the size of the value's type, or says why that is not known.
func (v *Value) Size() (int64, error) {
	if size, ok := v.Type.Size(); ok {
		return size, nil
	}
	return 0, incomplete(v.Type)
}

func incomplete(t *debuginfo.Type) error {
	if t.Underlying().IsIncomplete() {
		return fmt.Errorf("%s is only declared: the debug info has no definition (compile with -fstandalone-debug)", SourceName(t.Name()))
	}
	return fmt.Errorf("the size of %s is not known", t.Name())
}

// Bytes returns the whole value, or fails if any of it cannot be had. A
// bit-field is extended to the size of its type.
func (v *Value) Bytes() ([]byte, error) {
	data, _, err := v.partialBytes()
	if err != nil {
		return nil, err
	}
	return data, nil
}

// partialBytes is as storage.read.
func (v *Value) partialBytes() (data []byte, missing []layout.Span, err error) {
	if v.Err != nil {
		return nil, nil, v.Err
	}
	size, err := v.Size()
	if err != nil {
		return nil, nil, err
	}
	width := v.significantBits(size)
	if width == 8*size || size > maxScalarSize {
		return v.read(v.frame.machine, 8*size)
	}
	if data, _, err = v.read(v.frame.machine, width); err != nil {
		return nil, nil, err
	}
	data = append(data, make([]byte, size-int64(len(data)))...)
	if isSigned(v.Type) && data[(width-1)/8]>>((width-1)%8)&1 == 1 {
		copyBits(data, width, slices.Repeat([]byte{0xff}, len(data)), 0, 8*size-width)
	}
	return data, nil, nil
}

// significantBits is less than the size for a bit-field and an integer of odd width.
func (v *Value) significantBits(size int64) int64 {
	if v.bitField > 0 {
		return min(v.bitField, 8*size)
	}
	if t := v.Type.Unaliased(); t.Kind == debuginfo.KindBase {
		if width := oddWidth(t); width > 0 {
			return min(width, 8*size)
		}
	}
	return 8 * size
}

// Write changes the value in the program's memory. It takes as many bytes as the type has.
// It refuses a change that the program might not see.
func (v *Value) Write(data []byte) error {
	size, err := v.Size()
	switch {
	case v.Err != nil:
		return v.Err
	case err != nil:
		return err
	case v.pieces != nil && v.inMemory:
		return errors.New("part of it is optimised out: assign to its members one by one")
	case v.pieces != nil:
		return errors.New("it is not in linear memory: V8 cannot write a wasm local (at -O0, variables are in memory)")
	case v.Uncertain:
		return errors.New("it is uncertain here, so the program might not read the new value, or the write might damage something else")
	case int64(len(data)) != size:
		return fmt.Errorf("%s has %d bytes, not %d", v.Type.Name(), size, len(data))
	}
	if err := v.frame.checkEdit(v.address, uint64(v.bitOffset+v.significantBits(size)+7)/8, trust.IsVolatile(v.Type)); err != nil {
		return err
	}
	v.shown, v.derived = nil, nil
	return v.write(v.frame.machine, data, v.significantBits(size))
}

// TypeName returns the name of the value's type, which is the dynamic one for
// a C++ object reached through a pointer or reference.
func (v *Value) TypeName() string {
	if v.raw {
		return v.fullTypeName()
	}
	return SourceName(v.fullTypeName())
}

func (v *Value) fullTypeName() string {
	actual := v.dynamic()
	switch {
	case v.reference != nil && actual == v:
		return v.reference.Name()
	case v.reference != nil:
		return v.reference.Name() + " (to " + actual.Type.Name() + ")"
	case v.Err != nil && v.Type.Kind == debuginfo.KindVoid:
		return ""
	case v.Type.Unaliased().Kind != debuginfo.KindBase && v.content().concrete != nil:
		return v.Type.Name() + " (to " + v.content().concrete.Name() + ")"
	case v.Err == nil && v.pointsToClass():
		if target := v.Deref(); target.dynamic() != target {
			return v.Type.Name() + " (to " + target.dynamic().Type.Name() + ")"
		}
	}
	return actual.Type.Name()
}

// Layout returns the members and padding of the value's type. For a Rust enum
// these are the active variant's.
func (v *Value) Layout() (*layout.Layout, error) {
	v = v.dynamic()
	l, err := v.frame.program.layouts.Of(v.Type)
	if err != nil {
		return nil, err
	}
	if v.openEnded {
		l = l.Allocated()
	}
	if !l.HasVariants() {
		return l.Placed(v.virtualBaseOffsets(l.VirtualBases())), nil
	}
	data, _ := v.Bytes() // without them, only what no variant uses is padding
	return l.Active(data), nil
}
