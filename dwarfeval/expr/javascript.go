package expr

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The JavaScript of a condition is made of the fragments in this file and of numbers. No name
// or string from the module or from the expression is ever part of it. Every fragment is a
// primary expression, so fragments combine without regard to precedence.

// maxJavaScript is the longest fragment, in bytes. A longer one is left to a pause.
const maxJavaScript = 64 << 10

// jsUndecided stands for what only a pause can tell. It throws, which makes the condition true.
const jsUndecided = "Fail()"

// jsHelpers may each use those after it. V8 parses a condition anew at every hit, so only
// the ones in use are sent.
var jsHelpers = [...]struct{ name, definition string }{
	{"Text", "(a,t)=>{for(const c of t){const b=Memory.getUint8(Number(a++));if(b!=c)return b<c?-1n:1n}return 0n}"},
	{"Bits", "(a,s,n)=>{let r=0n;for(let i=0n;i*8n<s+n;i++)r|=BigInt(Memory.getUint8(Number(a+i)))<<i*8n;return r>>s}"},
	{"Memory", "new DataView(memories[0].buffer)"},
	{"Slot", "(s,t)=>t.includes(s.type)?s.value:Fail()"},
	{"Within", "(x,l,h)=>x>=l&&x<=h?x:Fail()"},
	{"Fail", "()=>{throw 0}"},
}

// jsProgram makes a condition of a fragment. V8 takes an exception for false, which would
// hide a failure, so it is caught.
func jsProgram(fragment string) string {
	body := "return!!" + fragment
	for _, helper := range jsHelpers {
		if strings.Contains(body, helper.name) {
			body = "const " + helper.name + "=" + helper.definition + ";" + body
		}
	}
	return "(()=>{try{" + body + "}catch{return true}})()"
}

func jsLiteral(n number) string {
	if n.integer != nil {
		return "(" + n.integer.String() + "n)"
	}
	switch f := toFloat64(n.float); {
	case math.IsNaN(f):
		return "(0/0)"
	case math.IsInf(f, 0):
		return fmt.Sprintf("(%d/0)", n.float.Sign())
	default:
		return "(" + strconv.FormatFloat(f, 'g', -1, 64) + ")"
	}
}

func jsTruth(test string) string { return "(" + test + "?1n:0n)" }

// jsWrap is numeric.wrap.
func jsWrap(x string, k numeric) string {
	if k.signed {
		return fmt.Sprintf("BigInt.asIntN(%d,%s)", k.bits, x)
	}
	return fmt.Sprintf("BigInt.asUintN(%d,%s)", k.bits, x)
}

// jsChecked fails unless the type holds x.
func jsChecked(x string, k numeric) string {
	least, greatest := k.bounds()
	return fmt.Sprintf("Within(%s,%sn,%sn)", x, least, greatest)
}

func jsRound(x string, k numeric) string {
	if k.bits == 32 {
		return "Math.fround(" + x + ")"
	}
	return "(" + x + ")"
}

// jsConvert is numeric.convert. A float that must be clamped is left to a pause.
func jsConvert(x string, from, to numeric, rule overflowRule) string {
	const exactInDouble = 54
	switch {
	case from == to, x == jsUndecided:
		return x
	case from.float && to.float:
		return jsRound(x, to)
	case from.float:
		return jsChecked("BigInt(Math.trunc("+x+"))", to)
	case to.float && to.bits == 32: // Rounding twice would now and then be wrong.
		return jsRound("Number("+jsChecked(x, numeric{signed: true, bits: exactInDouble})+")", to)
	case to.float:
		return "Number(" + x + ")"
	case from.bits > 0 && from.bits < to.bits && (to.signed || !from.signed):
		return x
	case rule == noOverflow:
		return jsChecked(x, to)
	}
	return jsWrap(x, to)
}

// jsArithmetic is numeric.integerOperation and numeric.floatOperation. Dividing a BigInt by
// zero throws by itself.
func jsArithmetic(op, x, y string, k numeric, wraps bool) string {
	switch {
	case k.float:
		return jsRound(x+op+y, k)
	case op == "<<" || op == ">>":
		return jsWrap(fmt.Sprintf("%s%sWithin(%s,0n,%dn)", x, op, y, k.shiftLimit()-1), k)
	case op == "%":
		return "((x,y)=>x-y*" + jsChecked("x/y", k) + ")(" + x + "," + y + ")"
	case op == "/" || !wraps:
		return jsChecked(x+op+y, k)
	}
	return jsWrap(x+op+y, k)
}

// jsCompareText compares the C string at a site with text, which becomes a list of numbers.
func jsCompareText(s site, text string) string {
	var list strings.Builder
	for _, b := range []byte(text) {
		list.WriteString(strconv.Itoa(int(b)) + ",")
	}
	return "Text(" + s.pointer() + ",[" + list.String() + "0])"
}
