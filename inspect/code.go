package inspect

import (
	"fmt"
	"sort"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

const (
	// maxIndent keeps the nested blocks of a large switch on the screen.
	maxIndent = 8
	// maxInstructionText cuts a branch table, which can list thousands of labels.
	maxInstructionText = 120
)

// An Instruction is one row of a disassembly.
type Instruction struct {
	Offset objfile.CodeOffset
	Bytes  []byte
	// Text is indented by the blocks that are open. That of a call names the function.
	Text string
	// Source is the innermost call that the instruction comes from. Its Line is 0 if that is not known.
	Source symbols.Frame
}

// A Listing is the instructions of one function. Only those that are asked for are put into words.
type Listing struct {
	Module *symbols.Module
	Body   objfile.Body
	// Err says why the listing ends before the function does.
	Err error

	code    []byte
	offsets []objfile.CodeOffset
}

// Disassemble lists the function that holds an offset.
func Disassemble(module *symbols.Module, offset objfile.CodeOffset) (*Listing, error) {
	body, ok := module.Wasm.BodyAt(offset)
	if !ok {
		return nil, fmt.Errorf("offset %#x is in no function of %s", module.Wasm.FileOffset(offset), module.Name())
	}
	code, err := module.Wasm.BodyBytes(body)
	if err != nil {
		return nil, err
	}
	l, decoder := &Listing{Module: module, Body: body, code: code}, objfile.NewDecoder(code, body.Start)
	for decoder.Next() {
		l.offsets = append(l.offsets, decoder.Offset)
	}
	l.Err = decoder.Err()
	return l, nil
}

// Len counts the instructions.
func (l *Listing) Len() int { return len(l.offsets) }

// Index returns the index of the instruction that holds an offset, or 0 for an offset before the first.
func (l *Listing) Index(offset objfile.CodeOffset) int {
	return max(0, sort.Search(len(l.offsets), func(i int) bool { return l.offsets[i] > offset })-1)
}

// Slice returns the instructions from one index up to, but not including, another. Either may be out of range.
func (l *Listing) Slice(from, to int) (rows []Instruction) {
	decoder, depth := objfile.NewDecoder(l.code, l.Body.Start), 0
	for i := 0; i < to && decoder.Next(); i++ {
		indent := depth
		switch decoder.Op {
		case objfile.OpEnd, objfile.OpDelegate:
			depth--
			indent--
		case objfile.OpElse, objfile.OpCatch, objfile.OpCatchAll:
			indent--
		default:
			if decoder.Op.OpensBlock() {
				depth++
			}
		}
		if i >= from {
			rows = append(rows, l.describe(&decoder.Instruction, max(0, min(indent, maxIndent))))
		}
	}
	return rows
}

func (l *Listing) describe(in *objfile.Instruction, indent int) Instruction {
	text := in.String()
	if in.Op == objfile.OpCall || in.Op == objfile.OpReturnCall {
		text = strings.TrimSpace(text + " " + l.Module.FunctionName(in.Index()))
	}
	if len(text) > maxInstructionText {
		text = strings.ToValidUTF8(text[:maxInstructionText], "") + "…"
	}
	row := Instruction{Offset: in.Offset, Bytes: l.code[in.Offset-l.Body.Start:][:in.Size], Text: strings.Repeat(" ", indent) + text}
	if frames := l.Module.Frames(in.Offset); len(frames) > 0 {
		row.Source = frames[0]
	}
	return row
}
