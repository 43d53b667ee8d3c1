package main

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// V8 searches Go's table on each jump, and counts the whole function as run, which makes it optimise functions
// that are not hot. So jumps become plain branches and loops. A function or a loop keeps a table only for the
// ways into its middle, and skips it for place 0.

type joiner struct {
	function
	lastLabel label
	exits     map[int]label // of the block that ends before a piece, once something branches to it
	loops     map[int]label // by first piece
}

// straightenJumps takes new labels from after lastLabel.
func straightenJumps(code []instruction, lastLabel label) []instruction {
	j := &joiner{lastLabel: lastLabel, exits: map[int]label{}, loops: map[int]label{}}
	head, tail, ok := j.cut(code)
	if !ok {
		return code
	}
	j.findLoops()
	return slices.Concat(head, j.join(outside, len(j.pieces)), tail)
}

func (j *joiner) newLabel() label {
	j.lastLabel++
	return j.lastLabel
}

// join returns the inside of the loop that starts at a piece, or from outside the whole function.
func (j *joiner) join(start, end int) []instruction {
	var blocks []instruction
	code := j.table(start, end)
	for i := max(start, 0); i < end; {
		if i != start {
			if len(code) > 0 && code[len(code)-1].op.FallsThrough() {
				code = append(code, j.setPlace(i, 0)...)
			}
			if exit, open := j.exits[i]; open {
				blocks, code = append(blocks, labelled(objfile.OpBlock, exit)), append(code, bare(objfile.OpEnd))
			}
		}
		if loopEnd := j.pieces[i].loopEnd; i != start && loopEnd > 0 {
			j.loops[i] = j.newLabel()
			code = append(append(code, labelled(objfile.OpLoop, j.loops[i])), j.join(i, loopEnd)...)
			code, i = append(code, bare(objfile.OpEnd)), loopEnd
			continue
		}
		for _, in := range j.pieces[i].code {
			if isJump(in) {
				code = append(code, j.branch(in.op, i, int(in.value))...)
			} else {
				code = append(code, in)
			}
		}
		i++
	}
	slices.Reverse(blocks)
	return append(blocks, code...)
}

// towards returns the label that leads forwards to a piece, and the piece that it ends before. That is
// another one if the way is through a loop's table.
func (j *joiner) towards(from, to int) (label, int) {
	first := from + 1
	for first < to && j.pieces[first].loopEnd <= to {
		first++
	}
	if _, open := j.exits[first]; !open {
		j.exits[first] = j.newLabel()
	}
	return j.exits[first], first
}

// setPlace tells the table of the loop that starts at a piece, if there is one, where to go.
func (j *joiner) setPlace(i, place int) []instruction {
	if !j.hasTable(i, j.pieces[i].loopEnd) {
		return nil
	}
	return []instruction{i32(int64(place)), set(placeLocal)}
}

func (j *joiner) branch(op objfile.Opcode, from, to int) []instruction {
	target, first, place := j.loops[to], to, 0
	if to > from {
		target, first = j.towards(from, to)
	}
	if first != to {
		place = slices.Index(j.pieceAt, to)
	}
	return append(j.setPlace(first, place), labelled(op, target))
}

func (j *joiner) table(start, end int) []instruction {
	if start != outside && !j.hasTable(start, end) {
		return nil
	}
	atStart, firstPlace := j.newLabel(), slices.Index(j.pieceAt, max(start, 0))
	// A resume point that was not recognised must trap. Starting the function again would go unnoticed.
	otherwise := atStart
	if start == outside {
		otherwise = j.newLabel()
	}
	var targets []label
	needed := 0
	for _, to := range j.pieceAt[firstPlace:] {
		target := otherwise
		if j.entersWithin(start, end, to) {
			target, _ = j.towards(start, to)
			needed = len(targets) + 1
		} else if to == 0 { // A goroutine's first function returns to the second place of goexit, in its first piece.
			target, needed = atStart, len(targets)+1
		}
		targets = append(targets, target)
	}
	dispatch := []instruction{get(placeLocal)}
	if firstPlace > 0 {
		dispatch = append(dispatch, i32(int64(firstPlace)), bare(objfile.OpI32Sub))
	}
	dispatch = append(dispatch, labelled(objfile.OpBrTable, append(targets[:needed], otherwise)...))
	if start == outside {
		dispatch = slices.Concat([]instruction{labelled(objfile.OpBlock, otherwise)}, dispatch, []instruction{bare(objfile.OpEnd), bare(objfile.OpUnreachable)})
	}
	return slices.Concat([]instruction{get(placeLocal), labelled(objfile.OpIf, atStart)}, dispatch, []instruction{bare(objfile.OpEnd)})
}
