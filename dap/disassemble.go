//go:build !js

package dap

import (
	"context"
	"errors"
	"fmt"
	"slices"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/objfile"
)

// maxInstructions bounds one answer. Editors ask for some hundreds.
const maxInstructions = 100_000

// noInstruction fills the rows before and after a module's code, since the protocol wants as many as were asked
// for. Editors leave out a row with this address.
var noInstruction = protocol.DisassembledInstruction{Address: "-1", Instruction: "(no code)"}

func (a *adapter) disassemble(ctx context.Context, arguments protocol.DisassembleArguments) (any, error) {
	place, err := a.modules.parseAddress(arguments.MemoryReference, arguments.Offset)
	if err != nil {
		return nil, err
	}
	if arguments.InstructionCount < 0 || arguments.InstructionCount > maxInstructions {
		return nil, fmt.Errorf("disassemble takes an instructionCount from 0 to %d", maxInstructions)
	}
	modules := a.loadedModules()
	i := slices.IndexFunc(modules, func(m *debugger.Module) bool { return a.modules.id(m) == place.moduleID })
	if i < 0 {
		return nil, errors.New("this instruction's module is not loaded")
	}
	rows := slices.Repeat([]protocol.DisassembledInstruction{noInstruction}, arguments.InstructionCount)
	err = a.fillInstructions(ctx, rows, modules[i], place.offset, arguments.InstructionOffset)
	return protocol.DisassembleResponseBody{Instructions: rows}, err
}

// fillInstructions fills rows from the instruction that lies skip after the one at an offset. That may be in an
// earlier or a later function.
func (a *adapter) fillInstructions(ctx context.Context, rows []protocol.DisassembledInstruction, module *debugger.Module, at objfile.FileOffset, skip int) error {
	loaded, err := module.Symbols()
	if err != nil {
		return err
	}
	offset, inCode := loaded.Wasm.CodeOffset(at)
	bodies, err := loaded.Wasm.Bodies()
	if err != nil || !inCode {
		return fmt.Errorf("offset %#x is not in the code of %s", int64(at), loaded.Name())
	}
	listing, err := inspect.Disassemble(loaded, offset)
	if err != nil {
		return err
	}
	first := listing.Index(offset) + skip // The index in the listing of rows[0].
	for first < 0 && listing.Body.Ordinal > 0 && ctx.Err() == nil {
		if listing, err = inspect.Disassemble(loaded, bodies[listing.Body.Ordinal-1].Start); err != nil {
			return err
		}
		first += listing.Len()
	}
	for ctx.Err() == nil {
		from := max(first, 0)
		for i, instruction := range listing.Slice(from, first+len(rows)) {
			rows[from-first+i] = a.describeInstruction(module, instruction)
			if from+i == 0 {
				rows[from-first].Symbol = loaded.BodyName(listing.Body)
			}
		}
		if first -= listing.Len(); first+len(rows) <= 0 || listing.Body.Ordinal+1 == len(bodies) {
			break
		}
		if listing, err = inspect.Disassemble(loaded, bodies[listing.Body.Ordinal+1].Start); err != nil {
			return err
		}
	}
	return nil
}

func (a *adapter) describeInstruction(module *debugger.Module, in inspect.Instruction) protocol.DisassembledInstruction {
	const shownBytes = 8 // A branch table has thousands.
	row := protocol.DisassembledInstruction{
		Address: a.codeAddress(module, in.Offset), Instruction: in.Text, InstructionBytes: fmt.Sprintf("% x", in.Bytes[:min(len(in.Bytes), shownBytes)]),
	}
	if len(in.Bytes) > shownBytes {
		row.InstructionBytes += " …"
	}
	// A row has no room for a mark, so a line that may be wrong is left out.
	if in.Source.Line > 0 && !in.Source.Uncertain {
		row.Location = a.sourceIn(module, in.Source.File)
		row.Line, _ = a.position(in.Source.Line, 0)
	}
	return row
}
