package expr

import (
	"cmp"
	"math/big"

	"github.com/wasmscope/wasmscope/debuginfo"
)

func (e *evaluator) unary(op string, x operand) operand {
	switch op {
	case "*":
		return e.deref(x)
	case "&":
		if x.kind() == debuginfo.KindFunction || x.isRange && !isC(e.language) {
			return x // &f is f, and Rust writes a slice as &v[1..3].
		}
		return e.addressOf(x, x.typ)
	case "?":
		return e.payload(x)
	case "!":
		if isC(e.language) {
			return e.not(e.condition(x))
		}
	}
	x = e.promote(e.scalar(x))
	switch {
	case x.typ == nil:
		return x
	case op == "!" && x.isBool():
		return e.not(x)
	case op == "+" && x.isPointer() && isC(e.language):
		return x
	case x.kind() != debuginfo.KindBase || x.isBool():
		return x.refuse("has no operator %s", op)
	case op == "+":
		return x
	case op == "-":
		return e.negate(x)
	}
	ones := e.like(x, number{integer: x.numeric().wrap(big.NewInt(-1))})
	if x.numeric().float {
		return x.refuse("has no operator %s", op)
	}
	return e.arithmetic("^", x, ones)
}

// like makes a constant of x's type.
func (e *evaluator) like(x operand, n number) operand {
	constant := e.constant(x.typ, n)
	constant.untyped = x.untyped
	return constant
}

func (e *evaluator) not(x operand) operand {
	return e.computed(x.typ, truth(x.n.isZero()), x.err, "(!"+x.js+")")
}

func (e *evaluator) negate(x operand) operand {
	if !x.numeric().float {
		return e.arithmetic("-", e.like(x, integer(0)), x)
	}
	if x.n.float != nil {
		x.n.float = new(big.Float).Neg(x.n.float)
	}
	negated := e.computed(x.typ, x.n, x.err, "(-"+x.js+")")
	negated.untyped = x.untyped
	return negated
}

func (e *evaluator) binary(s *binarySyntax) operand {
	switch s.op {
	case "&&":
		x := e.condition(e.eval(s.x))
		return e.and(x, e.condition(e.branch(x, true, s.y)))
	case "||":
		x := e.condition(e.eval(s.x))
		return e.choose(x, e.decided(true, nil), e.condition(e.branch(x, false, s.y)))
	case "==":
		return e.equality(s.x, s.y)
	case "!=":
		return e.not(e.condition(e.equality(s.x, s.y)))
	case "<", "<=", ">", ">=":
		x, y := e.operands(s)
		return e.comparison(s.op, x, y)
	}
	x, y := e.operands(s)
	return e.calculate(s.op, x, y)
}

func (e *evaluator) and(x, y operand) operand { return e.choose(x, y, e.decided(false, nil)) }

// choose evaluates test ? then : otherwise. An error in the branch not taken does not count.
func (e *evaluator) choose(test, then, otherwise operand) operand {
	taken := otherwise
	if !test.n.isZero() {
		taken = then
	}
	if !e.isScalarChoice(then, otherwise) {
		if test.err != nil {
			return unknown(test.err)
		}
		return taken
	}
	x, y := e.unify(e.scalar(then), e.scalar(otherwise))
	if x.typ == nil {
		return x
	}
	if taken = y; !test.n.isZero() {
		taken = x
	}
	chosen := e.computed(x.typ, taken.n, cmp.Or(test.err, taken.err), "("+test.js+"?"+x.js+":"+y.js+")")
	if !then.isLValue() || !otherwise.isLValue() || !sameType(then.typ, otherwise.typ) || !sameType(then.typ, x.typ) {
		return chosen
	}
	return e.addressable(chosen, func() operand { return e.choose(test, e.addressOf(then, x.typ), e.addressOf(otherwise, x.typ)) })
}

// isScalarChoice reports whether the branches of ?: are brought to one type. Others, such as
// structs, strings and a container's element that is out of range, are taken as they are.
func (e *evaluator) isScalarChoice(branches ...operand) bool {
	for _, x := range branches {
		if x.typ == nil || x.text != nil {
			return false
		}
		if _, ok := numericOf(x.typ); !ok {
			return false
		}
	}
	return true
}

