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
	file    string
	line    int
	scope   *debuginfo.Scope // the call's innermost
	// function is the scope of the wasm function, into which the call may be inlined.
	function *debuginfo.Scope
	unit     *debuginfo.Unit
	// isLineSure is false without a line, and where wasm-opt may have left the wrong one.
	isLineSure bool
	// isInCallee says that the instruction belongs to a call that is inlined into this one.
	isInCallee bool
	// isGuessed says that the call is inlined, and that the instruction may not belong to it.
	isGuessed bool

	code         func() (*flow.Function, error)
	base         func() (uint32, error)
	linesSeen    func() map[int]bool
	declarations func() []declaration
	isOptimised  func() bool
	isCoroutine  func() bool
	before       func() flow.Set // the instructions that can have run
	rounds       sync.Map        // a round to the flow.Set of beforeInRound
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
		program: p, offset: offset, address: address, file: call.File, line: call.Line,
		scope: call.Scope, function: calls[len(calls)-1].Scope.Call(), unit: call.Scope.Call().Entry.Declaration().Unit(),
		isLineSure: call.Line > 0 && !call.Uncertain, isInCallee: inlineIndex > 0,
		isGuessed: call.Uncertain && inlineIndex < len(calls)-1,
	}
	f.code = sync.OnceValues(func() (*flow.Function, error) { return p.flow.FunctionAt(offset) })
	f.base = sync.OnceValues(f.findFrameBase)
	f.linesSeen = sync.OnceValue(f.listLinesSeen)
	f.isOptimised, f.isCoroutine = sync.OnceValue(f.findOptimised), sync.OnceValue(f.findCoroutine)
	f.declarations = sync.OnceValue(f.listDeclarations)
	f.before = sync.OnceValue(func() flow.Set {
		code, _ := f.code() // Only those who have the code ask.
		return code.Before(offset, nil)
	})
	return f, nil
}

// IsOptimised reports whether the compiler optimised the function.
func (f *Frame) IsOptimised() bool { return f.isOptimised() }

// isRewritten reports whether the function has passed through Binaryen.
func (f *Frame) isRewritten() bool { return f.function.Entry.Unit().Lines().IsRewritten() }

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
