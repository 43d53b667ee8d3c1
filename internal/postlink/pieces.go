package main

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Go cuts a function into pieces, and wraps them in one loop that starts with a br_table over places. To jump,
// it stores a place and repeats the loop. To resume a goroutine, it calls the function with a place.

type piece struct {
	code        []instruction // in which a jump is a br or br_if without labels, whose value is a piece
	loopEnd     int           // if jumps come back here, one more than the last piece of that loop
	enteredFrom int           // the first piece that jumps forwards to here, or outside
}

// outside is where a call comes from.
const outside = -1

type function struct {
	pieces  []piece
	pieceAt []int // by place
}

func isJump(in instruction) bool {
	return (in.op == objfile.OpBr || in.op == objfile.OpBrIf) && in.labels == nil
}

// cut finds the pieces of a function, and returns what comes before and after them.
func (f *function) cut(code []instruction) (head, tail []instruction, ok bool) {
	at := slices.IndexFunc(code, func(in instruction) bool { return in.op == objfile.OpBrTable })
	if at < 1 || !startsWith(code[at-1:], get(placeLocal)) {
		return nil, nil, false
	}
	innermost := code[at-2].labels[0]
	for _, target := range code[at].labels {
		f.pieceAt = append(f.pieceAt, int(innermost-target))
	}
	f.pieces = make([]piece, slices.Max(f.pieceAt)+1)
	head, tail = code[:at-1-len(f.pieces)], code[at+1:]
	repeat := noLabel
	if last := head[len(head)-1]; last.op == objfile.OpLoop {
		head, repeat = head[:len(head)-1], last.labels[0]
	}

	for i := range f.pieces {
		tail = tail[1:] // the end of the block before it
		for tail[0].op != objfile.OpEnd || tail[0].labels[0] > innermost {
			in, size := f.next(tail, repeat)
			f.pieces[i].code, tail = append(f.pieces[i].code, in), tail[size:]
		}
	}
	if repeat != noLabel {
		tail = tail[1:]
	}
	return head, tail, true
}

// next returns the first instruction, or the jump that several make.
func (f *function) next(code []instruction, repeat label) (in instruction, size int) {
	jumps := func(code []instruction) bool {
		return startsWith(code, anyI32, set(placeLocal), bare(objfile.OpBr)) && code[2].labels[0] == repeat
	}
	pieceOf := func(place instruction) int64 { return int64(f.pieceAt[min(int(place.value), len(f.pieceAt)-1)]) }
	switch {
	case jumps(code):
		return with(objfile.OpBr, pieceOf(code[0])), 3
	case code[0].op == objfile.OpIf && jumps(code[1:]) && code[4].op == objfile.OpEnd:
		return with(objfile.OpBrIf, pieceOf(code[1])), 5
	}
	return code[0], 1
}

// isResumed reports whether the runtime can go on at a piece: after a call that gave way to another goroutine,
// or at the call of deferreturn once a panic is recovered.
func (f *function) isResumed(i int) bool {
	if i == 0 || startsWith(f.pieces[i].code, anyI32, with(objfile.OpCall, anything)) {
		return true
	}
	before := f.pieces[i-1].code
	return len(before) > 0 && before[len(before)-1].op == objfile.OpBrIf && !isJump(before[len(before)-1])
}

func (f *function) findLoops() {
	for i := range f.pieces {
		if f.pieces[i].enteredFrom = len(f.pieces); f.isResumed(i) {
			f.pieces[i].enteredFrom = outside
		}
	}
	for from, p := range f.pieces {
		for _, in := range p.code {
			if to := int(in.value); isJump(in) && to <= from {
				f.pieces[to].loopEnd = from + 1
			} else if isJump(in) {
				f.pieces[to].enteredFrom = min(f.pieces[to].enteredFrom, from)
			}
		}
	}
	// A loop grows to hold those that start in it.
	for start := range slices.Backward(f.pieces) {
		for i := start + 1; i < f.pieces[start].loopEnd; i++ {
			f.pieces[start].loopEnd = max(f.pieces[start].loopEnd, f.pieces[i].loopEnd)
		}
	}
}

// entersWithin reports whether a piece of a run, other than its first, is entered from before the run.
func (f *function) entersWithin(start, end, i int) bool {
	start = max(start, 0)
	return start < i && i < end && f.pieces[i].enteredFrom < start
}

func (f *function) hasTable(start, end int) bool {
	for i := start; i < end; i++ {
		if f.entersWithin(start, end, i) {
			return true
		}
	}
	return false
}
