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
	search := newUseSearch(func(*Function, *instruction, uint16, int64) bool { return true })
	return search.follow(f, parameter, 0, 0)
}

// Loads returns the bytes behind a pointer parameter that the function, or one
// that it hands the pointer to, certainly reads.
func (f *Function) Loads(parameter uint32) []Span {
	var spans []Span
	search := newUseSearch(func(f *Function, user *instruction, position uint16, offset int64) bool {
		if size, writes := user.op.Access(); size > 0 && !writes && position == 0 {
			spans = append(spans, Span{uint64(offset) + user.immediate, uint64(size)})
		}
		if user.op == objfile.OpMemoryCopy && position == 1 {
			if size, ok := f.constant(user.operands[2]); ok {
				spans = append(spans, Span{uint64(offset), uint64(size)})
			}
		}
		return false
	})
	search.follow(f, parameter, 0, 0)
	return spans
}

// useSearch follows a parameter's incoming value, plus a constant, to the
// instructions that take it, until found returns true.
type useSearch struct {
	found func(f *Function, user *instruction, position uint16, offset int64) bool
	seen  map[useKey]bool
	steps int
}

type useKey struct {
	ordinal   int
	parameter uint32
	offset    int64
}

func newUseSearch(found func(*Function, *instruction, uint16, int64) bool) *useSearch {
	return &useSearch{found: found, seen: map[useKey]bool{}}
}

func (s *useSearch) follow(f *Function, parameter uint32, offset int64, depth int) bool {
	key := useKey{f.body.Ordinal, parameter, offset}
	if s.seen[key] || depth > maxCallDepth || s.steps > maxUseSteps {
		return false
	}
	s.seen[key] = true
	s.steps += len(f.code)
	incoming := f.incomingReads(parameter)
	// The function's own instructions come first, so that no callee is decoded needlessly.
	for _, calls := range [...]bool{false, true} {
		for _, read := range incoming {
			if s.take(f, read, offset, depth, calls) {
				return true
			}
		}
	}
	return false
}

// take follows the value that an instruction makes to its user, if that is a
// direct call or not as calls says.
func (s *useSearch) take(f *Function, at node, offset int64, depth int, calls bool) bool {
	maker := &f.code[at]
	if maker.user == unknown {
		return !calls && s.found(f, &instruction{op: objfile.OpNop}, 0, offset)
	}
	user := &f.code[maker.user]
	if user.op == objfile.OpCall || user.op == objfile.OpReturnCall {
		if !calls {
			return false
		}
		callee, err := f.module.callee(user.immediate)
		if callee != nil {
			return s.follow(callee, uint32(maker.position), offset, depth+1)
		}
		return err == nil && s.found(f, user, maker.position, offset)
	}
	if !calls && user.op != objfile.OpDrop && s.found(f, user, maker.position, offset) {
		return true
	}
	if amount, ok := f.constant(user.operands[1]); ok && isAdd(user.op) && !isAdd(maker.op) {
		return s.take(f, maker.user, offset+amount, depth, calls)
	}
	return false
}

// incomingReads lists the reads of a parameter that can see its incoming value.
func (f *Function) incomingReads(parameter uint32) []node {
	var reached []bool
	if len(f.writes[parameter]) > 0 {
		reached = f.reachedUnwritten(0, parameter)
	}
	var reads []node
	for at := range node(len(f.code)) {
		if f.reads(at, parameter) && (reached == nil || reached[at]) {
			reads = append(reads, at)
		}
	}
	return reads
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
