package instrument

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// V8 compiles no function past these limits.
const (
	maxLocals   = 50_000
	maxBodySize = 7_654_321
)

// bodyWriter copies one function, with code added around some of its instructions. It is reused for the next.
type bodyWriter struct {
	assembler
	in        objfile.Decoder
	original  []byte // the code section
	function  uint32
	signature objfile.Signature
	start     objfile.CodeOffset // of the first instruction
	copied    objfile.CodeOffset // the original is written up to here

	localCount uint32 // the parameters and the function's own locals
	scratch    []scratchLocal
	sites      []site
}

// scratchLocal is an added local. Each check has its own roles, so that one can wrap another.
type scratchLocal struct {
	valueType objfile.ValueType
	role      role
}

type role uint8

const (
	roleOperand role = iota // and the next two, for an instruction's operands in order
	_
	_
	roleTouched
	roleEntryContext
)

func (b *bodyWriter) local(t objfile.ValueType, r role) uint32 {
	wanted := scratchLocal{t, r}
	i := slices.Index(b.scratch, wanted)
	if i < 0 {
		i, b.scratch = len(b.scratch), append(b.scratch, wanted)
	}
	return b.localCount + uint32(i)
}

// operandLocals returns a local for each operand of an instruction.
func (b *bodyWriter) operandLocals(operands types, into *[3]uint32) []uint32 {
	for i, t := range operands {
		into[i] = b.local(t, roleOperand+role(i))
	}
	return into[:len(operands)]
}

// open starts the code that stands for the current instruction, and close ends it. Between them, instruction
// must be called on each path.
func (b *bodyWriter) open() *assembler {
	b.raw(b.original[b.copied:b.in.Offset])
	b.copied = b.in.End()
	b.sites = append(b.sites, site{original: uint32(b.in.Offset - b.start), size: uint32(b.in.Size), start: uint32(len(b.bytes))})
	return &b.assembler
}

func (b *bodyWriter) instruction() *assembler { return b.raw(b.original[b.in.Offset:b.in.End()]) }

func (b *bodyWriter) close() { b.sites[len(b.sites)-1].end = uint32(len(b.bytes)) }

// reset starts on a body, and leaves the decoder before its first instruction.
func (b *bodyWriter) reset(r *rewriter, body objfile.Body) error {
	b.assembler = assembler{bytes: b.bytes[:0], address: r.address}
	b.original, b.function, b.scratch, b.sites = r.code, r.wasm.FunctionIndex(body), b.scratch[:0], b.sites[:0]
	b.in.Reset(r.code[body.Start:body.End], body.Start)
	b.start, b.copied = b.in.End(), b.in.End()
	b.signature, _ = r.wasm.Signature(b.function)
	count := uint64(len(b.signature.Params))
	for _, group := range b.in.Locals {
		count += uint64(group.Count)
	}
	if count > maxLocals {
		return errors.New("it has too many locals")
	}
	b.localCount = uint32(count)
	return b.in.Err()
}

func (r *rewriter) rewriteBody(body objfile.Body) error {
	b := &r.body
	if err := b.reset(r, body); err != nil {
		return err
	}
	if r.checker != nil {
		r.checker.enter(b, body)
	}
	if r.watch != nil {
		r.watch.enter(b)
	}
	entrySize := len(b.bytes)
	for b.in.Next() {
		r.rewriteInstruction(b)
	}
	if err := b.in.Err(); err != nil {
		return err
	}
	b.raw(r.code[b.copied:body.End])

	declarations := b.declarations(body)
	size := len(declarations) + len(b.bytes)
	if size > maxBodySize || int(b.localCount)+len(b.scratch) > maxLocals {
		return errors.New("with checks it would be too large for V8")
	}
	r.written = append(binary.AppendUvarint(r.written, uint64(size)), declarations...)
	r.offsets.add(b.start, len(r.written), entrySize, b.sites)
	r.written = append(r.written, b.bytes...)
	return nil
}

// declarations returns the function's own groups of locals, and then the added ones.
func (b *bodyWriter) declarations(body objfile.Body) []byte {
	own := b.original[body.Start:b.start]
	groups, size := binary.Uvarint(own)
	declared := append(binary.AppendUvarint(nil, groups+uint64(len(b.scratch))), own[size:]...)
	for _, local := range b.scratch {
		declared = appendLocals(declared, types{local.valueType})
	}
	return declared
}

func (r *rewriter) rewriteInstruction(b *bodyWriter) {
	switch op := b.in.Op; {
	case op == objfile.OpCall || op == objfile.OpCallIndirect || op == objfile.OpCallRef:
		r.rewriteCall(b)
	case op == objfile.OpMemoryCopy || op == objfile.OpMemoryFill || op == opMemoryInit:
		r.rewriteBulk(b)
	case op == objfile.OpGlobalSet && r.checker != nil:
		r.checker.stack.rewriteSet(b, r.checker.origins.operand(0))
	default:
		if size, _ := op.Access(); size > 0 {
			r.rewriteAccess(b)
		}
	}
	if r.checker != nil {
		r.checker.origins.follow(&b.in.Instruction)
	}
}

func (r *rewriter) rewriteCall(b *bodyWriter) {
	leaves := b.in.Op == objfile.OpCall && r.isImport(b.in.Index())
	if r.checker == nil && !leaves {
		return
	}
	b.open()
	if r.checker != nil {
		r.checker.beforeCall(b, leaves)
	}
	b.instruction()
	if r.checker != nil {
		r.checker.afterCall(b)
	}
	if r.watch != nil && leaves {
		r.watch.crossing(b)
	}
	b.close()
}
