package dwarfeval

import (
	"errors"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// maxSummaryDepth is how many summaries may nest, as those of a list's nodes would without end.
const maxSummaryDepth = 3

// A Summariser gives the user's own one-line text for a type, or nil. That function evaluates in a frame whose
// variables are the members of the value.
type Summariser func(t *debuginfo.Type) func(members *Frame) string

// SetSummariser must be called before the program's first frame is made.
func (p *Program) SetSummariser(s Summariser) { p.summariser = s }

// summary returns the user's text for the value or for what it wraps, if there is one.
func (v *Value) summary() (string, bool) {
	subject, write := v.summarised()
	if write == nil {
		return "", false
	}
	f := v.frame
	if f.summaryDepth == maxSummaryDepth {
		return ellipsis, true
	}
	members := &Frame{
		program: f.program, machine: f.machine, trust: f.trust, unit: f.unit, named: f.named,
		variables: func() []Variable { return nil }, subject: subject.copy(), summaryDepth: f.summaryDepth + 1,
	}
	members.subject.frame = members
	return write(members), true
}

func (v *Value) summarised() (subject *Value, write func(*Frame) string) {
	find := v.frame.program.summariser
	if find == nil || v.raw || v.Err != nil {
		return nil, nil
	}
	for _, candidate := range []*Value{v.dynamic(), v, v.Unwrap().dynamic(), v.Unwrap()} {
		if write := find(candidate.Type); write != nil && candidate.content().err == nil && !candidate.isSubject() {
			return candidate, write
		}
	}
	return nil, nil
}

// isSubject reports whether a summary of this very value is being written, in which it stands for its usual text.
func (v *Value) isSubject() bool {
	s := v.frame.subject
	return s != nil && v.address == s.address && v.origin == s.origin && v.bitOffset == s.bitOffset &&
		v.dynamic().Type.Name() == s.dynamic().Type.Name()
}

// inSubject finds a name in a summary: a member, or else self or this for the value itself. It may return nil.
func (f *Frame) inSubject(name string) *Value {
	if member := f.subject.Member(name); !errors.Is(member.Err, ErrNotFound) && member.Exists() {
		return member
	}
	address, inMemory := f.subject.Address()
	switch {
	case name == "this" && inMemory:
		return f.Unsigned(address).As(debuginfo.PointerTo(f.subject.Type, f.PointerSize()))
	case name == "this" || name == "self":
		return f.subject
	}
	return nil
}
