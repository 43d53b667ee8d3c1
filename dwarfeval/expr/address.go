package expr

import (
	"errors"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// addressOf gives the address of an object as a pointer to target.
func (e *evaluator) addressOf(x operand, target *debuginfo.Type) operand {
	switch {
	case x.address != nil && (x.err != nil || x.object == nil):
		address := x.address()
		if address.typ == nil || target == nil {
			return address
		}
		return e.convert(address, e.pointerTo(target), cOverflow).from(x.source)
	case x.typ == nil:
		return x
	case x.bitField > 0:
		return x.refuse("is a bit-field, which has no address")
	case x.object == nil, x.text != nil:
		return x.refuse("is a temporary, which has no address")
	}
	e.note(x)
	address, ok := x.object.Address()
	err := x.err
	if ok && errors.Is(err, dwarfeval.ErrNotInitialised) {
		err = nil
	} else if err == nil && !ok {
		err = errors.New("it is not in linear memory, so it has no address")
	}
	t := e.pointerTo(target)
	k, _ := numericOf(t)
	n := number{integer: k.wrap(unsigned(address).integer)}
	return e.computed(t, n, err, x.site.pointer(k)).from(x.source)
}

// addressable records how C works out x's address without reading x. That is what gives
// &((T *)0)->member and &array[length] a value, though there is no object there.
func (e *evaluator) addressable(x operand, address func() operand) operand {
	if isC(e.language) {
		x.address = address
	}
	return x
}

// addressableMember is addressable for the member that a path leads to within a record.
func (e *evaluator) addressableMember(member, record operand, path []debuginfo.Member) operand {
	bits := int64(0)
	for _, m := range path {
		if m.IsStatic || m.BitSize > 0 || m.Location != nil || m.Type.IsReference() {
			return member
		}
		bits += m.BitOffset
	}
	return e.addressable(member, func() operand {
		start := e.addressOf(record, record.typ)
		if start.typ == nil {
			return start
		}
		return e.displace(start, e.size(bits/8, nil), 1)
	})
}

func (x operand) isLValue() bool { return x.object != nil || x.address != nil }
