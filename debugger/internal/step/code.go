package step

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Code is a module's lines and control flow. It is safe for concurrent use.
type Code struct {
	// Values, if set, lets steps read what calls return.
	Values *dwarfeval.Program

	wasm             *objfile.Wasm
	symbols          *symbols.Module // nil if even the names cannot be read
	functions        sync.Map        // *function by the start of its body
	sites            sync.Map        // []callSite by the start of a body
	asyncify         func() *symbols.Asyncify
	exceptionImports func() map[uint32]exceptionRole
}

// NewCode joins a module to its symbols, which may be nil.
func NewCode(wasm *objfile.Wasm, module *symbols.Module) *Code {
	c := &Code{wasm: wasm, symbols: module}
	c.exceptionImports = sync.OnceValue(c.findExceptionImports)
	c.asyncify = sync.OnceValue(func() *symbols.Asyncify {
		if module == nil {
			return nil
		}
		return module.Asyncify()
	})
	return c
}

// Asyncify returns nil unless the module was made to suspend with it. The code may be nil.
func (c *Code) Asyncify() *symbols.Asyncify {
	if c == nil {
		return nil
	}
	return c.asyncify()
}

// IsReplaying reports whether Asyncify is unwinding or rewinding a frame. It then makes again the calls that led
// to the suspension, which the program's source makes only once.
func (c *Code) IsReplaying(frame dwarfeval.Machine) bool {
	asyncify := c.Asyncify()
	if asyncify == nil {
		return false
	}
	state, err := frame.Global(asyncify.State)
	return err == nil && state.Lo != 0
}

// function describes the parts of a function that a step treats specially, most of which a compiler has added.
type function struct {
	prologueEnd   objfile.CodeOffset
	coroutine     *symbols.Coroutine
	asyncifyTests []symbols.Span
	unwinding     []symbols.Span
	// tailCalls must be left by a step out. V8 loses a step over one, since the frame that it steps in has gone.
	tailCalls []objfile.CodeOffset
}

// functionAt describes the function that has an instruction. The module must have symbols.
func (c *Code) functionAt(offset objfile.CodeOffset) *function {
	body, _ := c.wasm.BodyAt(offset)
	cached, _ := c.functions.Load(body.Start)
	f, known := cached.(*function)
	if !known {
		f = &function{coroutine: c.symbols.Coroutine(body), unwinding: c.unwinding(body), tailCalls: c.tailCalls(body)}
		if f.prologueEnd, _ = c.symbols.PrologueEnd(offset); c.asyncify() != nil {
			f.asyncifyTests = c.symbols.AsyncifyTests(body)
		}
		c.functions.Store(body.Start, f)
	}
	return f
}

func (c *Code) tailCalls(body objfile.Body) (offsets []objfile.CodeOffset) {
	for d := c.wasm.Decode(body); d.Next(); {
		if d.Op.IsCall() && !d.Op.FallsThrough() {
			offsets = append(offsets, d.Offset)
		}
	}
	return offsets
}

// Position is a place in the source. Lines and columns count from 1, and are 0 where unknown.
type Position struct {
	Function, File      string
	Line, Column        int
	Inlined, JavaScript bool
	Uncertain           bool
	Doubt               string
}

// PositionOf returns where a source frame stands.
func PositionOf(f symbols.Frame) Position {
	return Position{Function: f.Function, File: f.File, Line: f.Line, Column: f.Column, Inlined: f.Inlined, Uncertain: f.Uncertain, Doubt: f.Doubt}
}

// Call is a function or an inlined call at some instruction.
type Call struct {
	Position
	instance *debuginfo.Scope // tells apart the inlined copies of a function; nil without DWARF
}

// Frame is a frame of the engine's stack, with its code.
type Frame struct {
	backend.Call
	Code *Code // nil for JavaScript, and for a module that cannot be read
}

// Calls returns the frame's function with the calls inlined at its instruction, innermost first. There is at
// least one.
func (f Frame) Calls() []Call {
	if at := f.JavaScript; f.Script == nil {
		name := cmp.Or(f.Function, "(anonymous)")
		return []Call{{Position: Position{Function: name, File: at.URL, Line: at.Line + 1, Column: at.Column + 1, JavaScript: true}}}
	}
	calls := f.Code.calls(f.Offset)
	if calls == nil {
		calls = []Call{{}}
	}
	outermost := &calls[len(calls)-1]
	outermost.Function = cmp.Or(outermost.Function, strings.TrimPrefix(f.Function, "$"))
	return calls
}

