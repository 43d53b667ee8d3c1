package main

import (
	"encoding/binary"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Go wraps a function in a loop that starts with a br_table over its basic blocks. To jump, it stores
// the block's number in a local and repeats the loop. V8's baseline tier, which runs all of a cold
// start, searches that table on each jump. A jump forwards can name its block instead.

// blockNumber is the local that the table switches on. Nothing else reads what a jump stores there.
const blockNumber = 0

func threadJumps(wasm *objfile.Wasm) ([]byte, error) {
	bodies, err := wasm.Bodies()
	if err != nil {
		return nil, err
	}
	payload := binary.AppendUvarint(nil, uint64(len(bodies)))
	for _, body := range bodies {
		code, err := wasm.BodyBytes(body)
		if err == nil {
			code, err = threadBody(code)
		}
		if err != nil {
			return nil, err
		}
		payload = appendSized(payload, code)
	}
	return payload, nil
}

type instruction struct {
	op     objfile.Opcode
	value  int   // the first immediate
	labels []int // each as the depth inside the block that it names
	depth  int   // of the blocks around it
	bytes  []byte
}

func decode(body []byte) (locals []byte, code []instruction, err error) {
	d := objfile.NewDecoder(body, 0)
	locals = body[:d.Size]
	for depth := 0; d.Next(); {
		in := instruction{op: d.Op, value: int(d.Index()), depth: depth, bytes: body[d.Offset:d.End()]}
		for label := range d.Labels() {
			in.labels = append(in.labels, depth-int(label))
		}
		code = append(code, in)
		switch d.Op {
		case objfile.OpBlock, objfile.OpLoop, objfile.OpIf:
			depth++
		case objfile.OpEnd:
			depth--
		default:
		}
	}
	return locals, code, d.Err()
}

// findSwitch returns where the loop and its table are.
func findSwitch(code []instruction) (loop, table int, ok bool) {
	loop = slices.IndexFunc(code, func(in instruction) bool { return in.op == objfile.OpLoop })
	get := loop + 1
	for get < len(code) && code[get].op == objfile.OpBlock {
		get++
	}
	return loop, get + 1, loop >= 0 && startsWith(code[get:], objfile.OpLocalGet, objfile.OpBrTable) && code[get].value == blockNumber
}

func startsWith(code []instruction, ops ...objfile.Opcode) bool {
	return len(code) >= len(ops) && slices.EqualFunc(code[:len(ops)], ops, func(in instruction, op objfile.Opcode) bool { return in.op == op })
}

func threadBody(body []byte) ([]byte, error) {
	locals, code, err := decode(body)
	loop, table, found := findSwitch(code)
	if err != nil || !found {
		return body, err
	}
	repeat, blocks := code[loop].depth+1, code[table].labels
	open := code[table].depth // the table's blocks that lie deeper have ended
	forwardJump := func(code []instruction) (target int, ok bool) {
		if !startsWith(code, objfile.OpI32Const, objfile.OpLocalSet, objfile.OpBr) || code[1].value != blockNumber || code[2].labels[0] != repeat {
			return 0, false
		}
		target = blocks[min(code[0].value, len(blocks)-1)]
		return target, target <= open
	}

	out := slices.Clone(locals)
	loopAt, repeats := 0, false
	for i := 0; i < len(code); i++ {
		in := code[i]
		if i == loop {
			loopAt = len(out)
		} else if i > table {
			open = min(open, in.depth)
		}
		if target, ok := forwardJump(code[i:]); ok {
			out = binary.AppendUvarint(append(out, byte(objfile.OpBr)), uint64(in.depth-target))
			i += 2
		} else if target, ok := forwardJump(code[i+1:]); ok && in.op == objfile.OpIf && code[i+4].op == objfile.OpEnd {
			out = binary.AppendUvarint(append(out, byte(objfile.OpBrIf)), uint64(in.depth-target))
			i += 4
		} else {
			out, repeats = append(out, in.bytes...), repeats || slices.Contains(in.labels, repeat)
		}
	}
	if !repeats {
		out[loopAt] = byte(objfile.OpBlock)
	}
	return out, nil
}
