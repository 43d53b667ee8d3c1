package expr

import (
	"cmp"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// isSmartPointer reports whether t is one of C++'s, which compare by address and not by content.
func isSmartPointer(t *debuginfo.Type) bool {
	return isStandard(t, "unique_ptr") || isStandard(t, "shared_ptr") || isStandard(t, "weak_ptr")
}

func isOptional(t *debuginfo.Type) bool {
	return isStandard(t, "optional") || t != nil && t.Unaliased().IsRecord() && strings.HasPrefix(ownName(t), "?")
}

func isStandard(t *debuginfo.Type, template string) bool {
	if t == nil {
		return false
	}
	return qualified.Stem(ownName(t)) == template && strings.HasPrefix(t.Unaliased().Name(), "std::")
}

// templateArgument gives the T of a smart pointer.
func templateArgument(t *debuginfo.Type) *debuginfo.Type {
	if arguments := t.Underlying().TemplateArgs(); len(arguments) > 0 {
		return arguments[0].Type.Unaliased()
	}
	return t
}

// contents sees through Rust's references and through wrappers such as Rc, Cell and atomics.
func (e *evaluator) contents(x operand) operand {
	for range maxIndirections {
		switch {
		case x.typ == nil:
			return x
		case library.IsRustReference(x.typ):
			x = e.deref(x)
		case x.object != nil && x.err == nil && !x.isPointer() && x.object.Shape() == dwarfeval.Wrapper:
			x = e.dynamicPart(x, (*dwarfeval.Value).Deref).from(x.source)
		default:
			return x
		}
	}
	return x
}

// isPresent tells whether an optional or a smart pointer holds something.
func (e *evaluator) isPresent(x operand) operand {
	e.note(x)
	v := e.value(x)
	if v.Shape() != dwarfeval.Scalar {
		return e.decided(true, nil)
	}
	_, err := v.PlainText()
	return e.decided(false, cmp.Or(x.err, err)).from(x.source)
}

// heldPointer gives the plain pointer in a smart pointer.
func (e *evaluator) heldPointer(x operand) operand {
	switch present := e.isPresent(x); {
	case present.err != nil:
		return unknown(present.err)
	case present.n.isZero():
		return e.constant(e.pointerTo(debuginfo.Void), integer(0)).from(x.source)
	}
	target := e.deref(x).from(x.source)
	if templateArgument(x.typ) == debuginfo.Void {
		return e.load(target) // With no target to show, the formatter gives the pointer itself.
	}
	return e.addressOf(target, target.typ)
}

// payload gives what an optional holds: x.? in Zig, x.unwrap() in Rust and x.value() in C++.
func (e *evaluator) payload(x operand) operand {
	if e.language == debuginfo.LanguageRust {
		x = e.contents(x)
	}
	if x.err != nil {
		return unknown(x.err)
	}
	if e.language != debuginfo.LanguageRust && !isOptional(x.typ) && e.language != debuginfo.LanguageZig {
		return x.refuse("is not an optional")
	}
	text, err := e.value(x).PlainText()
	switch variant := e.value(x).Variant(); {
	case err != nil:
		return unknown(err)
	case variant == "Some" || variant == "Ok":
		return e.member(x, "0")
	case e.language == debuginfo.LanguageRust, text == "null", x.isPointer() && text == "0x0":
		return unknownf("%s is %s", x.source, text)
	case isOptional(x.typ):
		return e.deref(x)
	}
	return x // Zig's debug info does not tell an optional pointer or slice from a plain one.
}

func isIterator(x operand) bool {
	return x.err == nil && x.object != nil && x.typ.Unaliased().IsRecord() && !isSmartPointer(x.typ) && x.object.Shape() == dwarfeval.Pointer
}

// samePosition compares two iterators by their text, which is their element's address.
func (e *evaluator) samePosition(x, y operand) operand {
	e.note(x)
	e.note(y)
	left, errLeft := e.value(x).PlainText()
	right, errRight := e.value(y).PlainText()
	return e.decided(left == right, cmp.Or(errLeft, errRight))
}