func (c *Code) calls(offset objfile.CodeOffset) (calls []Call) {
	if c == nil || c.symbols == nil {
		return nil
	}
	for _, frame := range c.symbols.Frames(offset) {
		next := Call{Position: PositionOf(frame)}
		if frame.Scope != nil {
			next.instance = frame.Scope.Call()
		}
		calls = append(calls, next)
	}
	return calls
}

func (c *Code) linesFrom(offset objfile.CodeOffset) []symbols.Line {
	if c.symbols == nil {
		return nil
	}
	return c.symbols.LinesFrom(offset)
}

// lineAt reports whether an instruction does the work of some line, and whether that is a statement. A prologue
// does not, nor does what a compiler adds to suspend a call or to pass on an exception.
func (c *Code) lineAt(offset objfile.CodeOffset) (statement, ok bool) {
	lines := c.linesFrom(offset)
	if len(lines) == 0 || !lines[0].Contains(offset) || lines[0].Line == 0 {
		return false, false
	}
	f := c.functionAt(offset)
	if offset < f.prologueEnd || f.coroutine != nil && symbols.Covers(f.coroutine.Machinery, offset) || symbols.Covers(f.unwinding, offset) {
		return false, false
	}
	// A call returns to one of Asyncify's tests, so a step out may end there.
	return lines[0].Flags&debuginfo.RowIsStmt != 0 && !symbols.Covers(f.asyncifyTests, offset), true
}

// firstOwn returns the first instruction of a row that is not one of Asyncify's tests, or else its start.
func (c *Code) firstOwn(row symbols.Span) objfile.CodeOffset {
	tests := c.functionAt(row.Start).asyncifyTests
	i := sort.Search(len(tests), func(i int) bool { return tests[i].End > row.Start })
	if i < len(tests) && tests[i].Contains(row.Start) && tests[i].End < row.End {
		return tests[i].End
	}
	return row.Start
}

// graphAt returns the control flow of the function with an instruction, or nil if it cannot be decoded.
func (c *Code) graphAt(offset objfile.CodeOffset) *objfile.Graph {
	body, ok := c.wasm.BodyAt(offset)
	if !ok {
		return nil
	}
	graph, _ := c.wasm.Graph(body)
	return graph
}

// canPauseAt reports whether the engine can put a breakpoint on an instruction.
func canPauseAt(op objfile.Opcode) bool {
	return op != objfile.OpBlock && op != objfile.OpLoop && op != objfile.OpElse && op != objfile.OpTry && op != objfile.OpCatch
}

// Breakable returns the instruction on which the engine would put a breakpoint asked for at an offset. Knowing
// it beforehand keeps two requests from landing on one instruction.
func (c *Code) Breakable(offset objfile.CodeOffset) (objfile.CodeOffset, bool) {
	graph := c.graphAt(offset)
	if graph == nil {
		return 0, false
	}
	for at := graph.At(offset); graph.IsInstruction(at); at++ {
		if graph.Offset(at) >= offset && canPauseAt(graph.Op(at)) {
			return graph.Offset(at), true
		}
	}
	return 0, false
}

// loopHeads lists the first instruction of each loop that begins in a stretch of one function.
func (c *Code) loopHeads(span backend.Span) (heads []objfile.CodeOffset) {
	graph := c.graphAt(span.Start)
	if graph == nil {
		return nil
	}
	at := graph.At(span.Start)
	for at > 0 && !canPauseAt(graph.Op(at-1)) {
		at--
	}
	for opened := false; graph.Offset(at) < span.End; at++ {
		op := graph.Op(at)
		if opened = opened || op == objfile.OpLoop; opened && canPauseAt(op) {
			heads, opened = append(heads, graph.Offset(at)), false
		}
	}
	return heads
}

// exits lists the instructions that can be the first to run once control leaves some stretches of a function,
// and those inside them that leave the function, by returning or, if asked, by calling.
func exits(graph *objfile.Graph, spans []backend.Span, calls bool) (offsets []objfile.CodeOffset) {
	inside := func(at objfile.Node) bool { return covers(spans, graph.Offset(at)) }
	for _, at := range graph.Exits(inside, func(at objfile.Node) bool { return !canPauseAt(graph.Op(at)) }) {
		if graph.IsInstruction(at) {
			offsets = append(offsets, graph.Offset(at))
		}
	}
	for at := range graph.Returned() {
		if inside(at) && (calls && graph.Op(at).IsCall() || returns(graph, at)) {
			offsets = append(offsets, graph.Offset(at))
		}
	}
	slices.Sort(offsets)
	return offsets
}

func returns(graph *objfile.Graph, at objfile.Node) bool {
	for next := range graph.Successors(at) {
		if next == graph.Returned() {
			return true
		}
	}
	return false
}
