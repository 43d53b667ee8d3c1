package flow

import (
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

const (
	// maxCallDepth is how many calls deep a parameter is followed.
	maxCallDepth = 6
	// maxUseSteps bounds the instructions that one question about a parameter visits.
	maxUseSteps = 4 << 20
)

// Span is a run of bytes, relative to a pointer.
type Span struct{ Offset, Size uint64 }

// Contains reports whether a byte is in the span.
func (s Span) Contains(offset uint64) bool { return offset >= s.Offset && offset-s.Offset < s.Size }

// Uses reports whether the function certainly depends on the incoming value of
// a parameter. If it does not, callers are free to pass anything.
//
// Handing the parameter on counts only if the callee uses it in turn: to pass
// "anything", LLVM reads whichever local is at hand.
func (f *Function) Uses(parameter uint32) bool {
	return newUseSearch(func(Access) bool { return true }).follow(f, parameter, 0, 0)
}

// Loads returns the bytes behind a pointer parameter that the function, or one
// that it hands the pointer to, certainly reads.
func (f *Function) Loads(parameter uint32) (spans []Span) {
	newUseSearch(func(a Access) bool {
		if a.Kind == Load {
			spans = append(spans, Span{uint64(a.Start), uint64(a.Size)})
		}
		return false
	}).follow(f, parameter, 0, 0)
	return spans
}

// CalleeAccesses lists what the callee of a Pass does with the pointer, itself or through
// further calls, in terms of the same object. A Pass among them is to code that cannot be seen.
func (f *Function) CalleeAccesses(pass Access) (accesses []Access) {
	search := newUseSearch(func(a Access) bool {
		accesses = append(accesses, a)
		return false
	})
	if search.enter(f, pass, 0); search.gaveUp {
		accesses = append(accesses, pass)
	}
	return accesses
}

// useSearch follows a parameter's incoming value to the instructions that take
// it, here and in callees, until found returns true.
type useSearch struct {
	found  func(Access) bool
	seen   map[useKey]bool
	steps  int
	gaveUp bool
}

type useKey struct {
	ordinal   int
	parameter uint32
	offset    int64
}

func newUseSearch(found func(Access) bool) *useSearch {
	return &useSearch{found: found, seen: map[useKey]bool{}}
}

func (s *useSearch) follow(f *Function, parameter uint32, offset int64, depth int) bool {
	key := useKey{f.body.Ordinal, parameter, offset}
	if s.seen[key] {
		return false
	}
	if depth > maxCallDepth || s.steps > maxUseSteps {
		s.gaveUp = true
		return false
	}
	s.seen[key] = true
	s.steps += len(f.code)
	accesses := f.accessesFrom(Parameter(parameter).origin)
	// The function's own instructions come first, so that no callee is decoded needlessly.
	for _, a := range accesses {
		if a.Start += offset; a.Kind != Pass && s.found(a) {
			return true
		}
	}
	for _, a := range accesses {
		if a.Start += offset; a.Kind == Pass && s.enter(f, a, depth) {
			return true
		}
	}
	return false
}

// enter follows an argument into its callee.
func (s *useSearch) enter(f *Function, pass Access, depth int) bool {
	call := &f.code[pass.at]
	if call.op != objfile.OpCall && call.op != objfile.OpReturnCall {
		return s.found(pass)
	}
	callee, err := f.module.callee(call.immediate)
	if callee != nil {
		return s.follow(callee, uint32(pass.position), pass.Start, depth+1)
	}
	s.gaveUp = s.gaveUp || err != nil
	return err == nil && s.found(pass)
}

// reachedUnwritten marks the nodes to which some path from start leads
// without writing a local.
func (f *Function) reachedUnwritten(start node, local uint32) []bool {
	reached := make([]bool, f.graph.Size())
	f.graph.Walk(start, func(at node) bool {
		reached[at] = true
		return !f.graph.IsInstruction(at) || !f.writesTo(at, local)
	})
	return reached
}

// UsesAllBits reports whether the code surely needs every bit that a write gives
// a local. If not, the optimiser was free to compute the others wrongly.
func (f *Function) UsesAllBits(local uint32, write Write) bool {
	from := f.nodeAt(write.Offset)
	if write.IsTee && f.isTakenWhole(from) {
		return true
	}
	for at, reached := range f.reachedUnwritten(min(from+1, node(len(f.code)-1)), local)[:len(f.code)] {
		if reached && f.reads(node(at), local) && f.isTakenWhole(node(at)) {
			return true
		}
	}
	return false
}

// isTakenWhole reports whether a value is passed, returned, used as an address or
// stored at full width, perhaps after operations that lose none of it.
func (f *Function) isTakenWhole(at node) bool {
	for {
		maker := &f.code[at]
		if at = maker.user; at == unknown {
			return true
		}
		op := f.code[at].op
		if size, _ := op.Access(); size > 0 {
			return maker.position == 0 || strings.HasSuffix(op.String(), ".store")
		}
		if !isAdd(op) && !isSub(op) && op != objfile.OpLocalTee && !strings.HasPrefix(op.String(), "i64.extend_i32") {
			return op.IsCall() || op == objfile.OpReturn
		}
	}
}
