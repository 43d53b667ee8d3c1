package expr

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// maxBases bounds the search for a base class.
const maxBases = 4096

func (e *evaluator) cast(s *castSyntax) operand {
	to := e.resolve(s.to)
	if to.typ == nil {
		return to
	}
	x := e.evalLike(s.x, to)
	switch _, isScalar := numericOf(to.typ); {
	case x.typ == nil:
		return x
	case s.to.form == referenceForm, to.kind() == debuginfo.KindArray, to.typ.Unaliased().IsRecord() && x.typ.Unaliased().IsRecord():
		return e.deref(e.castPointer(e.addressOf(x, x.typ), e.pointerTo(to.typ), s.reinterpret))
	case !isScalar:
		return x.refuse("cannot be converted to %s", shownName(to.typ))
	case to.isPointer():
		return e.castPointer(e.address(x), to.typ, s.reinterpret)
	case e.language == debuginfo.LanguageRust:
		if x = e.scalar(x); x.untyped && x.numeric().float {
			x = e.settle(x)
		}
		return e.convert(x, to.typ, rustOverflow)
	case to.isBool():
		return e.condition(x)
	}
	return e.convert(e.scalar(x), to.typ, e.implicitRule())
}

// address is scalar, but takes a Rust reference for the address that it is.
func (e *evaluator) address(x operand) operand {
	if x.isPointer() {
		return e.load(x)
	}
	return e.scalar(x)
}

// castPointer converts a scalar to a pointer type. Between a class and its base, that moves it.
func (e *evaluator) castPointer(x operand, to *debuginfo.Type, reinterpret bool) operand {
	if x.typ == nil || x.numeric().float {
		return x.refuse("cannot be converted to a pointer")
	}
	result := e.convert(x, to, cOverflow)
	if reinterpret || x.kind() != debuginfo.KindPointer || e.language != debuginfo.LanguageCPP {
		return result
	}
	offset, err := baseOffset(x.elem(), result.elem())
	if offset == 0 && err == nil {
		offset, err = baseOffset(result.elem(), x.elem())
		offset = -offset
	}
	if offset == 0 && err == nil {
		return result
	}
	if err != nil {
		return unknown(cmp.Or(x.err, err))
	}
	moved := e.displace(result, e.constant(e.builtin("ptrdiff_t"), integer(offset)), 1)
	return e.choose(e.isNonZero(result), moved, result)
}

// baseOffset gives where base lies in derived: 0 also if it is no base of it.
func baseOffset(derived, base *debuginfo.Type) (int64, error) {
	type subobject struct {
		typ     *debuginfo.Type
		offset  int64
		virtual bool
	}
	var found []subobject
	for queue, seen := []subobject{{typ: derived}}, 0; len(queue) > 0 && seen < maxBases; queue, seen = queue[1:], seen+1 {
		next := queue[0]
		if seen > 0 && sameType(next.typ, base) {
			found = append(found, next)
		}
		for _, m := range next.typ.Underlying().Members() {
			if m.IsBase && len(queue) < maxBases {
				queue = append(queue, subobject{m.Type, next.offset + m.BitOffset/8, next.virtual || m.IsVirtual})
			}
		}
	}
	switch {
	case len(found) == 0:
		return 0, nil
	case found[0].virtual:
		return 0, errors.New("a cast across a virtual base is not supported; name the member directly, which finds it in the dynamic type too")
	case len(found) > 1:
		return 0, fmt.Errorf("%s is a base of %s more than once", shownName(base), shownName(derived))
	}
	return found[0].offset, nil
}
