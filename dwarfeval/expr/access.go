package expr

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
)

// maxIndirections is how many pointers are followed without being asked to.
const maxIndirections = 16

var errNull = errors.New("it is a null pointer")

// deref evaluates *x.
func (e *evaluator) deref(x operand) operand {
	switch {
	case x.typ == nil:
		return x
	case x.kind() == debuginfo.KindArray:
		return e.element(x, e.size(0, nil))
	case e.language == debuginfo.LanguageRust && x.isSequence():
		return x // A slice, a str, a Vec or a String shows as its target already.
	case x.kind() != debuginfo.KindPointer:
		return e.dynamicPart(x, (*dwarfeval.Value).Deref)
	case x.elem().Unaliased().Kind == debuginfo.KindVoid:
		return e.addressable(x.refuse("has no target type; cast it first"), func() operand { return e.load(x) })
	}
	pointer := e.load(x)
	if pointer.err == nil && pointer.n.isZero() {
		x.err = errNull
	}
	target := e.part(x.from(x.source), e.value(x).Deref(), siteAt(pointer.js, pointer.numeric())).from(x.source)
	return e.addressable(target, func() operand { return pointer })
}

// dynamicPart reaches into a value through its formatter, so that only a paused frame
// can tell even the type of what is found.
func (e *evaluator) dynamicPart(x operand, find func(*dwarfeval.Value) *dwarfeval.Value) operand {
	if x.err != nil {
		return unknown(x.err)
	}
	e.note(x)
	part := e.object(find(e.value(x)), site{})
	if part.err != nil {
		return unknown(part.err)
	}
	return part
}

// pointee follows pointers and wrappers to the object that has members or elements.
func (e *evaluator) pointee(x operand) operand {
	for range maxIndirections {
		if x = e.contents(x); x.kind() != debuginfo.KindPointer {
			break
		}
		x = e.deref(x)
	}
	return x
}

// selection evaluates x.name, where in Zig x may be an enum's type.
func (e *evaluator) selection(s *memberSyntax) operand {
	if name, ok := s.x.(*nameSyntax); ok && e.language == debuginfo.LanguageZig && !e.isVariable(name.name) {
		if name.name == "error" {
			return unknownf("Zig's debug info does not name errors; compare with the number")
		}
		if t, err := e.namedType(name.name); err == nil && t.Unaliased().Kind == debuginfo.KindEnum {
			return e.enumerator(t, s.name)
		}
	}
	return e.member(e.eval(s.x), s.name)
}

func (e *evaluator) member(x operand, name string) operand {
	for i := 0; i < maxIndirections && x.kind() == debuginfo.KindPointer; i++ {
		x = e.deref(x)
	}
	switch {
	case x.kind() == debuginfo.KindArray && e.language == debuginfo.LanguageZig && name == "len":
		return e.length(x)
	case x.kind() == debuginfo.KindArray && isC(e.language):
		x = e.deref(x)
	}
	if x.typ == nil || !x.typ.Unaliased().IsRecord() {
		return x.refuse("has no members")
	}
	if !library.MayWrap(x.typ) {
		if path, err := e.frame.FindMember(x.typ, e.storedName(name)); err == nil {
			member := e.part(x, x.object.Member(e.storedName(name)), x.site.member(path, e.frame.PointerSize()))
			return e.addressableMember(member, x, path)
		} else if !errors.Is(err, dwarfeval.ErrNotFound) || e.language == debuginfo.LanguageC {
			return unknown(err)
		}
	}
	return e.dynamicPart(x, func(v *dwarfeval.Value) *dwarfeval.Value { return shownMember(v, x.source, name) })
}

// shownMember finds a member of what a wrapper holds, of the active variant or of the dynamic type.
func shownMember(v *dwarfeval.Value, source, name string) *dwarfeval.Value {
	member, target := v.Member(name), v.Unwrap()
	if !errors.Is(member.Err, dwarfeval.ErrNotFound) {
		return member
	}
	switch text, err := target.PlainText(); {
	case err != nil:
		member.Err = err
	case target.Shape() == dwarfeval.Pointer:
		return target.Deref().Member(name)
	case target.Variant() != "" || target.Shape() == dwarfeval.Scalar && target.IsFormatted():
		member.Err = fmt.Errorf("%s is %s, which has no member %s", source, cmp.Or(target.Variant(), text), name)
	}
	return member
}

// storedName is the name that the debug info has for a member: rustc calls a tuple's 0 "__0".
func (e *evaluator) storedName(name string) string {
	if e.language == debuginfo.LanguageRust && strings.TrimFunc(name, isDigit) == "" {
		return "__" + name
	}
	return name
}

