package expr

import (
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
)

// site is how JavaScript finds an object. The zero site finds none.
type site struct {
	// address computes where the object is in memory; it then starts at bit skip.
	address string
	skip    int64
	// slot names the wasm local, global or operand whose content, plus bias, is the value itself.
	slot string
	bias int64
}

// siteAt is the site that a pointer leads to.
func siteAt(pointer string) site {
	if pointer == jsUndecided {
		return site{}
	}
	return site{address: "(" + pointer + "||Fail())"}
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
	s := site{address: jsLiteral(number{integer: word.wrap(integer(place.Offsets[0]).integer)})}
	if collection := map[location.Space]string{
		location.Local: "locals", location.Global: "globals", location.Operand: "stack",
	}[place.Slot.Space]; collection != "" {
		s = site{slot: fmt.Sprintf("%s[%d]", collection, place.Slot.Index), bias: place.Offsets[0]}
		if place.IsValue && len(place.Offsets) == 1 {
			return s
		}
		base := site{slot: s.slot}
		s = site{address: base.load(word, 0)}.plus(8 * s.bias)
	}
	if place.IsValue {
		return site{}
	}
	for _, offset := range place.Offsets[1:] {
		s = site{address: s.load(word, 0)}.plus(8 * offset)
	}
	return s
}

// referent follows s if it holds a C++ reference.
func (s site) referent(t *debuginfo.Type, pointerSize int) site {
	if kind := t.Unaliased().Kind; kind == debuginfo.KindReference || kind == debuginfo.KindRValueReference {
		return siteAt(s.load(numeric{bits: 8 * pointerSize}, 0))
	}
	return s
}

// plus moves s on by some bits.
func (s site) plus(bits int64) site {
	if bits += s.skip; s.address == "" {
		return site{}
	}
	if bits>>3 != 0 {
		s.address = "(" + s.address + "+" + jsLiteral(integer(bits>>3)) + ")"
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
func (s site) element(t *debuginfo.Type, index string, limit int64) site {
	size, known := t.Size()
	if !known || s.address == "" || len(s.address)+len(index) > maxJavaScript {
		return site{}
	}
	if limit >= 0 {
		index = fmt.Sprintf("Within(%s,0n,%dn)", index, limit-1)
	}
	return site{address: fmt.Sprintf("(%s+%s*%dn)", s.address, index, size)}
}

// pointer computes the object's address.
func (s site) pointer() string {
	if s.address == "" {
		return jsUndecided
	}
	return s.address
}

// load reads a scalar, or a bit-field of some width.
func (s site) load(k numeric, bitField int64) string {
	if bitField > 0 {
		k.bits = min(k.bits, int(bitField))
	}
	switch {
	case s.slot != "":
		return s.loadSlot(k)
	case s.address == "", k.float && (s.skip != 0 || k.bits != 32 && k.bits != 64):
		return jsUndecided
	case s.skip != 0 || k.bits != 8 && k.bits != 16 && k.bits != 32 && k.bits != 64:
		return jsWrap(fmt.Sprintf("Bits(%s,%dn,%dn)", s.address, s.skip, k.bits), k)
	}
	read := func(getter string) string {
		return fmt.Sprintf("Memory.get%s%d(Number(%s),true)", getter, k.bits, s.address)
	}
	getter := "Uint"
	if k.signed {
		getter = "Int"
	}
	switch {
	case k.float:
		return read("Float")
	case k.bits == 64:
		return read("Big" + getter)
	}
	return "BigInt(" + read(getter) + ")"
}

// loadSlot checks the slot's wasm type, because V8 gives a value and not its bits.
func (s site) loadSlot(k numeric) string {
	switch {
	case k.bits > 64, k.float && s.bias != 0:
		return jsUndecided
	case k.float:
		return fmt.Sprintf(`Slot(%s,"f%d")`, s.slot, k.bits)
	}
	types := "i32 i64"
	if k.bits > 32 {
		types = "i64"
	}
	value := fmt.Sprintf(`BigInt(Slot(%s,"%s"))`, s.slot, types)
	if s.bias != 0 {
		value += "+" + jsLiteral(integer(s.bias))
	}
	return jsWrap(value, k)
}
