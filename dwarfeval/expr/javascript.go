package expr

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The JavaScript of a condition is made of the fragments in this file and in site.go, and of
// numbers. No name or string from the module or from the expression is ever part of it.
//
// Each fragment binds as tightly as a call, so fragments combine without regard to precedence.
// An integer of more than 32 bits is a BigInt; any other scalar is a Number or a Boolean.
// V8 may compile a condition anew at each hit, where helper functions would cost a fifth of
// the time and BigInts a third. So there are none, and t holds what is needed twice.

// maxJavaScript is the longest fragment, in bytes. A longer one is left to a pause.
const maxJavaScript = 64 << 10

// jsUndecided stands for what only a pause can tell. It throws, which makes the condition true.
const jsUndecided = "null.fail"

// jsExact holds the integers that a Number has exactly, with room to add a few.
var jsExact = numeric{signed: true, bits: 52}

// Filter is a condition, compiled for V8 to test in place.
type Filter string

// Function is the text of a JavaScript function, and the arguments to call it with in a wasm frame.
type Function struct{ Text, Arguments string }

// AnyOf returns a function that says whether any of the filters holds. V8 takes an exception
// for false, which would hide a failure, so it is caught.
func AnyOf(filters ...Filter) Function { return function("return " + anyOf(filters)) }

func anyOf(filters []Filter) string {
	var test strings.Builder
	test.WriteString("false")
	for _, filter := range filters {
		test.WriteString("||!!" + string(filter))
	}
	return test.String()
}

// function makes a function of statements, which gives true if they throw.
func function(body string) Function {
	if strings.Contains(body, "m.get") {
		body = "m=new DataView(memories[0].buffer);" + body
	}
	unused := func(name string) bool { return !strings.Contains(body, name+"[") }
	arguments := strings.Join(slices.DeleteFunc([]string{"locals", "globals", "stack", "memories"}, unused), ",")
	return Function{"(" + arguments + ")=>{try{let t,m;" + body + "}catch{return true}}", arguments}
}

func (k numeric) isBigInt() bool { return !k.float && k.bits > 32 }

func jsLiteral(n number, k numeric) string {
	text := "0/0"
	switch f := toFloat64(n.float); {
	case n.integer != nil && (k.isBigInt() || !jsExact.holds(n.integer)):
		text = n.integer.String() + "n"
	case n.integer != nil:
		text = n.integer.String()
	case math.IsInf(f, 0):
		text = fmt.Sprintf("%d/0", n.float.Sign())
	case !math.IsNaN(f):
		text = strconv.FormatFloat(f, 'g', -1, 64)
	}
	if strings.ContainsAny(text, "-/") {
		return "(" + text + ")"
	}
	return text
}

// jsRequire gives x, which the test knows as t, or fails.
func jsRequire(x, test string) string { return "(t=" + x + "," + test + "?t:" + jsUndecided + ")" }

// jsChecked fails unless the type holds x.
func jsChecked(x string, k numeric) string {
	least, greatest := k.bounds()
	return jsRequire(x, "t>="+jsLiteral(number{integer: least}, k)+"&&t<="+jsLiteral(number{integer: greatest}, k))
}

// jsBelow fails unless x is from 0 up to, but not including, limit.
func jsBelow(x string, limit int64) string { return jsRequire(x, fmt.Sprintf("t>=0&&t<%d", limit)) }

// jsWrap is numeric.wrap, for a Number.
func jsWrap(x string, k numeric) string {
	switch spare := 32 - k.bits; {
	case spare == 0 && k.signed:
		return "(" + x + "|0)"
	case spare == 0:
		return "(" + x + ">>>0)"
	case k.signed:
		return fmt.Sprintf("(%s<<%d>>%d)", x, spare, spare)
	default:
		return fmt.Sprintf("(%s<<%d>>>%d)", x, spare, spare)
	}
}

// jsWrapBig is numeric.wrap, for a BigInt.
func jsWrapBig(x string, k numeric) string {
	if k.signed {
		return fmt.Sprintf("BigInt.asIntN(%d,%s)", k.bits, x)
	}
	return fmt.Sprintf("BigInt.asUintN(%d,%s)", k.bits, x)
}

// jsHeldAs changes how an integer is held, and not its value.
func jsHeldAs(x string, from, to numeric) string {
	switch {
	case from.isBigInt() == to.isBigInt():
		return x
	case to.isBigInt():
		return "BigInt(" + x + ")"
	}
	return "Number(" + x + ")"
}

// jsNumber gives an integer as a Number, or fails if that would round it.
func jsNumber(x string, k numeric) string {
	if k.isBigInt() {
		return "Number(" + jsChecked(x, jsExact) + ")"
	}
	return x
}

func jsRound(x string, k numeric) string {
	if k.bits == 32 {
		return "Math.fround(" + x + ")"
	}
	return "(" + x + ")"
}

// jsConvert is numeric.convert. A float that must be clamped is left to a pause.
func jsConvert(x string, from, to numeric, rule overflowRule) string {
	switch {
	case from == to, x == jsUndecided:
		return x
	case from.float && to.float:
		return jsRound(x, to)
	case from.float:
		return jsHeldAs(jsChecked("Math.trunc("+x+")", to), from, to)
	case to.float && to.bits == 64 && from.isBigInt():
		return "Number(" + x + ")"
	case to.float: // The sum turns a Boolean and an integer's -0 into plain Numbers.
		return jsRound(jsNumber(x, from)+"+0", to)
	case from.bits < to.bits && (to.signed || !from.signed):
		return jsHeldAs(x, from, to)
	case rule == noOverflow:
		return jsHeldAs(jsChecked(x, to), from, to)
	case from.isBigInt():
		return jsHeldAs(jsWrapBig(x, to), from, to)
	case to.isBigInt():
		return jsWrapBig(jsHeldAs(x, from, to), to)
	}
	return jsWrap(x, to)
}

// jsArithmetic is numeric.integerOperation and numeric.floatOperation.
func jsArithmetic(op string, x, y operand, wraps bool) string {
	k, right := x.numeric(), y.js
	if k.float {
		return jsRound(x.js+op+right, k)
	}
	switch op {
	case "<<", ">>":
		right = jsHeldAs(jsBelow(right, k.shiftLimit()), y.numeric(), k)
		if op == ">>" && !k.signed && !k.isBigInt() {
			op = ">>>"
		}
	case "/", "%":
		right = jsRequire(right, "t!=0&&t!=-1") // Only -1 can make a quotient overflow.
	case "+", "-", "*":
		if !wraps {
			return jsChecked(x.js+op+right, k)
		}
	}
	switch {
	case k.isBigInt():
		return jsWrapBig(x.js+op+right, k)
	case op == "*":
		return jsWrap("Math.imul("+x.js+","+right+")", k)
	}
	return jsWrap("("+x.js+op+right+")", k)
}

// jsCompareText compares the C string at a site with text, byte by byte up to the first difference.
func jsCompareText(s site, text string) string {
	var differences []string
	for i, b := range []byte(text + "\x00") {
		differences = append(differences, fmt.Sprintf("m.getUint8(t+%d)-%d", i, b))
	}
	return "(t=" + s.start() + ",Math.sign(" + strings.Join(differences, "||") + "))"
}
