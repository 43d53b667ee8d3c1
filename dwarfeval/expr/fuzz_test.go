package expr_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// noise is a machine whose memory repeats some bytes, as no sound program's would.
type noise []byte

const noiseSize = 1 << 18

func (noise) Local(uint32) (dwarfeval.Slot, error)         { return dwarfeval.Slot{Size: 4, Lo: 1024}, nil }
func (n noise) Global(i uint32) (dwarfeval.Slot, error)    { return n.Local(i) }
func (n noise) Operand(i uint32) (dwarfeval.Slot, error)   { return n.Local(i) }
func (n noise) WriteMemory(address uint64, b []byte) error { return n.ReadMemory(address, b) }

func (n noise) ReadMemory(address uint64, buffer []byte) error {
	if len(n) == 0 || address > noiseSize || address+uint64(len(buffer)) > noiseSize {
		return errors.New("out of bounds")
	}
	for i := range buffer {
		buffer[i] = n[(int(address)+i)%len(n)]
	}
	return nil
}

// FuzzExpression tries any text in frames of all four languages, over memory that holds
// anything, so that it tries the formatters too.
func FuzzExpression(f *testing.F) {
	var scenes []scene
	for _, p := range programs {
		scenes = append(scenes, p.scenes(f)...)
	}
	memories := [][]byte{{8, 0, 0, 0}, {0}, {0xff}, {0, 4, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0}}
	for i, s := range scenes {
		for j, expression := range s.expressions {
			f.Add(uint8(i), expression, memories[j%len(memories)])
		}
	}
	f.Add(uint8(0), strings.Repeat("(", 3000), memories[0])
	f.Add(uint8(0), strings.Repeat("n<", 2000), memories[0])
	f.Add(uint8(0), strings.Repeat("1+", 2000)+"1e99999", memories[0])
	f.Fuzz(func(t *testing.T, which uint8, text string, memory []byte) {
		s := scenes[int(which)%len(scenes)]
		live, err := s.program.Frame(s.offset, 0, noise(memory))
		static, errStatic := s.program.Frame(s.offset, 0, nil)
		if err != nil || errStatic != nil {
			t.Fatal(err, errStatic)
		}
		if value, err := expr.Eval(live, text); err == nil {
			value.Snapshot(dwarfeval.SnapshotOptions{Depth: 2, Children: 20})
		}
		expr.Interpolate(live, text)
		_, errTest := expr.Test(live, text)
		js, err := expr.CompileCondition(static, text)
		if err != nil && errTest == nil {
			t.Errorf("it does not compile (%v), though it can be tested", err)
		}
		checkOwnWords(t, js)
	})
}
