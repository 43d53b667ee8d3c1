package expr

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// This file works out the standard libraries' common functions and methods from memory. That needs no call, so
// it also serves watches and conditions, and functions that the compiler has inlined.

// signature gives a call's name and its number of arguments, as "at/1".
func (s *callSyntax) signature() string {
	return fmt.Sprintf("%s/%d", strings.TrimPrefix(s.name, "std::"), len(s.args))
}

func (e *evaluator) libraryFunction(s *callSyntax) (result operand, known bool) {
	signature := s.signature()
	switch signature {
	case "strlen/1":
		text, err := e.stringBytes(e.characters(e.eval(s.args[0])))
		return e.size(int64(len(text)), err), true
	case "strcmp/2":
		return e.convert(e.compareText(e.eval(s.args[0]), e.eval(s.args[1])), cmp.Or(e.builtin("int"), e.builtin("i32")), cOverflow), true
	case "strncmp/3":
		return e.comparePrefixes(s.args), true
	case "isnan/1":
		return e.isNaN(e.eval(s.args[0])), true
	case "@intFromPtr/1":
		return e.convert(e.address(e.eval(s.args[0])), e.builtin("usize"), cOverflow), true
	case "@intFromEnum/1", "@intFromBool/1":
		x := e.scalar(e.eval(s.args[0]))
		if x.kind() == debuginfo.KindEnum {
			return e.convert(x, x.elem(), cOverflow), true
		}
		return e.convert(x, e.builtin("u8"), noOverflow), true
	}
	if count := qualified.Last(signature); e.language == debuginfo.LanguageRust && (count == "strong_count/1" || count == "weak_count/1") {
		return e.owners(e.eval(withoutBorrow(s.args[0])), count == "weak_count/1"), true
	}
	if e.language == debuginfo.LanguageCPP && len(s.args) == 1 && e.isType(s.name) {
		if t, _ := e.namedType(s.name); !t.Unaliased().IsRecord() {
			return e.cast(&castSyntax{to: &typeSyntax{name: s.name}, x: s.args[0]}), true
		}
	}
	return operand{}, false
}

func (e *evaluator) comparePrefixes(args []syntax) operand {
	a, errX := e.stringBytes(e.characters(e.eval(args[0])))
	b, errY := e.stringBytes(e.characters(e.eval(args[1])))
	count, err := e.scalar(e.eval(args[2])).int64()
	limit := uint64(count)
	order := bytes.Compare(a[:min(uint64(len(a)), limit)], b[:min(uint64(len(b)), limit)])
	return e.computed(e.builtin("int32_t"), integer(int64(order)), cmp.Or(errX, errY, err), jsUndecided)
}

func (e *evaluator) isNaN(x operand) operand {
	x = e.scalar(x)
	return e.not(e.comparison("==", x, x))
}

func (e *evaluator) libraryMethod(x operand, s *callSyntax) (result operand, known bool) {
	signature := s.signature()
	if x.isPointer() && isC(e.language) {
		x = e.deref(x)
	}
	switch signature {
	case "size/0", "length/0", "len/0":
		return e.length(e.pointee(x)), true
	case "empty/0", "is_empty/0":
		return e.not(e.isNonZero(e.length(e.pointee(x)))), true
	case "at/1":
		return e.index(x, s.args[0]), true
	case "front/0", "back/0":
		return e.end(e.pointee(x), signature == "back/0"), true
	case "contains/1", "contains_key/1", "starts_with/1", "ends_with/1":
		return e.contains(e.pointee(x), s.name, s.args[0]), true
	case "c_str/0", "as_str/0", "as_slice/0":
		if x = e.pointee(x); x.err == nil && !x.isSequence() {
			return x.refuse("is not a standard string or sequence"), true
		}
		return e.dynamicPart(x, (*dwarfeval.Value).Unwrap), true
	case "has_value/0":
		if !isOptional(x.typ) {
			return x.refuse("is not an optional"), true
		}
		return e.isPresent(x), true
	case "value/0", "unwrap/0":
		return e.payload(x), true
	case "is_some/0", "is_none/0", "is_ok/0", "is_err/0":
		return e.isVariant(x, strings.ToUpper(s.name[3:4])+s.name[4:]), true
	case "is_null/0":
		return e.not(e.isNonZero(e.address(x))), true
	case "is_nan/0":
		return e.isNaN(x), true
	case "use_count/0", "strong_count/0", "weak_count/0":
		return e.owners(x, s.name == "weak_count"), true
	case "expired/0":
		return e.not(e.isNonZero(e.owners(x, false))), true
	case "count/0":
		if isStandard(x.typ, "duration") {
			return e.rawMember(x, "__rep_"), true
		}
	case "get/0", "load/0", "borrow/0":
		return e.held(x), true
	}
	return operand{}, false
}

// owners gives one of the counts of a smart pointer.
func (e *evaluator) owners(x operand, weak bool) operand {
	e.note(x)
	owners, err := e.value(x).Owners()
	count := owners.Strong
	if weak {
		count = owners.Weak
	}
	if isC(e.language) {
		return e.computed(e.builtin("long"), integer(int64(count)), err, jsUndecided)
	}
	return e.size(int64(count), err)
}

// withoutBorrow drops the & with which Rust passes an argument.
func withoutBorrow(s syntax) syntax {
	if reference, ok := s.(*unarySyntax); ok && reference.op == "&" {
		return reference.x
	}
	return s
}

// held evaluates the accessors of smart pointers, cells and atomics.
func (e *evaluator) held(x operand) operand {
	switch {
	case x.err != nil:
		return unknown(x.err)
	case isSmartPointer(x.typ):
		return e.heldPointer(x)
	case e.value(x).Shape() != dwarfeval.Wrapper:
		return x.refuse("is not a standard smart pointer, cell or atomic")
	}
	return e.contents(x)
}

// end gives the first or the last element.
func (e *evaluator) end(x operand, last bool) operand {
	length, err := e.length(x).int64()
	if err == nil && length == 0 {
		err = errors.New(x.source + " is empty")
	}
	if x.err = err; !last {
		length = 1
	}
	return e.dynamicPart(x, func(v *dwarfeval.Value) *dwarfeval.Value { return v.Index(length - 1) })
}

// contains looks for text in a string, a key in a map or an element in a sequence or set.
func (e *evaluator) contains(x operand, method string, argument syntax) operand {
	if x.err != nil || x.object == nil {
		return e.decided(false, cmp.Or(x.err, x.refuse("is not a container").err))
	}
	e.note(x)
	if x.object.Shape() == dwarfeval.String || strings.HasSuffix(method, "_with") {
		text, errX := e.stringBytes(x)
		sought, errY := e.stringBytes(e.characters(e.eval(argument)))
		find := map[string]func(_, _ []byte) bool{"starts_with": bytes.HasPrefix, "ends_with": bytes.HasSuffix}[method]
		if find == nil {
			find = bytes.Contains
		}
		return e.decided(find(text, sought), cmp.Or(errX, errY))
	}
	key := e.key(x, argument)
	found, err := x.object.Contains(e.value(key))
	return e.decided(found, cmp.Or(key.err, err))
}
