package step

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Without WebAssembly's own exceptions, Emscripten tests after each call whether it threw, and then branches to
// code that runs destructors and looks for a handler. That code has the lines of closing braces, the function's
// among them. A step passes it, and ends on the line of the catch.

// followsCall reports whether an instruction is one that a call returns to.
func (c *Code) followsCall(offset objfile.CodeOffset) bool {
	if c == nil {
		return false
	}
	graph := c.graphAt(offset)
	return graph != nil && graph.At(offset) > 0 && graph.Op(graph.At(offset)-1).IsCall()
}

// unwinding returns the code of a function that runs only on an exception's way to a handler, less the lines of
// the handlers themselves.
func (c *Code) unwinding(body objfile.Body) []symbols.Span {
	if imports := c.exceptionImports(); len(imports) > 0 {
		return c.findUnwinding(body, imports)
	}
	return nil
}

// exceptionRole is what a call of an import does for an exception.
type exceptionRole int

const (
	landsException exceptionRole = iota + 1
	catchesException
)

func (c *Code) findExceptionImports() map[uint32]exceptionRole {
	roles := map[uint32]exceptionRole{}
	iface, _ := c.wasm.Interface()
	for _, imported := range iface.Imports {
		switch {
		case imported.Kind != objfile.ExternFunction:
		case strings.HasPrefix(imported.Name, "__cxa_find_matching_catch"):
			roles[imported.Index] = landsException
		case imported.Name == "__cxa_begin_catch":
			roles[imported.Index] = catchesException
		}
	}
	return roles
}

func (c *Code) findUnwinding(body objfile.Body, imports map[uint32]exceptionRole) (spans []symbols.Span) {
	graph := c.graphAt(body.Start)
	if graph == nil {
		return nil
	}
	landings, starts := map[objfile.Node]bool{}, []objfile.Node{0}
	var catchLines []int
	blockStart := objfile.Node(0) // of the straight code that leads to the instruction
	for at, d := objfile.Node(0), c.wasm.Decode(body); d.Next(); at++ {
		switch role := imports[d.Index()]; {
		case d.Op == objfile.OpCall && role == landsException:
			landings[blockStart] = true
		case d.Op == objfile.OpCall && role == catchesException:
			if starts = append(starts, at); len(c.linesFrom(d.Offset)) > 0 {
				catchLines = append(catchLines, c.linesFrom(d.Offset)[0].Line)
			}
		case d.Op.IsMarker() || d.Op == objfile.OpIf || d.Op == objfile.OpBrIf:
			blockStart = at + 1
		}
	}
	if len(landings) == 0 {
		return nil
	}
	ordinary := make([]bool, graph.Size())
	for _, start := range starts {
		graph.Walk(start, func(at objfile.Node) bool {
			fresh := !ordinary[at] && !landings[at]
			ordinary[at] = ordinary[at] || fresh
			return fresh
		})
	}
	for _, line := range c.linesFrom(body.Start) {
		at := graph.At(line.Start)
		for graph.Op(at).IsMarker() {
			at++
		}
		if graph.IsInstruction(at) && !ordinary[at] && !slices.Contains(catchLines, line.Line) {
			spans = append(spans, line.Span)
		}
	}
	return spans
}
