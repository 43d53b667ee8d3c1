package dwarfeval

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// withCaptures replaces a C++ lambda's own this, which the source cannot name,
// by what the lambda captures. That may include the this of the method around it.
func (f *Frame) withCaptures(variables []Variable) []Variable {
	if len(variables) == 0 || variables[0].Name != "this" || !strings.HasPrefix(f.trust.Scope().Call().Entry.Name(), "operator()") {
		return variables
	}
	this := variables[0]
	closure := this.Type().Unaliased().Elem().Unaliased()
	if closure.Entry.Name() != "" || !closure.IsRecord() {
		return variables
	}
	var captures []Variable
	for _, m := range closure.Members() {
		capture := Variable{Name: m.Name, Kind: Local, entry: m.Entry, scope: this.scope, capture: &capture{this, m}}
		if m.Name == "__this" {
			capture.Name = "this"
		}
		if m.Name != "" && !m.IsStatic {
			captures = append(captures, capture)
		}
	}
	return slices.Concat(captures, variables[1:])
}

// capture is a member of the closure that a pointer leads to, or of a coroutine's frame.
type capture struct {
	closure Variable
	member  debuginfo.Member
}

func (c *capture) read(f *Frame) *Value {
	closure := f.Read(c.closure)
	if c.isBehindPointer() {
		closure = closure.Deref()
	}
	return closure.FieldOf(c.member)
}

func (c *capture) isBehindPointer() bool { return !c.closure.Type().Unaliased().IsRecord() }

func (c *capture) place(f *Frame) (Place, error) {
	place, err := f.Place(c.closure)
	switch {
	case err != nil:
		return place, err
	case place.Constant != nil || c.member.BitSize > 0 || c.member.Location != nil:
		return Place{}, errNoPlace
	case !place.IsValue && c.isBehindPointer():
		place.Offsets = append(place.Offsets, 0)
	}
	place.Offsets[len(place.Offsets)-1] += c.member.BitOffset / 8
	place.IsValue = false
	return place, nil
}
