package trust

import (
	"errors"
	"slices"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/objfile"
)

// Frame is one source-level call at one instruction. It is safe for concurrent use.
type Frame struct {
	program *Program
	offset  objfile.CodeOffset
	address candidates
	line    int
	scope   *debuginfo.Scope // the call's innermost
	// function is the scope of the wasm function, into which the call may be inlined.
	function *debuginfo.Scope
	unit     *debuginfo.Unit

	code      func() (*flow.Function, error)
	base      func() (uint32, error)
	linesSeen func() map[int]bool
}

// Frame returns the call at an offset: the innermost for inlineIndex 0, and so on outwards.
func (p *Program) Frame(offset objfile.CodeOffset, inlineIndex int) (*Frame, error) {
	address, err := p.candidatesAt(offset)
	if err != nil {
		return nil, err
	}
	calls := p.module.Frames(offset)
	if inlineIndex < 0 || inlineIndex >= len(calls) || calls[inlineIndex].Scope == nil {
		if unit := p.module.Info.UnitAt(address.low); unit != nil && !unit.IsComplete() {
			return nil, errors.New("its split DWARF file was not found")
		}
		return nil, errors.New("the debug info does not describe this function; compile it with -g")
	}
	call := calls[inlineIndex]
	f := &Frame{
		program: p, offset: offset, address: address, line: call.Line,
		scope: call.Scope, function: calls[len(calls)-1].Scope.Call(), unit: call.Scope.Call().Entry.Declaration().Unit(),
	}
	f.code = sync.OnceValues(func() (*flow.Function, error) { return p.flow.FunctionAt(offset) })
	f.base = sync.OnceValues(f.findFrameBase)
	f.linesSeen = sync.OnceValue(f.listLinesSeen)
	return f, nil
}

// Line is the paused line of this call, or 0.
func (f *Frame) Line() int { return f.line }

// Scope is the call's innermost scope that holds the instruction.
func (f *Frame) Scope() *debuginfo.Scope { return f.scope }

// Unit is the unit that has the call's function.
func (f *Frame) Unit() *debuginfo.Unit { return f.unit }

// Scopes lists the call's scopes that hold the instruction, outermost first.
func (f *Frame) Scopes() []*debuginfo.Scope {
	scopes := []*debuginfo.Scope{f.scope}
	for s := f.scope; !s.IsCall(); s = s.Parent {
		scopes = append(scopes, s.Parent)
	}
	slices.Reverse(scopes)
	return scopes
}
