package expr

import "github.com/wasmscope/wasmscope/debuginfo"

// In Rust, the literals of flags & !(1 << bit) have the type of flags, and their value
// depends on it. This file hands an operand's type down to such literals.

// isLiteralTyped reports whether nothing in an integer expression fixes its type.
func isLiteralTyped(tree syntax) bool {
	switch s := tree.(type) {
	case *intSyntax:
		return s.suffix == ""
	case *unarySyntax:
		return (s.op == "!" || s.op == "-") && isLiteralTyped(s.x)
	case *binarySyntax:
		switch s.op {
		case "<<", ">>":
			return isLiteralTyped(s.x)
		case "+", "-", "*", "/", "%", "&", "|", "^":
			return isLiteralTyped(s.y) && isLiteralTyped(s.x)
		}
	}
	return false
}

// isPlainLiteral reports whether tree is a number, which means the same in every type that holds it.
func isPlainLiteral(tree syntax) bool {
	if negated, ok := tree.(*unarySyntax); ok && negated.op == "-" {
		tree = negated.x
	}
	_, ok := tree.(*intSyntax)
	return ok
}

// needsType reports whether tree takes its type from the operand beside it.
func (e *evaluator) needsType(tree syntax) bool {
	return e.language == debuginfo.LanguageRust && isLiteralTyped(tree) && !isPlainLiteral(tree)
}

// operands evaluates both sides of an operator as scalars, each in the light of the other.
func (e *evaluator) operands(s *binarySyntax) (x, y operand) {
	switch {
	case s.op == "<<" || s.op == ">>":
		return e.scalar(e.eval(s.x)), e.scalar(e.eval(s.y))
	case e.needsType(s.x):
		y = e.scalar(e.eval(s.y))
		return e.scalar(e.evalBeside(s.x, y)), y
	}
	x = e.scalar(e.eval(s.x))
	return x, e.scalar(e.evalBeside(s.y, x))
}

// evalBeside evaluates what is combined with, compared with or assigned to peer.
func (e *evaluator) evalBeside(tree syntax, peer operand) operand {
	if e.needsType(tree) {
		if peer = e.contents(peer); peer.isPlainInteger() && !peer.untyped {
			return e.evalAs(tree, peer.typ)
		}
	}
	return e.evalLike(tree, peer)
}

// evalAs evaluates an expression for which isLiteralTyped holds.
func (e *evaluator) evalAs(tree syntax, t *debuginfo.Type) operand {
	switch s := tree.(type) {
	case *unarySyntax:
		if !isPlainLiteral(s) {
			return e.unary(s.op, e.evalAs(s.x, t)).from(s.source())
		}
	case *binarySyntax:
		if s.op == "<<" || s.op == ">>" {
			return e.calculate(s.op, e.evalAs(s.x, t), e.scalar(e.eval(s.y))).from(s.source())
		}
		return e.calculate(s.op, e.evalAs(s.x, t), e.evalAs(s.y, t)).from(s.source())
	}
	return e.convert(e.eval(tree), t, noOverflow)
}
