package expr

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

func (e *evaluator) assignment(s *assignSyntax) operand {
	target := e.eval(s.target)
	peer := target
	if s.op == "<<" || s.op == ">>" {
		peer = unknown(nil)
	}
	value := e.evalBeside(s.value, peer)
	if s.op != "" {
		value = e.calculate(s.op, e.scalar(target), e.scalar(value)).from(s.source())
	}
	return e.store(target, value)
}

// store writes value to target, and gives the target as it then is.
func (e *evaluator) store(target, value operand) operand {
	if err := cmp.Or(e.fatal, target.err, value.err); err != nil {
		return unknown(err)
	}
	if target.object == nil || target.text != nil || target.enumerator {
		return target.refuse("is not an object that can be assigned to")
	}
	if _, isScalar := numericOf(value.typ); isScalar && !isSmartPointer(target.typ) && !value.isPointer() {
		target = e.contents(target) // An atomic or a Cell takes a number.
	}
	data, err := e.representation(target, value)
	if err == nil && e.uncertain != "" {
		err = fmt.Errorf("%s may be stale here, so nothing was written", e.uncertain)
	}
	if err != nil {
		return unknown(err)
	}
	if err := target.object.Write(data); err != nil {
		return unknown(fmt.Errorf("cannot assign to %s: %w", target.source, err))
	}
	return target
}

// representation gives the bytes that value has as an object like target.
func (e *evaluator) representation(target, value operand) ([]byte, error) {
	_, isScalar := numericOf(target.typ)
	switch {
	case target.err != nil:
		return nil, target.err
	case value.text != nil:
		return textIn(target, *value.text)
	case isScalar:
		value = e.assigned(target, value)
		if value.err != nil {
			return nil, value.err
		}
		return value.bytes(), nil
	case value.object == nil || !sameType(target.typ, value.typ):
		return nil, value.refuse("cannot be assigned to %s", shownName(target.typ)).err
	case dwarfeval.OwnsMemory(target.typ):
		return nil, target.refuse("may own memory, so copying its bytes would damage the heap; assign to its elements").err
	}
	e.note(value)
	return value.object.Bytes()
}

// assigned converts value to the scalar type of target.
func (e *evaluator) assigned(target, value operand) operand {
	if target.isPointer() {
		return e.castPointer(e.address(value), target.typ, false)
	}
	value = e.scalar(value)
	switch {
	case value.typ == nil:
		return value
	case value.isPointer() && !target.isBool():
		return value.refuse("is a pointer; cast it to assign it to %s", shownName(target.typ))
	case !isC(e.language) && (value.isBool() != target.isBool() || value.numeric().float && !target.numeric().float ||
		target.kind() == debuginfo.KindEnum && !sameType(target.typ, value.typ)):
		return value.refuse("cannot be assigned to %s", shownName(target.typ))
	}
	return e.convert(value, target.typ, e.implicitRule())
}

// textIn gives the bytes of a character array that holds text and its terminator.
func textIn(target operand, text string) ([]byte, error) {
	size, known := target.typ.Size()
	switch {
	case target.isPointer() || !isCString(target) || !known || size > dwarfeval.MaxObjectSize:
		return nil, errors.New("a string literal is not in the program's memory, so it can only be copied into a char array")
	case int64(len(text)) > size, int64(len(text)) == size && target.object.Shape() == dwarfeval.String:
		return nil, fmt.Errorf("the string needs %d bytes with its terminator, and %s has %d", len(text)+1, target.source, size)
	}
	data := make([]byte, size)
	copy(data, text)
	return data, nil
}
