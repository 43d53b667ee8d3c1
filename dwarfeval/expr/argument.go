package expr

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// rank says how well an argument fits a parameter. The lowest is best.
type rank int

const (
	exact rank = iota
	constAdded
	promoted
	converted
	lastResort
)

// binding is a way to pass an argument. The zero value says that there is none.
type binding struct {
	rank rank
	// convert gives the argument as the parameter's type, or its address for a reference. It may write temporaries.
	convert func() operand
}

// bind decides how an argument would be passed, and changes nothing.
func (e *evaluator) bind(x operand, param *debuginfo.Type) binding {
	_, isScalar := numericOf(param)
	switch target := (operand{typ: param}); {
	case param.IsReference():
		return e.bindReference(x, target.elem(), target.kind() == debuginfo.KindRValueReference)
	case target.kind() == debuginfo.KindPointer:
		return e.bindPointer(x, target)
	case isScalar:
		return e.bindScalar(x, target)
	case x.object != nil && x.text == nil && sameType(x.typ, param):
		return binding{exact, func() operand { return e.byValue(x) }}
	case !isC(e.language):
		if held := e.pointee(x); held.typ != nil && held.object != nil && sameType(held.typ, param) {
			return binding{converted, func() operand { return e.byValue(held.from(x.source)) }}
		}
		return e.bindSlice(x, param)
	}
	return binding{}
}

func (e *evaluator) isTemporary(x operand) bool {
	return x.object == nil || x.text != nil || e.caller.IsTemporary(x.object)
}

func (e *evaluator) byValue(x operand) operand {
	if x.err == nil && dwarfeval.OwnsMemory(x.typ) && !e.isTemporary(x) && !strings.HasPrefix(x.typ.Name(), "&") {
		return x.refuse("may own memory, so it cannot be passed by copying its bytes")
	}
	return x
}

func (e *evaluator) bindScalar(x, target operand) binding {
	if !isC(e.language) {
		x = e.contents(x)
	}
	k, isScalar := numericOf(x.typ)
	wanted, _ := numericOf(target.typ)
	b := binding{converted, func() operand { return e.assigned(target, x) }}
	switch {
	case !isScalar || x.text != nil || x.isPointer() && !target.isBool():
		return binding{}
	case x.untyped:
		if k.float && !wanted.float {
			return binding{}
		}
		if sameType(e.settle(x).typ, target.typ) {
			b.rank = promoted // This is the type that the language gives such a literal.
		}
	case sameType(x.typ, target.typ) && (x.kind() == debuginfo.KindEnum) == (target.kind() == debuginfo.KindEnum):
		b.rank = exact
	case !isC(e.language):
	case target.kind() == debuginfo.KindEnum:
		b.rank = lastResort
	case target.typ.Unaliased().Name() == "double" && k.float && k.bits < wanted.bits,
		target.typ.Unaliased().Name() == "int" && !k.float && (k.bits < wanted.bits || x.kind() == debuginfo.KindEnum):
		b.rank = promoted
	}
	return b
}

// fit ranks an object of one type where another is wanted, which may be a base class of it.
func fit(have, want *debuginfo.Type) (rank, bool) {
	switch {
	case !sameType(have, want):
		return converted, hasBase(have, want, 0)
	case dwarfeval.IsConst(have) == dwarfeval.IsConst(want):
		return exact, true
	case dwarfeval.IsConst(want):
		return constAdded, true
	}
	return lastResort, true
}

func hasBase(derived, base *debuginfo.Type, depth int) bool {
	return depth < maxIndirections && slices.ContainsFunc(derived.Underlying().Members(), func(m debuginfo.Member) bool {
		return m.IsBase && (sameType(m.Type, base) || hasBase(m.Type, base, depth+1))
	})
}

func (e *evaluator) bindPointer(x, target operand) binding {
	elem := target.elem()
	isUntyped := func(t *debuginfo.Type) bool { return t.Unaliased().Kind == debuginfo.KindVoid }
	plain := func() operand { return e.castPointer(e.address(x), target.typ, false) }
	switch size, _ := elem.Size(); {
	case x.text != nil && e.language != debuginfo.LanguageRust && (isUntyped(elem) || size == 1 && elem.Unaliased().Kind == debuginfo.KindBase):
		b := binding{converted, func() operand { return e.placed([]byte(*x.text+"\x00"), target.typ) }}
		if elem.Unaliased().Name() == "char" {
			b.rank = exact
		}
		return b
	case x.text != nil:
		return binding{}
	case x.kind() == debuginfo.KindFunction && x.address == nil && x.object != nil && elem.Unaliased().Kind == debuginfo.KindFunction:
		return binding{exact, func() operand {
			slot, err := x.object.PointerToFunction()
			return e.computed(target.typ, unsigned(slot), err, jsUndecided).from(x.source)
		}}
	case x.kind() == debuginfo.KindPointer || x.kind() == debuginfo.KindArray && isC(e.language):
		if r, fits := fit(x.elem(), elem); fits {
			return binding{r, plain}
		}
		if isUntyped(elem) || isUntyped(x.elem()) || elem.Unaliased().Kind == debuginfo.KindFunction && x.elem().Unaliased().Kind == debuginfo.KindFunction {
			return binding{lastResort, plain}
		}
	case isC(e.language) && x.kind() == debuginfo.KindBase && x.object == nil && !x.numeric().float:
		return binding{lastResort, plain} // 0, or an address that was typed.
	}
	if isC(e.language) {
		return binding{}
	}
	// Rust and Zig take the address of a method's object, and Rust sees through pointers to find it.
	for _, object := range []operand{x, e.pointee(x).from(x.source)} {
		if object.typ != nil && (object.untyped || sameType(object.typ, elem)) {
			name := target.typ.Unaliased().Name()
			return e.bindObject(object, elem, strings.HasPrefix(name, "&mut ") || strings.HasPrefix(name, "*mut "))
		}
	}
	return binding{}
}

