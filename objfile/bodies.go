package objfile

import (
	"fmt"
	"math"
	"sort"
)

// Body locates one function in the code section.
type Body struct {
	Ordinal int        // position in the code section; Wasm.FunctionIndex adds the imports
	Header  CodeOffset // of the size field
	Start   CodeOffset // of the locals declaration, where DW_AT_low_pc points
	End     CodeOffset
}

// Bodies lists the functions of the code section in order.
func (w *Wasm) Bodies() ([]Body, error) { return w.bodies() }

// RoughBodyCount is the number of functions as far as the section's start tells, for sizing tables.
func (w *Wasm) RoughBodyCount() int {
	head, _ := w.code.Data.UpTo(0, longestLEB)
	c := NewCursor(head)
	return int(min(c.ULEB(), uint64(w.code.Data.Size()/3), 1<<20)) // a body takes three bytes or more
}

// BodyAt returns the function that holds an offset. A size field belongs to none.
func (w *Wasm) BodyAt(offset CodeOffset) (Body, bool) {
	bodies, _ := w.bodies()
	i := sort.Search(len(bodies), func(i int) bool { return bodies[i].End > offset })
	if i == len(bodies) || offset < bodies[i].Start {
		return Body{}, false
	}
	return bodies[i], true
}

// BodyBytes reads a function's locals declaration and instructions.
func (w *Wasm) BodyBytes(b Body) ([]byte, error) {
	return w.code.Data.Bytes(int64(b.Start), int64(b.End-b.Start))
}

// NoFunction is the index of no function. It has no name, signature or body.
const NoFunction = math.MaxUint32

// FunctionIndex is the index by which calls and the name section know a body. It is NoFunction
// if the imports, which count first, cannot be read; Interface then says why.
func (w *Wasm) FunctionIndex(b Body) uint32 {
	iface, _ := w.iface()
	if iface.importsLost {
		return NoFunction
	}
	return uint32(iface.ImportedFunctions + b.Ordinal)
}

// BodyOf returns the body of the function with an index. An import has none.
func (w *Wasm) BodyOf(index uint32) (Body, bool) {
	bodies, _ := w.bodies()
	if first := w.FunctionIndex(Body{}); first != NoFunction && index >= first && int(index-first) < len(bodies) {
		return bodies[index-first], true
	}
	return Body{}, false
}

func (w *Wasm) readBodies() ([]Body, error) {
	code := w.code.Data
	if code.Size() == 0 {
		return nil, nil
	}
	sizes := window{data: code}
	count, offset := sizes.number(0)
	bodies := make([]Body, 0, w.RoughBodyCount())
	for ; sizes.err == nil && int64(len(bodies)) < count; offset = int64(bodies[len(bodies)-1].End) {
		size, start := sizes.number(offset)
		if sizes.err != nil || size <= 0 || size > code.Size()-start {
			return bodies, fmt.Errorf("the code section is damaged at function %d", len(bodies))
		}
		bodies = append(bodies, Body{len(bodies), CodeOffset(offset), CodeOffset(start), CodeOffset(start + size)})
	}
	return bodies, sizes.err
}
