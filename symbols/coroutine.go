package symbols

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Coroutine describes a function that holds the body of a C++ coroutine, or of a Rust async function or block.
// Rust makes one function of such a body, which each poll calls. clang makes several copies of it: the ramp
// runs up to the first suspension, the resumer runs each later stretch, and the others destroy the task.
// A byte in the task's memory, its state, says where the resumer goes on.
type Coroutine struct {
	// Start is where this function goes on for a task that has not run yet, or 0 for its beginning.
	Start objfile.CodeOffset
	// Dispatch is the instruction of the resumer that reads the state, or 0 if none was found.
	Dispatch objfile.CodeOffset
	// StateOffset is what that instruction, and those that write the state, add to their address.
	StateOffset uint64
	// Suspends lists the instructions of this function that may write the state in order to suspend.
	Suspends []objfile.CodeOffset
	// FirstSuspended is the least state of a task that waits. Lower ones are for starting and finishing.
	FirstSuspended uint8
	// Machinery is the code of this function that starts, resumes, ends or destroys the task.
	Machinery []Span
}

const (
	opI32Load8U objfile.Opcode = 0x2d
	opI32Store8 objfile.Opcode = 0x3a
)

// rustFirstSuspended follows the states Unresumed, Returned and Panicked.
const rustFirstSuspended = 3

// Coroutine returns nil for any other function.
func (m *Module) Coroutine(body objfile.Body) *Coroutine {
	if m.Info == nil {
		return nil
	}
	function := m.functionOf(body)
	switch {
	case !function.Exists():
		return nil
	case strings.HasPrefix(function.Name(), "{async_"):
		c := &Coroutine{FirstSuspended: rustFirstSuspended, Machinery: m.headerCode(body, function)}
		m.findState(c, body, body)
		return m.withLinelessCode(c, body)
	case strings.Contains(function.Attr(debuginfo.AttrLinkageName).Text(), ".__await_suspend_wrapper"):
		return &Coroutine{Machinery: []Span{{body.Start, body.End}}}
	case hasPromise(function):
		return m.describeClone(body, function)
	}
	return nil
}

func (m *Module) functionOf(body objfile.Body) debuginfo.Entry {
	if address, _, err := m.Addresses(body.End - 1); err == nil {
		if f := m.Info.FunctionAt(address); f != nil {
			return f.Entry
		}
	}
	return debuginfo.Entry{}
}

// hasPromise looks for the variables that clang adds to a coroutine.
func hasPromise(function debuginfo.Entry) bool {
	for child := range function.Children() {
		if child.Tag() == debuginfo.TagVariable && (child.Name() == "__promise" || child.Name() == "__coro_frame") {
			return true
		}
	}
	return false
}

// isClone reports whether a function is the copy of a coroutine that clang names with a suffix.
func (m *Module) isClone(body objfile.Body, suffix string) bool {
	return strings.HasSuffix(strings.TrimSuffix(m.SymbolName(m.Wasm.FunctionIndex(body)), ")"), suffix)
}

func (m *Module) describeClone(body objfile.Body, function debuginfo.Entry) *Coroutine {
	if m.isClone(body, ".destroy") || m.isClone(body, ".cleanup") {
		return &Coroutine{Machinery: []Span{{body.Start, body.End}}}
	}
	c := &Coroutine{Machinery: mergeSpans(slices.Concat(m.headerCode(body, function), m.frameSetup(body, function), m.promiseSetup(body, function)))}
	// The resumer follows its ramp.
	next, _ := m.Wasm.BodyOf(m.Wasm.FunctionIndex(body) + 1)
	for _, resumer := range []objfile.Body{body, next} {
		if m.isClone(resumer, ".resume") {
			m.findState(c, body, resumer)
			break
		}
	}
	return m.withLinelessCode(c, body)
}

func (m *Module) withLinelessCode(c *Coroutine, body objfile.Body) *Coroutine {
	for _, line := range m.BodyLines(body.Start) {
		if line.Line == 0 {
			c.Machinery = append(c.Machinery, line.Span)
		}
	}
	c.Machinery = mergeSpans(c.Machinery)
	return c
}

