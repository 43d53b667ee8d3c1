package offsetmap

import "github.com/wasmscope/wasmscope/objfile"

// The widths to which compilers pad a relocatable LEB.
const (
	paddedWidth   = 5
	paddedWidth64 = 10
)

// step is an instruction, or the local declarations, and what it may have measured when expanded.
type step struct {
	size     uint32 // in the running code
	sure     uint8  // padding that it had in any compiled function
	optional uint8  // further padding that it had either wholly or not at all
}

// readSteps measures a body. Wide says that the module has 64-bit addresses.
func readSteps(w *objfile.Wasm, body objfile.Body, wide bool) ([]step, error) {
	d := w.Decode(body)
	steps := []step{{size: uint32(d.Size)}}
	for d.Next() {
		s := step{size: uint32(d.Size)}
		for _, imm := range d.Immediates {
			width, sure := relocatedWidth(d.Op, imm, wide)
			switch {
			case width <= imm.Width || imm.Width != imm.MinimalWidth(): // never padded, or padded still
			case sure:
				s.sure += width - imm.Width
			default:
				s.optional = width - imm.Width
			}
		}
		steps = append(steps, s)
	}
	return steps, d.Err()
}

// relocatedWidth returns the width that an immediate has when a linker is to fill it in, or 0,
// and whether compilers always leave it to the linker. An instruction has at most one that is
// only sometimes left.
func relocatedWidth(op objfile.Opcode, imm objfile.Immediate, wide bool) (width uint8, sure bool) {
	switch imm.Kind {
	case objfile.ImmFunction, objfile.ImmGlobal, objfile.ImmType, objfile.ImmTag:
		return paddedWidth, true
	case objfile.ImmBlockType:
		if int64(imm.Value) >= 0 {
			return paddedWidth, true
		}
	case objfile.ImmTable:
		// Code built without reference types calls through table 0 with no relocation.
		return paddedWidth, !op.IsCall()
	case objfile.ImmI32:
		return paddedWidth, false
	case objfile.ImmI64:
		if wide {
			return paddedWidth64, false
		}
	case objfile.ImmOffset:
		if wide {
			return paddedWidth64, false
		}
		return paddedWidth, false
	}
	return 0, false
}

// sizeBounds returns the least and the most that compiled code can have measured.
func sizeBounds(steps []step) (least, most int64) {
	for _, s := range steps {
		least += int64(s.size) + int64(s.sure)
		most += int64(s.optional)
	}
	return least, least + most
}
