package seeded

import "slices"

// maxVisits is how often the program stops at one probe.
const maxVisits = 2

// A Stop is the program's stack at a probe, innermost call first.
type Stop []Call

// Call is what is true of one call at a stop.
type Call struct {
	// Function is the name of the function, or of the one around a closure.
	Function string
	Closure  bool
	// The call stands on Line, or on OtherLine where compilers differ.
	Line, OtherLine int
	// Values has every scalar of every visible variable. It is left empty for a caller that has
	// stood still since it was last listed.
	Values []Value
	// Pending names the variables of the open blocks whose initialiser has yet to run.
	Pending []string
}

// Value is one scalar of a variable.
type Value struct {
	// Expression is the way to it, such as "v3.m0[1]".
	Expression string
	Bits       int
	Now        uint64
	// OnEntry is what an argument was when the call began.
	OnEntry *uint64
	// Captured says that it belongs to a function around the closure, which need not know it.
	Captured bool
}

// host is what the program imports. It must do the same as host.js.
type host struct {
	state, checksum uint32
}

func (h *host) input() uint64 {
	h.state = h.state*1664525 + 1013904223
	return uint64(h.state >> 3)
}

func (h *host) sink(n uint64) { h.checksum = h.checksum*31 + uint32(n) }

type binding struct {
	*variable
	now, onEntry []uint64
}

type activation struct {
	function *function
	closure  bool
	bindings []*binding
	captured int            // how many of the bindings are those of the function around a closure
	ahead    [][]*statement // what is left of each open block, from the current statement on
	listed   bool           // its values were given at a stop, and it has not run since
	result   []uint64       // set once it returns
}

type interpreter struct {
	host
	stack  []*activation
	visits map[int]int
	stops  []Stop
}

// interpret runs a unit that has been printed, and so has its lines.
func interpret(u unit) (stops []Stop, checksum uint32) {
	in := &interpreter{host: host{state: uint32(u.seed)}, visits: map[int]int{}}
	in.sink(in.call(u.functions[len(u.functions)-1], nil)[0])
	return in.stops, in.checksum
}

func (in *interpreter) top() *activation { return in.stack[len(in.stack)-1] }

func (in *interpreter) call(f *function, arguments [][]uint64) []uint64 {
	a := &activation{function: f}
	for i, p := range f.parameters {
		a.bindings = append(a.bindings, &binding{p, slices.Clone(arguments[i]), arguments[i]})
	}
	in.enter(a, f.body)
	return a.result
}

func (in *interpreter) enter(a *activation, body []*statement) {
	in.stack = append(in.stack, a)
	in.block(body)
	in.stack = in.stack[:len(in.stack)-1]
}

func (in *interpreter) block(body []*statement, counter ...*binding) {
	a := in.top()
	outer, depth := len(a.bindings), len(a.ahead)
	a.bindings = append(a.bindings, counter...)
	for i := 0; i < len(body) && a.result == nil; i++ {
		a.ahead, a.listed = append(a.ahead[:depth], body[i:]), false
		in.statement(a, body[i])
	}
	a.bindings, a.ahead = a.bindings[:outer], a.ahead[:depth]
}

func (in *interpreter) statement(a *activation, s *statement) {
	switch s.kind {
	case declare:
		value := in.evaluate(s.value, s.target.leaves)
		a.bindings = append(a.bindings, &binding{variable: s.target.variable, now: value})
	case assign:
		*in.at(s.target) = in.evaluate(s.value, []leaf{s.target.leaf()})[0]
	case assignWhole:
		copy(in.lookup(s.target.variable).now, in.evaluate(s.value, s.target.leaves))
	case probe:
		in.number(s.value)
	case sink:
		in.sink(in.number(s.value))
	case bump:
		*in.at(s.target) = s.target.leaf().wrap(*in.at(s.target) ^ 0x55)
	case branch:
		if in.number(s.value)&1 == 1 {
			in.block(s.body)
		} else {
			in.block(s.other)
		}
	case loop:
		for i := range uint64(2) {
			in.block(s.body, &binding{variable: s.target.variable, now: []uint64{i}})
		}
	case block:
		in.block(s.body)
	case closure:
		in.enter(&activation{function: a.function, closure: true, bindings: slices.Clone(a.bindings), captured: len(a.bindings)}, s.body)
	case leave:
		a.result = in.evaluate(s.value, a.function.result.leaves)
	case peek, suspend:
	}
}

