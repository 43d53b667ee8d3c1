package main

import (
	"encoding/binary"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Opcodes that objfile has no need to name.
const (
	opI32Load   objfile.Opcode = 0x28
	opI64Load   objfile.Opcode = 0x29
	opI32Load8U objfile.Opcode = 0x2d
	opI64Load8U objfile.Opcode = 0x31
	opI64Store  objfile.Opcode = 0x37
	opI32Eqz    objfile.Opcode = 0x45
	opI64Eqz    objfile.Opcode = 0x50
	opI32ShrU   objfile.Opcode = 0x76
	opI64ShrU   objfile.Opcode = 0x88
	opWrap      objfile.Opcode = 0xa7
	opExtendU   objfile.Opcode = 0xad
)

// Where Go keeps its state. A function's parameter says where in it to go on, and its first local is a
// copy of the global stack pointer.
const (
	placeLocal = 0
	spLocal    = 1
	spGlobal   = 0
)

// A label names a block, however deep the branch to it is. It is the block's index in the code as linked,
// a number past those, or one of the next.
type label int

const (
	wholeFunction label = -1 - iota
	ifCalled
	noLabel
)

type instruction struct {
	op     objfile.Opcode
	value  int64   // an index, a constant or a memory offset
	labels []label // the one that it opens or ends, or those that it branches to
	bytes  []byte  // as linked; nil if it is new or changed

	returnAddress int64 // of a call that now passes it
}

// anything matches every value in a pattern.
const anything = -1 << 63

func bare(op objfile.Opcode) instruction              { return instruction{op: op} }
func with(op objfile.Opcode, value int64) instruction { return instruction{op: op, value: value} }
func get(local int64) instruction                     { return with(objfile.OpLocalGet, local) }
func set(local int64) instruction                     { return with(objfile.OpLocalSet, local) }
func i32(value int64) instruction                     { return with(objfile.OpI32Const, int64(int32(value))) }
func i64(value int64) instruction                     { return with(objfile.OpI64Const, value) }
func labelled(op objfile.Opcode, labels ...label) instruction {
	return instruction{op: op, labels: labels}
}

var anyI32 = with(objfile.OpI32Const, anything)

// moveSP adds to the stack pointer or subtracts from it.
func moveSP(op objfile.Opcode, amount instruction) []instruction {
	return []instruction{get(spLocal), amount, bare(op), with(objfile.OpLocalTee, spLocal), with(objfile.OpGlobalSet, spGlobal)}
}

func startsWith(code []instruction, pattern ...instruction) bool {
	return len(code) >= len(pattern) && slices.EqualFunc(code[:len(pattern)], pattern, func(in, want instruction) bool {
		return in.op == want.op && (want.value == anything || in.value == want.value)
	})
}

func decode(body []byte) (locals []byte, code []instruction, err error) {
	d := objfile.NewDecoder(body, 0)
	locals = body[:d.Size]
	for open := []label{wholeFunction}; d.Next(); {
		in := instruction{op: d.Op, bytes: body[d.Offset:d.End()]}
		for depth := range d.Labels() {
			in.labels = append(in.labels, open[len(open)-1-int(depth)])
		}
		switch {
		case in.op.OpensBlock():
			in.labels, open = []label{label(len(code))}, append(open, label(len(code)))
		case in.op == objfile.OpEnd:
			in.labels, open = []label{open[len(open)-1]}, open[:len(open)-1]
		case in.labels == nil && len(d.Immediates) > 0:
			in.value = int64(d.Immediates[len(d.Immediates)-1].Value)
		}
		code = append(code, in)
	}
	return locals, code, d.Err()
}

func encode(out []byte, code []instruction) []byte {
	open := []label{wholeFunction}
	for _, in := range code {
		switch {
		case in.op == objfile.OpBr || in.op == objfile.OpBrIf || in.op == objfile.OpBrTable:
			if out = append(out, byte(in.op)); in.op == objfile.OpBrTable {
				out = binary.AppendUvarint(out, uint64(len(in.labels)-1))
			}
			for _, target := range in.labels {
				out = binary.AppendUvarint(out, uint64(len(open)-1-slices.Index(open, target)))
			}
		case in.bytes != nil:
			out = append(out, in.bytes...)
		default:
			out = appendImmediates(append(out, byte(in.op)), in)
		}
		if in.op.OpensBlock() {
			open = append(open, in.labels[0])
		} else if in.op == objfile.OpEnd {
			open = open[:len(open)-1]
		}
	}
	return out
}

func appendImmediates(out []byte, in instruction) []byte {
	const unaligned, emptyResult = 0, 0x40
	switch size, _ := in.op.Access(); {
	case in.op.OpensBlock():
		return append(out, emptyResult)
	case in.op == objfile.OpI32Const || in.op == objfile.OpI64Const:
		return objfile.AppendSLEB(out, in.value)
	case size > 0:
		return binary.AppendUvarint(append(out, unaligned), uint64(in.value))
	case objfile.OpLocalGet <= in.op && in.op <= objfile.OpGlobalSet:
		return binary.AppendUvarint(out, uint64(in.value))
	}
	return out
}
