package dwarfeval_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// synthetic is a machine for tests that need no running program. Its memory
// repeats a pattern, and each slot holds a distinct address within it.
type synthetic struct {
	pattern []byte
	reads   int
}

const syntheticSize = 1 << 16

func newSynthetic() *synthetic {
	m := &synthetic{}
	for i := range 251 {
		m.pattern = append(m.pattern, byte(i))
	}
	return m
}

func slot(space, index uint32) (dwarfeval.Slot, error) {
	return dwarfeval.Slot{Size: 8, Lo: uint64(space<<12 + index<<4)}, nil
}

func (*synthetic) Local(i uint32) (dwarfeval.Slot, error)   { return slot(1, i) }
func (*synthetic) Global(i uint32) (dwarfeval.Slot, error)  { return slot(2, i) }
func (*synthetic) Operand(i uint32) (dwarfeval.Slot, error) { return slot(3, i) }
func (*synthetic) WriteMemory(uint64, []byte) error         { return errors.New("read-only") }

func (m *synthetic) ReadMemory(address uint64, buffer []byte) error {
	if m.reads++; address > syntheticSize || address+uint64(len(buffer)) > syntheticSize {
		return fmt.Errorf("address %#x is outside memory", address)
	}
	for i := range buffer {
		buffer[i] = m.pattern[(int(address)+i)%len(m.pattern)]
	}
	return nil
}

// open reads a module, with its debug file if there is one.
func open(t testing.TB, module, debug []byte) *symbols.Module {
	t.Helper()
	m, err := symbols.Open(context.Background(), objfile.FromBytes(module), symbols.Options{DebugData: objfile.FromBytes(debug)})
	if err != nil || m.Info == nil {
		t.Fatal(err, m)
	}
	return m
}

// instructions yields the offset of every instruction of a module.
func instructions(m *symbols.Module) iter.Seq[objfile.CodeOffset] {
	return func(yield func(objfile.CodeOffset) bool) {
		bodies, _ := m.Wasm.Bodies()
		for _, body := range bodies {
			for d := m.Wasm.Decode(body); d.Next(); {
				if !yield(d.Offset) {
					return
				}
			}
		}
	}
}

func siteOf(t testing.TB, m *symbols.Module, file string, line int) objfile.CodeOffset {
	t.Helper()
	sites, err := m.ResolveLine(file, line, 0)
	if err != nil {
		t.Fatal(err)
	}
	return sites[0].Offset
}
