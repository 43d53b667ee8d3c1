package expr

import (
	"cmp"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/literal"
)

// convert gives a scalar as another scalar type.
func (e *evaluator) convert(x operand, to *debuginfo.Type, rule overflowRule) operand {
	k, ok := numericOf(to)
	if x.typ == nil || !ok {
		return x.refuse("cannot be converted to %s", shownName(to))
	}
	if to.Encoding() == debuginfo.EncodingBoolean {
		x = e.isNonZero(x)
	}
	n, err := x.n, x.err
	if err == nil {
		n, err = k.convert(n, rule)
	}
	return e.computed(to, n, err, jsConvert(x.js, x.numeric(), k, rule)).from(x.source)
}

// implicitRule is how the language converts where the source shows no cast.
func (e *evaluator) implicitRule() overflowRule {
	if isC(e.language) {
		return cOverflow
	}
	return noOverflow
}

func (e *evaluator) isNonZero(x operand) operand {
	if x.typ == nil {
		return e.decided(false, x.err)
	}
	if x.isBool() && !x.loaded {
		return x
	}
	return e.computed(e.builtin("bool"), truth(!x.n.isZero()), x.err, "("+x.js+"!=0)").from(x.source)
}

// condition gives x as a bool.
func (e *evaluator) condition(x operand) operand {
	if isOptional(x.typ) {
		return e.isPresent(x)
	}
	if x = e.scalar(x); x.js == jsUndecided && x.err != nil {
		return e.decided(false, x.err)
	}
	if !isC(e.language) && !x.isBool() {
		return e.decided(false, x.refuse("is not a bool; compare it with something").err)
	}
	return e.isNonZero(x)
}

// promote applies C's promotions to a scalar.
func (e *evaluator) promote(x operand) operand {
	if x.typ == nil || x.isPointer() || !isC(e.language) {
		return x
	}
	k := x.numeric()
	if x.bitField > 0 && x.bitField <= 32 {
		k.bits = int(x.bitField)
	}
	switch {
	case k.float && k.bits < 32:
		return e.convert(x, e.builtin("float"), cOverflow)
	case k.float, strings.Contains(ownName(x.typ), "_BitInt") && x.bitField == 0:
		return e.convert(x, x.typ.Unaliased(), cOverflow)
	case k.bits < 32, k.bits == 32 && e.promotesToInt(x):
		k = numeric{signed: true, bits: 32}
	}
	return e.convert(x, e.cInteger(k, x.typ), cOverflow)
}

// promotesToInt reports whether x is of an enum that is stored as unsigned and yet computes as int.
func (e *evaluator) promotesToInt(x operand) bool {
	if x.kind() != debuginfo.KindEnum || x.bitField > 0 || e.language != debuginfo.LanguageCPP && !x.enumerator {
		return false
	}
	for _, enumerator := range x.typ.Underlying().Enumerators() {
		if literal.Integer(enumerator.Value[:4], false).BitLen() == 32 {
			return false
		}
	}
	return true
}

// cInteger names an integer of a promoted width, keeping "long" where an operand has it.
func (e *evaluator) cInteger(k numeric, operands ...*debuginfo.Type) *debuginfo.Type {
	name := map[int]string{32: "int", 64: "long long", 128: "__int128"}[k.bits]
	for _, t := range operands {
		if operandKind, _ := numericOf(t); operandKind == k && strings.Contains(ownName(t), "_BitInt") {
			return t
		}
		if k.bits == 8*e.frame.PointerSize() && strings.Count(t.Unaliased().Name(), "long") == 1 {
			name = "long"
		}
	}
	if !k.signed {
		name = "unsigned " + name
	}
	return cmp.Or(e.builtin(name), operands[0])
}

// balance brings two arithmetic scalars to a common type. If they have none, both are unknown.
func (e *evaluator) balance(x, y operand) (operand, operand) {
	x, y = e.promote(x), e.promote(y)
	var common *debuginfo.Type
	switch {
	case x.typ == nil || y.typ == nil:
		return unknown(typeError(x, y)), unknown(typeError(x, y))
	case x.untyped && y.untyped && x.numeric().float == y.numeric().float:
		return x, y
	case isC(e.language):
		common = e.usualConversion(x, y)
	default:
		common = cmp.Or(peerType(x, y), peerType(y, x))
	}
	if common == nil {
		mismatch := x.refuse("and %s (%s) have different types; convert one", y.source, shownName(y.typ))
		return mismatch, mismatch
	}
	return e.convert(x, common, e.implicitRule()), e.convert(y, common, e.implicitRule())
}

// typeError gives the error of whichever operand has no type.
func typeError(x, y operand) error {
	if x.typ == nil {
		return x.err
	}
	return y.err
}

// usualConversion gives the type in which C combines two promoted operands.
func (e *evaluator) usualConversion(x, y operand) *debuginfo.Type {
	kx, ky := x.numeric(), y.numeric()
	switch {
	case kx.float && (!ky.float || kx.bits >= ky.bits):
		return x.typ
	case ky.float:
		return y.typ
	case ky.bits > kx.bits || ky.bits == kx.bits && !ky.signed:
		kx = ky
	}
	return e.cInteger(kx, x.typ, y.typ)
}

// peerType gives the type of x if, in Rust or Zig, y can take it without loss.
func peerType(x, y operand) *debuginfo.Type {
	kx, ky := x.numeric(), y.numeric()
	var takes bool
	switch {
	case y.untyped:
		takes = (kx.float || !ky.float && !x.untyped) && (!x.untyped || !ky.float) && !x.isBool() && x.kind() == debuginfo.KindBase
	case x.untyped, kx.float != ky.float, x.isBool() != y.isBool():
	case x.kind() == debuginfo.KindEnum || y.kind() == debuginfo.KindEnum:
		takes = sameType(x.typ, y.typ)
	case kx.signed == ky.signed:
		takes = kx.bits >= ky.bits
	default:
		takes = kx.signed && kx.bits > ky.bits
	}
	if !takes {
		return nil
	}
	return x.typ
}
