package expr

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
)

// site is how JavaScript finds an object. The zero site finds none.
type site struct {
	// address computes, as a Number, where the object is in memory; it then starts at bit skip.
	address string
	skip    int64
	// slot names the wasm local, global or operand whose content, plus bias, is the value itself.
	slot string
	bias int64
}

// siteAt is the site that a pointer leads to.
func siteAt(pointer string, word numeric) site {
	if pointer == jsUndecided {
		return site{}
	}
	return site{address: "(" + jsNumber(pointer, word) + "||" + jsUndecided + ")"}
}

// siteOf finds a variable, or a member of this.
func (e *evaluator) siteOf(name string) site {
	if !e.compiling {
		return site{}
	}
	variable, isVariable := e.frame.Variable(name)
	if isVariable {
		place, err := e.frame.Place(variable)
		if err != nil || place.Constant != nil {
			return site{}
		}
		return placeSite(place, e.frame.PointerSize()).referent(variable.Type(), e.frame.PointerSize())
	}
	if e.language == debuginfo.LanguageCPP && e.isVariable("this") {
		if object := e.deref(e.name("this")); object.typ != nil {
			if path, err := e.frame.FindMember(object.typ, name); err == nil {
				return object.site.member(path, e.frame.PointerSize())
			}
		}
	}
	return site{}
}

func placeSite(place dwarfeval.Place, pointerSize int) site {
	word := numeric{bits: 8 * pointerSize}
	s := site{address: jsLiteral(number{integer: word.wrap(big.NewInt(place.Offsets[0]))}, numeric{})}
	if collection := map[location.Space]string{
		location.Local: "locals", location.Global: "globals", location.Operand: "stack",
	}[place.Slot.Space]; collection != "" {
		s = site{slot: fmt.Sprintf("%s[%d]", collection, place.Slot.Index), bias: place.Offsets[0]}
		if place.IsValue && len(place.Offsets) == 1 {
			return s
		}
		base := s.slot + ".value" // Wrapping it throws unless it is as wide as a pointer.
		if word.isBigInt() {
			base = jsNumber(jsWrapBig(base, word), word)
		} else {
			base = jsWrap(base, word)
		}
		s = site{address: base}.plus(8 * s.bias)
	}
	if place.IsValue {
		return site{}
	}
	for _, offset := range place.Offsets[1:] {
		s = site{address: jsNumber(s.load(word, 0), word)}.plus(8 * offset)
	}
	return s
}

// referent follows s if it holds a C++ reference.
func (s site) referent(t *debuginfo.Type, pointerSize int) site {
	if kind := t.Unaliased().Kind; kind == debuginfo.KindReference || kind == debuginfo.KindRValueReference {
		word := numeric{bits: 8 * pointerSize}
		return siteAt(s.load(word, 0), word)
	}
	return s
}

// plus moves s on by some bits.
func (s site) plus(bits int64) site {
	if bits += s.skip; s.address == "" {
		return site{}
	}
	if bits>>3 != 0 {
		s.address = "(" + s.address + "+" + jsLiteral(integer(bits>>3), numeric{}) + ")"
	}
	return site{address: s.address, skip: bits & 7}
}

func (s site) member(path []debuginfo.Member, pointerSize int) site {
	for _, m := range path {
		if m.IsStatic || m.Location != nil {
			return site{}
		}
		s = s.plus(m.BitOffset).referent(m.Type, pointerSize)
	}
	return s
}

// element finds one of the objects that start at s. The index must be below limit, unless that is negative.
func (s site) element(t *debuginfo.Type, index operand, limit int64) site {
	const maxStride = 1 << 19 // Times any index, it is still exact.
	size, known := t.Size()
	if !known || size > maxStride || s.address == "" || len(s.address)+len(index.js) > maxJavaScript {
		return site{}
	}
	i := index.js
	if k := index.numeric(); k.isBigInt() {
		i = jsConvert(i, k, numeric{signed: true, bits: 32}, noOverflow)
	}
	if limit >= 0 {
		i = jsBelow(i, limit)
	}
	return site{address: fmt.Sprintf("(%s+%s*%d)", s.address, i, size)}
}

// start computes the object's address, as a Number.
func (s site) start() string { return cmp.Or(s.address, jsUndecided) }

// pointer computes the object's address as a pointer.
func (s site) pointer(k numeric) string {
	return jsHeldAs(jsBelow(s.start(), 1<<min(k.bits, jsExact.bits)), numeric{}, k)
}

// load reads a scalar, or a bit-field of some width.
func (s site) load(k numeric, bitField int64) string {
	stored := k
	if bitField > 0 {
		stored.bits = min(k.bits, int(bitField))
	}
	read := func(kind string, bits int) string { return fmt.Sprintf("m.get%s%d(%s,true)", kind, bits, s.address) }
	kind := "Uint"
	if k.signed {
		kind = "Int"
	}
	switch whole, end := s.skip == 0, int(s.skip)+stored.bits; {
	case s.slot != "":
		return s.loadSlot(k)
	case s.address == "", k.float && (!whole || end != 32 && end != 64):
	case k.float:
		return read("Float", end)
	case whole && (end == 8 || end == 16 || end == 32):
		return jsHeldAs(read(kind, end), stored, k)
	case whole && end == 64:
		return read("Big"+kind, end)
	case whole && end == 128:
		return "(t=" + s.address + ",m.getBigUint64(t,true)|m.getBig" + kind + "64(t+8,true)<<64n)"
	case end <= 32:
		return jsHeldAs(jsWrap(fmt.Sprintf("(%s>>>%d)", read("Uint", 32), s.skip), stored), stored, k)
	case end <= 64:
		return jsHeldAs(jsWrapBig(fmt.Sprintf("%s>>%dn", read("BigUint", 64), s.skip), stored), numeric{bits: 64}, k)
	}
	return jsUndecided
}

// loadSlot checks the slot's wasm type, because V8 gives a value and not its bits.
func (s site) loadSlot(k numeric) string {
	value := func(wasmType string) string { return jsRequire(s.slot, `t.type=="`+wasmType+`"`) + ".value" }
	switch {
	case k.bits > 64, k.float && s.bias != 0, !jsExact.holds(big.NewInt(s.bias)):
		return jsUndecided
	case k.float:
		return value(fmt.Sprint("f", k.bits))
	case k.isBigInt():
		return jsWrapBig(value("i64")+"+"+jsLiteral(integer(s.bias), k), k)
	case s.bias != 0:
		return jsWrap("("+value("i32")+"+"+jsLiteral(integer(s.bias), k)+")", k)
	}
	return jsWrap(value("i32"), k)
}