// indexed gives what x[...] applies to: outside C, a pointer to an array or container stands for it.
func (e *evaluator) indexed(x operand) operand {
	if x.kind() == debuginfo.KindPointer && e.language == debuginfo.LanguageZig && x.elem().Unaliased().Kind == debuginfo.KindArray {
		return e.deref(x)
	}
	if isSmartPointer(x.typ) && templateArgument(x.typ).Kind == debuginfo.KindArray {
		return e.heldPointer(x).from(x.source)
	}
	return e.contents(x)
}

func (e *evaluator) index(x operand, index syntax) operand {
	if x = e.indexed(x); x.kind() == debuginfo.KindPointer || x.kind() == debuginfo.KindArray {
		return e.element(x, e.scalar(e.eval(index)))
	}
	if isC(e.language) && (x.kind() == debuginfo.KindBase || x.kind() == debuginfo.KindEnum) {
		// In C, i[array] is array[i].
		if array := e.eval(index); array.kind() == debuginfo.KindPointer || array.kind() == debuginfo.KindArray {
			return e.element(array, e.scalar(x))
		}
		return x.refuse("cannot be indexed")
	}
	if x.err == nil && e.value(x).Shape() == dwarfeval.Map {
		key := e.key(x, index)
		x.err = key.err
		return e.dynamicPart(x, func(v *dwarfeval.Value) *dwarfeval.Value { return v.Entry(e.value(key)) })
	}
	if x.err != nil {
		return unknown(x.err)
	}
	i, err := e.scalar(e.eval(index)).int64()
	x.err = err
	return e.dynamicPart(x, func(v *dwarfeval.Value) *dwarfeval.Value { return v.Index(i) })
}

// key evaluates something to look for in a map or a set.
func (e *evaluator) key(container operand, s syntax) operand {
	if e.language == debuginfo.LanguageRust {
		s = withoutBorrow(s)
	}
	example := unknown(container.err)
	for _, child := range container.object.Children(0, 1) {
		example = e.object(cmp.Or(child.Key(), child), site{})
	}
	key := e.settle(e.evalBeside(s, example))
	e.note(key)
	return key
}

// element evaluates x[index] for a pointer or an array.
func (e *evaluator) element(x, index operand) operand {
	i, err := index.int64()
	if index.typ == nil || index.numeric().float || index.isPointer() {
		return unknown(err)
	}
	start, base, limit := x, x.site, int64(-1)
	if x.kind() == debuginfo.KindPointer {
		first := e.deref(x)
		if first.typ == nil {
			return first
		}
		base, x.err = first.site, first.err
	} else if length, known := x.typ.Unaliased().Length(); known && (length > 1 || !isC(e.language)) {
		limit = length
	} else if bound, _ := x.typ.Unaliased().Bound(); bound.Exists() {
		base = site{} // Only a pause can check the index of a variable-length array.
	}
	if x.err = cmp.Or(x.err, err); x.err == nil && limit >= 0 && (i < 0 || i >= limit) {
		x.err = fmt.Errorf("index %d is out of range: the length is %d", i, limit)
	}
	if x.err != nil {
		i = 0 // The type is still wanted.
	}
	element := e.part(x, e.value(x).Index(i), base.element(x.elem(), index, limit))
	return e.addressable(element, func() operand { return e.calculate("+", e.scalar(start), index) })
}

// slice evaluates x[from..to].
func (e *evaluator) slice(s *rangeSyntax) operand {
	x := e.indexed(e.eval(s.x))
	bound := func(s syntax, otherwise func() operand) int64 {
		given := otherwise
		if s != nil {
			given = func() operand { return e.scalar(e.eval(s)) }
		}
		n, err := given().int64()
		x.err = cmp.Or(x.err, err)
		return n
	}
	from := bound(s.from, func() operand { return e.size(0, nil) })
	to := bound(s.to, func() operand { return e.length(x) })
	if s.inclusive {
		to++
	}
	elements := e.dynamicPart(x, func(v *dwarfeval.Value) *dwarfeval.Value { return v.Slice(from, to) })
	elements.isRange = true
	return elements
}

// length counts the elements of an array or a container, or the code units of a string.
func (e *evaluator) length(x operand) operand {
	if x.kind() == debuginfo.KindArray {
		if length, known := x.typ.Unaliased().Length(); known {
			return e.size(length, nil)
		}
	}
	e.note(x)
	length, err := e.value(x).Len()
	return e.size(length, cmp.Or(x.err, err))
}