// headerCode returns the code with the function's first line, which both compilers give to what they add. In a
// function that is written on one line it cannot be told from the body.
func (m *Module) headerCode(body objfile.Body, function debuginfo.Entry) (header []Span) {
	at, hasBody := function.Declared(), false
	for _, line := range m.BodyLines(body.Start) {
		switch inFile := line.File == m.Path(at.File); {
		case line.Line == at.Line && inFile:
			header = append(header, line.Span)
		case line.Line != 0 && inFile:
			hasBody = true
		}
	}
	if !hasBody {
		return nil
	}
	return mergeSpans(header)
}

// frameSetup returns the row in which clang finds the task's variables. It comes before the body, but has
// the line and column of one of the body's suspensions.
func (m *Module) frameSetup(body objfile.Body, function debuginfo.Entry) []Span {
	lines, first := m.BodyLines(body.Start), function.Declared().Line
	inBody := func(line Line) bool { return line.Line != 0 && line.Line != first }
	i := slices.IndexFunc(lines, inBody)
	if i < 0 || i+1 == len(lines) || inBody(lines[i+1]) {
		return nil
	}
	graph, err := m.Wasm.Graph(body)
	recurs := slices.ContainsFunc(lines[i+1:], func(later Line) bool { return later.Line == lines[i].Line && later.Column == lines[i].Column })
	if err != nil || !recurs || !graph.IsUnavoidable(graph.At(lines[i].Start)) {
		return nil
	}
	return []Span{lines[i].Span}
}

// promiseSetup returns the code that gives the members of a promise their default values. It has the lines of the
// promise's type, which come before the function or are in another file.
func (m *Module) promiseSetup(body objfile.Body, function debuginfo.Entry) (setup []Span) {
	at := function.Declared()
	isOutside := func(file string, line int) bool { return line != 0 && (line < at.Line || file != m.Path(at.File)) }
	for _, line := range m.BodyLines(body.Start) {
		if isOutside(line.File, line.Line) && len(m.Frames(line.Start)) == 1 { // An inlined call has such lines too.
			setup = append(setup, line.Span)
		}
	}
	return setup
}

// findState fills in where a resumer reads the state, which is the last byte that it loads before it first
// branches, and where a function of the same coroutine writes it.
func (m *Module) findState(c *Coroutine, body, resumer objfile.Body) {
	d, unstarted := m.Wasm.Decode(resumer), stateFolder{locals: map[uint32]folded{}}
	for d.Next() && !d.Op.IsCall() && d.Op != objfile.OpBrTable && d.Op != objfile.OpBrIf && d.Op != objfile.OpIf {
		if unstarted.run(&d.Instruction); d.Op == opI32Load8U {
			c.Dispatch = d.Offset
			c.StateOffset, _ = d.Immediate(objfile.ImmOffset)
		}
	}
	if d.Op.IsCall() || c.Dispatch == 0 {
		c.Dispatch = 0
		return
	}
	if body == resumer {
		c.Machinery = mergeSpans(append(c.Machinery, Span{body.Start, d.End()}))
		if index := unstarted.pop(); index.known {
			c.Start = caseOf(d, index.value)
		}
	}
	for d = m.Wasm.Decode(body); d.Next(); {
		if offset, _ := d.Immediate(objfile.ImmOffset); d.Op == opI32Store8 && offset == c.StateOffset && !Covers(c.Machinery, d.Offset) {
			c.Suspends = append(c.Suspends, d.Offset)
		}
	}
}

// caseOf returns where the br_table that a decoder has just read goes for an index, or else 0.
func caseOf(d *objfile.Decoder, index uint32) objfile.CodeOffset {
	labels := slices.Collect(d.Labels())
	if d.Op != objfile.OpBrTable || len(labels) == 0 {
		return 0
	}
	for open := int(labels[min(uint64(index), uint64(len(labels)-1))]); d.Next(); {
		if d.Op.OpensBlock() {
			open++
		} else if d.Op == objfile.OpEnd || d.Op == objfile.OpDelegate {
			if open--; open < 0 {
				return d.End()
			}
		}
	}
	return 0
}
