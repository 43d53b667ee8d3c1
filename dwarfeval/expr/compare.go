package expr

import (
	"cmp"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// equality evaluates x == y, which is also defined for strings and for variants of sum types.
func (e *evaluator) equality(left, right syntax) operand {
	if e.isPattern(left) || e.needsType(left) {
		left, right = right, left
	}
	return e.matches(e.eval(left), right)
}

func (e *evaluator) matches(x operand, right syntax) operand {
	if e.isPattern(right) {
		if matched, ok := e.matchVariant(x, right); ok {
			return matched
		}
	}
	y := e.evalBeside(right, x)
	if isOptional(y.typ) {
		x, y = y, x
	}
	if !isOptional(x.typ) {
		return e.equal(x, y)
	}
	if isOptional(y.typ) {
		return e.choose(e.isPresent(x), e.and(e.isPresent(y), e.equal(x, y)), e.not(e.isPresent(y)))
	}
	return e.and(e.isPresent(x), e.equal(x, y))
}

func (e *evaluator) equal(x, y operand) operand {
	if x.kind() == debuginfo.KindFunction || y.kind() == debuginfo.KindFunction {
		return e.sameFunction(x, y)
	}
	if e.comparesAsText(x, y) {
		return e.equalText(x, y)
	}
	if isIterator(x) && isIterator(y) {
		return e.samePosition(x, y)
	}
	return e.comparison("==", e.scalar(x), e.scalar(y))
}

// sameFunction compares a pointer with a function by name: a function has no address of
// its own, only the slots of the table that hold it.
func (e *evaluator) sameFunction(x, y operand) operand {
	var names [2]string
	for i, side := range []operand{x, y} {
		if side.kind() != debuginfo.KindFunction && (side.kind() != debuginfo.KindPointer || side.elem().Unaliased().Kind != debuginfo.KindFunction) {
			return e.decided(false, side.refuse("cannot be compared with a function").err)
		}
		e.note(side)
		var err error
		if names[i], err = e.value(side).PlainText(); err != nil || strings.HasPrefix(names[i], "table[") {
			return e.decided(false, cmp.Or(err, side.refuse("points to a function whose name is not known").err))
		}
	}
	return e.decided(names[0] == names[1], nil)
}

func (e *evaluator) comparison(op string, x, y operand) operand {
	switch {
	case x.typ == nil || y.typ == nil:
		return e.decided(false, typeError(x, y))
	case x.isPointer() || y.isPointer():
		x, y = e.unify(x, y)
	case isC(e.language) || !x.isPlainInteger() || !y.isPlainInteger():
		x, y = e.balance(e.settleFloats(x, y))
	}
	if x.typ == nil || y.typ == nil {
		return e.decided(false, typeError(x, y))
	}
	err := cmp.Or(x.err, y.err)
	return e.computed(e.builtin("bool"), truth(err == nil && compare(op, x.n, y.n)), err, "("+x.js+op+y.js+")")
}

// isPlainInteger reports whether x can be compared exactly with any other such integer.
func (x operand) isPlainInteger() bool {
	return x.kind() == debuginfo.KindBase && !x.isBool() && !x.numeric().float
}

// settleFloats rounds float literals that meet only each other.
func (e *evaluator) settleFloats(x, y operand) (operand, operand) {
	if x.untyped && y.untyped && x.numeric().float && y.numeric().float {
		return e.settle(x), e.settle(y)
	}
	return x, y
}
