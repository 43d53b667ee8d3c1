package expr

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

func (e *evaluator) integerLiteral(s *intSyntax) operand {
	n := number{integer: s.value}
	if !isC(e.language) && s.suffix == "" {
		return e.untypedInteger(n, nil)
	}
	candidates := []string{s.suffix}
	if isC(e.language) {
		candidates = cIntegerTypes(strings.ToLower(s.suffix), s.decimal)
	}
	for _, name := range candidates {
		t := e.builtin(name)
		if t == nil || t.Encoding() == debuginfo.EncodingFloat {
			return e.abort(fmt.Errorf("%s has an unknown suffix", s.source()))
		}
		if k, _ := numericOf(t); k.holds(s.value) {
			return e.constant(t, n)
		}
	}
	return e.abort(fmt.Errorf("%s is too large for its type", s.source()))
}

// cIntegerTypes lists the types that C tries, in order, for a literal with a suffix.
// The 128-bit ones are added, so that such values can be compared and assigned.
func cIntegerTypes(suffix string, decimal bool) []string {
	ranks := []string{"int", "long", "long long", "__int128"}
	length := strings.Replace(suffix, "u", "", 1)
	switch length {
	case "":
	case "l", "z":
		ranks = ranks[1:]
	case "ll":
		ranks = ranks[2:]
	default:
		return []string{""}
	}
	var names []string
	for _, name := range ranks {
		if length == suffix {
			names = append(names, name)
		}
		if length != suffix || !decimal || name == "long long" || name == "__int128" {
			names = append(names, "unsigned "+name)
		}
	}
	return names
}

func (e *evaluator) untypedInteger(n number, err error) operand {
	if err != nil {
		return unknown(err)
	}
	x := e.constant(e.builtin("i32"), n)
	x.untyped = true
	return x
}

// settle gives a literal that met no type the one that its language falls back on.
func (e *evaluator) settle(x operand) operand {
	switch {
	case !x.untyped:
		return x
	case x.numeric().float:
		return e.convert(x, x.typ, noOverflow)
	}
	for _, name := range []string{"i32", "i64", "i128"} {
		if k, _ := numericOf(e.builtin(name)); k.holds(x.n.integer) {
			return e.convert(x, e.builtin(name), noOverflow)
		}
	}
	return e.convert(x, e.builtin("u128"), noOverflow)
}

func (e *evaluator) floatLiteral(s *floatSyntax) operand {
	name := cmp.Or(s.suffix, "f64")
	if isC(e.language) {
		name = map[string]string{"": "double", "f": "float", "l": "long double"}[strings.ToLower(s.suffix)]
	}
	t := e.builtin(name)
	if t == nil || t.Encoding() != debuginfo.EncodingFloat {
		return e.abort(fmt.Errorf("%s has an unknown suffix", s.source()))
	}
	x := e.constant(t, number{float: s.value})
	if x.untyped = !isC(e.language) && s.suffix == ""; x.untyped {
		return x // It is rounded once its type is known.
	}
	return e.convert(x, t, noOverflow)
}

func (e *evaluator) characterLiteral(s *charSyntax) operand {
	code := integer(int64(s.value))
	name := "char"
	switch {
	case e.language == debuginfo.LanguageZig:
		return e.untypedInteger(code, nil)
	case s.prefix == "b" && !isC(e.language):
		name = "u8"
	case !isC(e.language):
	case s.prefix == "L":
		name = "wchar_t"
	case s.prefix == "u" && s.value <= 0xffff:
		name = "char16_t"
	case s.prefix == "u8":
		name = "unsigned char"
	case s.prefix != "" || s.value > 0x7f && !strings.Contains(s.source(), `\`) || s.value > 0xff:
		name = "char32_t"
	}
	return e.convert(e.constant(e.builtin("int32_t"), code), e.builtin(name), cOverflow)
}

// rustLimit evaluates the likes of u32::MAX.
func (e *evaluator) rustLimit(name string) (operand, bool) {
	typeName, limit, _ := strings.Cut(name, "::")
	t := e.builtin(typeName)
	if e.language != debuginfo.LanguageRust || t == nil || limit != "MIN" && limit != "MAX" {
		return operand{}, false
	}
	k, _ := numericOf(t)
	bound, greatest := k.bounds()
	if limit == "MAX" {
		bound = greatest
	}
	return e.constant(t, number{integer: bound}), t.Encoding() == debuginfo.EncodingSigned || t.Encoding() == debuginfo.EncodingUnsigned
}
