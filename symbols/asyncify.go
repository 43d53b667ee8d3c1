package symbols

import (
	"github.com/wasmscope/wasmscope/objfile"
)

// Asyncify describes a module that Binaryen has made able to suspend. Its functions return early while the
// stack unwinds, and are called again to rewind it, skipping what they have done.
type Asyncify struct {
	// State is the global that is 0 while the program runs normally. Data is the one that points to the saved
	// stack, which tells one suspended task from another.
	State, Data uint32
	// StartUnwind and StopRewind are the first instructions of the exports that begin and end a suspension.
	// Both are called with the program's whole stack below them. StartUnwind's argument becomes Data.
	StartUnwind, StopRewind objfile.CodeOffset
}

const (
	opI32Eqz objfile.Opcode = 0x45
	opI32Eq  objfile.Opcode = 0x46
	opI32Ne  objfile.Opcode = 0x47
	opI32Or  objfile.Opcode = 0x72
)

// AsyncifyRewinding is the value of [Asyncify.State] while the stack is rebuilt.
const AsyncifyRewinding = 2

// Asyncify returns nil for a module that was not made so.
func (m *Module) Asyncify() *Asyncify {
	start, stop := m.decodeExport("asyncify_start_unwind"), m.decodeExport("asyncify_stop_rewind")
	if start == nil || stop == nil {
		return nil
	}
	found := &Asyncify{StartUnwind: start.End(), StopRewind: stop.End()}
	var set []uint32
	for start.Next() {
		if start.Op == objfile.OpGlobalSet {
			set = append(set, start.Index())
		}
	}
	if len(set) != 2 {
		return nil
	}
	found.State, found.Data = set[0], set[1]
	return found
}

func (m *Module) decodeExport(name string) *objfile.Decoder {
	iface, _ := m.Wasm.Interface()
	for _, export := range iface.Exports {
		if export.Kind == objfile.ExternFunction && export.Name == name {
			if body, ok := m.Wasm.BodyOf(export.Index); ok {
				return m.Wasm.Decode(body)
			}
		}
	}
	return nil
}

// AsyncifyTests returns the code in which a function tests Asyncify's state, with the padding around it. It has
// the line of whatever comes before it, but runs even where that line does not.
func (m *Module) AsyncifyTests(body objfile.Body) (tests []Span) {
	if g, err := m.Wasm.FeasibleGraph(body); err != nil || !g.IsAsyncified() {
		return nil
	}
	asyncify := m.Asyncify()
	if asyncify == nil {
		return nil
	}
	var padding []Span
	d := m.Wasm.Decode(body)
	// A test is a branch whose condition reads the state, and is made of nothing that the program can notice.
	for start, readsState := d.End(), false; d.Next(); {
		switch d.Op {
		case objfile.OpGlobalGet:
			readsState = readsState || d.Index() == asyncify.State
			continue
		case objfile.OpLocalGet, objfile.OpI32Const, objfile.OpI32And, objfile.OpSelect, opI32Eqz, opI32Eq, opI32Ne, opI32Or:
			continue
		case objfile.OpIf, objfile.OpBrIf:
			if readsState {
				tests = append(tests, Span{start, d.End()})
			}
		case objfile.OpNop, objfile.OpBlock, objfile.OpLoop, objfile.OpEnd:
			if d.End() < body.End {
				padding = append(padding, Span{d.Offset, d.End()})
			}
		}
		start, readsState = d.End(), false
	}
	return mergeSpans(append(tests, padding...))
}
