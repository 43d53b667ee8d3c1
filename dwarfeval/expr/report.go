package expr

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// A hit that is only counted or logged needs no pause: V8 sends its numbers, and the text is made here.

// Message is a logpoint's message whose expressions V8 can work out in place.
type Message struct {
	frame    *dwarfeval.Frame
	template string
	values   []operand
}

// CompileMessage is CompileCondition for [Interpolate]. It returns nil unless each expression is a number, a
// bool, a character or an enum, which is shown from its bits alone and without a mark.
func CompileMessage(frame *dwarfeval.Frame, template string) *Message {
	m, compiles := &Message{frame: frame, template: template}, true
	fill(template, func(expression string) string {
		e, tree, err := prepare(frame, withoutFormat(expression))
		if err != nil {
			compiles = false
			return ""
		}
		e.compiling = true
		x := e.settle(e.eval(tree))
		if x.typ != nil && !x.isPointer() && x.kind() != debuginfo.KindArray {
			x = e.load(x)
		}
		compiles = compiles && x.typ != nil && x.object == nil && !x.isPointer() && x.js != jsUndecided &&
			e.fatal == nil && e.uncertain == "" && !e.recovered
		m.values = append(m.values, x)
		return ""
	})
	if !compiles {
		return nil
	}
	return m
}

// Text returns the message for the numbers of a hit, unless they are not what was asked for.
func (m *Message) Text(numbers []string) (text string, ok bool) {
	if len(numbers) != len(m.values) {
		return "", false
	}
	next, ok := 0, true
	text = fill(m.template, func(string) string {
		x := m.values[next]
		n, valid := parseNumber(numbers[next], x.numeric())
		if next++; !valid {
			ok = false
			return ""
		}
		x.n = n
		return m.frame.Temporary(x.typ, x.bytes()).Snapshot(dwarfeval.SnapshotOptions{}).Marked()
	})
	return text, ok
}

func parseNumber(text string, k numeric) (number, bool) {
	if !k.float {
		n, ok := new(big.Int).SetString(text, 10)
		return number{integer: n}, ok
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) {
		return number{}, false
	}
	return number{float: big.NewFloat(f)}, true
}

// Report is a breakpoint at some instruction whose hits V8 reports, and does not pause for.
type Report struct {
	// Key begins the report, and tells it from those of other breakpoints and instructions.
	Key int
	// When is the breakpoint's condition, which must be exact, or empty.
	When    Filter
	Message *Message // nil if the hit is only counted
	// Allowance, unless it is 0, is the key of how many more hits may be reported before one must pause.
	Allowance int
}

// IsExact reports whether the filter is true only where Test would be, or where it throws.
func (f Filter) IsExact() bool { return f != "" && f != "true" }

// WhileZero returns the filter with the further demand that a wasm global is zero. The filter may be empty.
func (f Filter) WhileZero(global uint32) Filter {
	return Filter(fmt.Sprintf("(!globals[%d].value&&%s)", global, cmp.Or(f, "true")))
}

// jsNumberText writes a number so that -0 survives. A NaN is left to a pause, since JavaScript hides its sign and payload.
const jsNumberText = `v=>v!=v?` + jsUndecided + `:v===true?1:v===false?0:Object.is(v,-0)?"-0":v`

// Reporting is [AnyOf] for an instruction that also has reports. They are made only if the function then says
// false, so that each hit is either reported or paused at. The function calls the one that send names with a
// line for each report: its key and its numbers, apart by spaces. It finds allowances in the object that
// allowances names.
func Reporting(filters []Filter, reports []Report, send, allowances string) Function {
	var tests, spending strings.Builder
	for i, r := range reports {
		fmt.Fprintf(&tests, "const h%d=%s;", i, cmp.Or(r.When, "true"))
		line := []string{strconv.Itoa(r.Key)}
		if r.Message != nil {
			for _, x := range r.Message.values {
				line = append(line, x.js)
			}
		}
		if r.Allowance != 0 {
			fmt.Fprintf(&tests, "if(h%d&&!(%s[%d]>0))return true;", i, allowances, r.Allowance)
			fmt.Fprintf(&spending, "if(h%d)%s[%d]--;", i, allowances, r.Allowance)
		}
		fmt.Fprintf(&tests, `if(h%d)o+=[%s].map(%s).join(" ")+"\n";`, i, strings.Join(line, ","), jsNumberText)
	}
	return function(fmt.Sprintf(`if(%s)return true;let o="";%sif(o)%s(o);%sreturn false`, anyOf(filters), &tests, send, &spending))
}

// Spending is [Reporting] for a single report of every hit, which the caller can learn of without being sent it.
func Spending(filters []Filter, allowance int, allowances string) Function {
	return function(fmt.Sprintf("return %s||!(%s[%d]-->0)", anyOf(filters), allowances, allowance))
}
