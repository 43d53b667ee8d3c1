package sandbox

import (
	"errors"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/objfile"
)

// maxLocals is the engines' own limit.
const maxLocals = 50_000

var errMalformed = errors.New("the code is malformed")

// function is a decoded body.
type function struct {
	code     []instruction
	maxDepth int // of its blocks
	locals   int // how many it needs room for
}

type instruction struct {
	op     objfile.Opcode
	offset objfile.CodeOffset
	// immediate is an index, a constant or a memory offset, and high is the rest of a vector constant.
	immediate, high uint64
	labels          []uint32 // of a br_table
	form            *form
	// block is the innermost that holds the instruction. One that opens or closes a block counts as inside it.
	block *block
}

// block is a block, loop, if, try or try_table, or the function's body. Positions are indices into the code.
type block struct {
	op              objfile.Opcode
	parent          *block
	depth           int
	params, results int
	// bodyEnd is the else or the first catch, and otherwise the same as end.
	start, bodyEnd, end int
	clauses             []clause
}

// clause is one way in which a try or a try_table catches.
type clause struct {
	tag       uint32
	all       bool   // it has no tag
	reference bool   // it pushes the exception itself too
	at        int    // the catch instruction of a try
	label     uint32 // where a try_table branches
}

// outer returns the block that a label names, counting from b.
func (b *block) outer(label uint32) *block {
	for ; label > 0 && b != nil; label-- {
		b = b.parent
	}
	return b
}

func (s *Sandbox) function(body objfile.Body) (*function, error) {
	if f := s.functions[body.Ordinal]; f != nil {
		return f, nil
	}
	signature, _ := s.wasm.Signature(s.wasm.FunctionIndex(body))
	f, open := &function{}, &block{op: objfile.OpBlock, results: len(signature.Results)}
	d := s.wasm.Decode(body)
	for d.Next() {
		if open == nil {
			return nil, errMalformed
		}
		at := len(f.code)
		if d.Op.OpensBlock() {
			open = s.openBlock(&d.Instruction, at, open)
			f.maxDepth = max(f.maxDepth, open.depth)
		}
		f.code = append(f.code, decoded(&d.Instruction, open))
		switch d.Op {
		case objfile.OpLocalGet, objfile.OpLocalSet, objfile.OpLocalTee:
			if f.locals = max(f.locals, int(d.Index())+1); f.locals > maxLocals {
				return nil, errMalformed
			}
		case objfile.OpCatch, objfile.OpCatchAll:
			open.clauses = append(open.clauses, clause{tag: d.Index(), all: d.Op == objfile.OpCatchAll, at: at})
			open.endBody(at)
		case objfile.OpElse:
			open.endBody(at)
		case objfile.OpEnd, objfile.OpDelegate:
			open.endBody(at)
			open.end, open = at, open.parent
		}
	}
	if d.Err() != nil || open != nil {
		return nil, errors.Join(errMalformed, d.Err())
	}
	s.functions[body.Ordinal] = f
	return f, nil
}

func (b *block) endBody(at int) {
	if b.bodyEnd == 0 {
		b.bodyEnd = at
	}
}

func decoded(in *objfile.Instruction, within *block) instruction {
	result := instruction{op: in.Op, offset: in.Offset, form: formOf(in.Op), block: within}
	if offset, touchesMemory := in.Immediate(objfile.ImmOffset); touchesMemory {
		result.immediate = offset
	} else if len(in.Immediates) > 0 {
		result.immediate, result.high = in.Immediates[0].Value, in.Immediates[len(in.Immediates)-1].Value
	}
	if in.Op == objfile.OpBrTable {
		result.labels = slices.Collect(in.Labels())
	}
	return result
}

func (s *Sandbox) openBlock(in *objfile.Instruction, at int, parent *block) *block {
	const emptyType = -0x40
	b := &block{op: in.Op, parent: parent, depth: parent.depth + 1, start: at}
	blockType, _ := in.Immediate(objfile.ImmBlockType)
	if blockType < uint64(len(s.declared.Types)) {
		b.params, b.results = len(s.declared.Types[blockType].Params), len(s.declared.Types[blockType].Results)
	} else if int64(blockType) != emptyType {
		b.results = 1
	}
	var next clause
	for _, immediate := range in.Immediates {
		switch immediate.Kind {
		case objfile.ImmCatch:
			next = clause{reference: immediate.Value&1 != 0, all: immediate.Value&2 != 0}
		case objfile.ImmTag:
			next.tag = uint32(immediate.Value)
		case objfile.ImmLabel:
			next.label = uint32(immediate.Value)
			b.clauses = append(b.clauses, next)
		}
	}
	return b
}

// indexOf returns the position of the instruction at an offset.
func (f *function) indexOf(offset objfile.CodeOffset) (int, bool) {
	i := sort.Search(len(f.code), func(i int) bool { return f.code[i].offset >= offset })
	return i, i < len(f.code) && f.code[i].offset == offset
}