func (in *interpreter) lookup(v *variable) *binding {
	bindings := in.top().bindings
	return bindings[slices.IndexFunc(bindings, func(b *binding) bool { return b.variable == v })]
}

func (in *interpreter) at(p place) *uint64 { return &in.lookup(p.variable).now[p.index] }

func (in *interpreter) number(value source) uint64 { return in.evaluate(value, []leaf{{"", u32}})[0] }

func (in *interpreter) evaluate(value source, leaves []leaf) (numbers []uint64) {
	switch {
	case value.copyOf != nil:
		return slices.Clone(in.lookup(value.copyOf).now)
	case value.call != nil:
		var arguments [][]uint64
		for i, argument := range value.call.arguments {
			arguments = append(arguments, in.evaluate(argument, value.call.callee.parameters[i].leaves))
		}
		return in.call(value.call.callee, arguments)
	case value.probe != 0:
		if in.visits[value.probe]++; in.visits[value.probe] <= maxVisits {
			in.stops = append(in.stops, in.describe())
		}
		in.sink(uint64(value.probe))
		fallthrough
	case value.input:
		return []uint64{leaves[0].wrap(in.input())}
	}
	for i, e := range value.leaves {
		numbers = append(numbers, leaves[i].wrap(in.compute(e)))
	}
	return numbers
}

var operations = map[string]func(a, b uint64) uint64{
	"+":  func(a, b uint64) uint64 { return a + b },
	"-":  func(a, b uint64) uint64 { return a - b },
	"*":  func(a, b uint64) uint64 { return a * b },
	"/":  func(a, b uint64) uint64 { return a / b },
	"^":  func(a, b uint64) uint64 { return a ^ b },
	"&":  func(a, b uint64) uint64 { return a & b },
	"|":  func(a, b uint64) uint64 { return a | b },
	">>": func(a, b uint64) uint64 { return a >> b },
}

func (in *interpreter) compute(e *expression) uint64 {
	switch {
	case e.operator != "":
		return e.wrap(operations[e.operator](in.compute(e.left), in.compute(e.right)))
	case e.place.variable != nil:
		return e.wrap(*in.at(e.place))
	}
	return e.constant
}

func (in *interpreter) describe() (stop Stop) {
	for _, a := range slices.Backward(in.stack) {
		s := a.ahead[len(a.ahead)-1][0]
		c := Call{Function: a.function.name, Closure: a.closure, Line: s.line, OtherLine: max(s.line, s.otherLine)}
		if !a.listed {
			c.Values, c.Pending = a.variables()
		}
		a.listed, stop = true, append(stop, c)
	}
	return stop
}

func (a *activation) variables() (values []Value, pending []string) {
	seen := map[string]bool{}
	for i, b := range slices.Backward(a.bindings) {
		if seen[b.name] {
			continue
		}
		seen[b.name] = true
		for j, l := range b.leaves {
			value := Value{Expression: b.name + l.path, Bits: l.bits, Now: b.now[j], Captured: i < a.captured}
			if b.onEntry != nil {
				value.OnEntry = &b.onEntry[j]
			}
			values = append(values, value)
		}
	}
	for _, s := range slices.Concat(a.ahead...) {
		if s.kind == declare && !seen[s.target.name] {
			pending = append(pending, s.target.name)
		}
	}
	return values, pending
}