func (e *evaluator) unify(x, y operand) (operand, operand) {
	switch {
	case x.typ == nil || y.typ == nil:
	case x.isPointer() && (!y.isPointer() || x.elem() != debuginfo.Void):
		return x, e.castPointer(y, x.typ, false)
	case y.isPointer():
		return e.castPointer(x, y.typ, false), y
	case x.untyped && y.untyped:
		return e.balance(e.settle(x), e.settle(y))
	case sameType(x.typ, y.typ) && !x.untyped && !y.untyped && x.enumerator == y.enumerator && e.keepsType(x, y):
		return x, y
	}
	return e.balance(x, y)
}

// keepsType reports whether branches of one type keep it; in C itself they are promoted.
func (e *evaluator) keepsType(x, y operand) bool {
	return e.language != debuginfo.LanguageC || x.isBool() || x.bitField == 0 && y.bitField == 0 && !x.enumerator
}

// calculate applies an arithmetic, bitwise or shift operator to two scalars.
func (e *evaluator) calculate(op string, x, y operand) operand {
	switch {
	case x.typ == nil || y.typ == nil:
		return unknown(typeError(x, y))
	case x.isPointer() || y.isPointer():
		return e.pointerArithmetic(op, x, y)
	case op != "<<" && op != ">>":
		x, y = e.balance(e.settleFloats(x, y))
	case y.numeric().float:
		return y.refuse("is not a shift count")
	case x.untyped && !y.untyped:
		x = e.settle(x)
	default:
		x = e.promote(x)
	}
	if x.typ == nil {
		return x
	}
	if !e.hasOperator(x, op) {
		return x.refuse("has no operator %s", op)
	}
	return e.arithmetic(op, x, y)
}

func (e *evaluator) hasOperator(x operand, op string) bool {
	switch k := x.numeric(); {
	case x.isBool():
		return op == "&" || op == "|" || op == "^"
	case k.float && op == "%":
		return !isC(e.language) && k.bits <= 64
	case k.float:
		return op == "+" || op == "-" || op == "*" || op == "/"
	}
	return x.kind() == debuginfo.KindBase
}

// arithmetic applies an operator to operands whose types are already right for it.
func (e *evaluator) arithmetic(op string, x, y operand) operand {
	k, wraps := x.numeric(), isC(e.language)
	if len(op) == 2 && op[1] == '%' {
		op, wraps = op[:1], true
	}
	var n number
	err := cmp.Or(x.err, y.err)
	switch {
	case err != nil:
	case k.float:
		n.float = k.floatOperation(op, x.n.float, y.n.float)
	default:
		n.integer, err = k.integerOperation(op, x.n.integer, y.n.integer, wraps && k.bits > 0)
	}
	if x.untyped {
		return e.untypedInteger(n, err)
	}
	return e.computed(x.typ, n, err, jsArithmetic(op, x, y, wraps))
}

func (e *evaluator) pointerArithmetic(op string, x, y operand) operand {
	if op == "+" && y.isPointer() {
		x, y = y, x
	}
	if op != "+" && op != "-" || x.kind() != debuginfo.KindPointer || y.numeric().float || op == "+" && y.isPointer() {
		return unknownf("%s cannot be applied to %s and %s", op, shownName(x.typ), shownName(y.typ))
	}
	size, err := elementSize(x.elem())
	switch {
	case err != nil:
		return unknown(err)
	case !y.isPointer() && op == "-":
		return e.displace(x, y, -size)
	case !y.isPointer():
		return e.displace(x, y, size)
	}
	if otherSize, _ := elementSize(y.elem()); otherSize != size {
		return unknownf("%s and %s point to different types", shownName(x.typ), shownName(y.typ))
	}
	difference := e.builtin("ptrdiff_t")
	distance := e.arithmetic("-%", e.convert(x, difference, cOverflow), e.convert(y, difference, cOverflow))
	return e.arithmetic("/", distance, e.constant(difference, integer(size)))
}

// displace moves a pointer by count steps of a size.
func (e *evaluator) displace(pointer, count operand, size int64) operand {
	word := e.builtin("size_t")
	step := e.convert(e.constant(e.builtin("int64_t"), integer(size)), word, cOverflow)
	return e.arithmetic("+%", pointer, e.arithmetic("*%", e.convert(count, word, cOverflow), step))
}