func (e *evaluator) bindReference(x operand, elem *debuginfo.Type, takesTemporary bool) binding {
	_, inMemory := e.value(x).Address()
	isTemporary := e.isTemporary(x) || x.enumerator || !inMemory && !e.isVariable(x.source) && x.err == nil
	if r, fits := fit(x.typ, elem); fits && x.text == nil {
		if isTemporary != takesTemporary && !dwarfeval.IsConst(elem) {
			return binding{}
		}
		b := e.bindObject(x, elem, !dwarfeval.IsConst(elem) && !isTemporary)
		b.rank = r
		return b
	}
	if _, isScalar := numericOf(elem); !isScalar || !takesTemporary && !dwarfeval.IsConst(elem) {
		return binding{}
	}
	b := e.bind(x, elem)
	if convert := b.convert; convert != nil {
		b.convert = func() operand { return e.reference(convert(), false) }
	}
	return b
}

// bindObject passes the address of an object of a type, or of one derived from it.
func (e *evaluator) bindObject(x operand, elem *debuginfo.Type, writable bool) binding {
	return binding{constAdded, func() operand {
		if x.untyped {
			return e.reference(e.convert(x, elem, noOverflow), false)
		}
		return e.castPointer(e.reference(x, writable), e.pointerTo(elem), false)
	}}
}

// reference gives an object's address. One that has none is copied to a temporary, unless it is to be written.
func (e *evaluator) reference(x operand, writable bool) operand {
	if e.note(x); x.err != nil {
		return unknown(x.err)
	}
	v := e.value(x)
	if address, inMemory := v.Address(); inMemory && !v.IsScattered() {
		return e.constant(e.pointerTo(x.typ), unsigned(address))
	}
	data, err := v.Bytes()
	switch {
	case err != nil:
		return unknown(err).from(x.source)
	case writable && x.object != nil:
		return x.refuse("is not in linear memory, so a change to it would be lost")
	}
	return e.placed(data, e.pointerTo(x.typ))
}

// placed puts bytes in a temporary, and gives a pointer of some type to it.
func (e *evaluator) placed(data []byte, pointer *debuginfo.Type) operand {
	address, err := e.caller.Place(data)
	return e.computed(pointer, unsigned(address), err, jsUndecided)
}

// bindSlice makes a slice of Rust or Zig from a string literal, an array, a Vec or a String.
func (e *evaluator) bindSlice(x operand, param *debuginfo.Type) binding {
	members := param.Underlying().Members()
	if len(members) != 2 || members[1].Name != "length" && members[1].Name != "len" || members[0].Type.Unaliased().Kind != debuginfo.KindPointer ||
		!strings.ContainsAny(param.Name()[:1], "&[") {
		return binding{}
	}
	elem := members[0].Type.Unaliased().Elem()
	size, _ := elem.Size()
	slice := func(start operand, length int64) operand {
		if start.err != nil {
			return unknown(start.err)
		}
		count := binary.LittleEndian.AppendUint64(nil, uint64(length))
		return e.object(e.frame.Temporary(param, append(start.bytes(), count[:e.frame.PointerSize()]...)), site{})
	}
	if x.text != nil && size == 1 {
		return binding{exact, func() operand { return slice(e.placed([]byte(*x.text), members[0].Type), int64(len(*x.text))) }}
	}
	if x = e.pointee(x).from(x.source); !x.isSequence() || x.text != nil {
		return binding{}
	}
	length, err := x.object.Len()
	if err == nil && length == 0 {
		return binding{converted, func() operand { return slice(e.placed(nil, members[0].Type), 0) }}
	}
	first, last := x.object.Index(0), x.object.Index(length-1)
	start, inMemory := first.Address()
	if end, _ := last.Address(); err != nil || !inMemory || !sameType(first.Type, elem) || end-start != uint64((length-1)*size) {
		return binding{}
	}
	return binding{converted, func() operand {
		e.note(x)
		return slice(e.constant(members[0].Type, unsigned(start)), length)
	}}
}

// variadic promotes an argument that has no parameter, as C does.
func (e *evaluator) variadic(x operand) operand {
	if x.text != nil {
		return e.placed([]byte(*x.text+"\x00"), e.pointerTo(e.builtin("char")))
	}
	if x = e.promote(e.scalar(x)); x.typ != nil && x.numeric().float && x.numeric().bits < 64 {
		return e.convert(x, cmp.Or(e.builtin("double"), e.builtin("f64")), cOverflow)
	}
	return x
}
