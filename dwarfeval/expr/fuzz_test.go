package expr_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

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

var memories = [][]byte{{8, 0, 0, 0}, {0}, {0xff}, {0, 4, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0}}

func allScenes(t testing.TB) (scenes []scene) {
	for _, p := range programs {
		scenes = append(scenes, p.scenes(t)...)
	}
	return scenes
}

// try puts text through all that takes an expression, over memory that holds anything, so
// that it tries the formatters too.
func (s scene) try(t rapid.TB, text string, memory noise) {
	live, err := s.program.Frame(s.offset, 0, memory)
	static, errStatic := s.program.Frame(s.offset, 0, nil)
	if err != nil || errStatic != nil {
		t.Fatal(err, errStatic)
	}
	if value, err := expr.Eval(live, text); err == nil {
		value.Snapshot(dwarfeval.SnapshotOptions{Depth: 2, Children: 20})
	}
	expr.Interpolate(live, text)
	holds, errTest := expr.Test(live, text)
	filter, err := expr.CompileCondition(static, text)
	if err != nil && errTest == nil {
		t.Errorf("%s does not compile (%v), though it can be tested", text, err)
	}
	if filter == "0" && (holds || errTest != nil) {
		t.Errorf("%s compiles to false, but is %t (error: %v)", text, holds, errTest)
	}
	checkOwnWords(t, expr.AnyOf(filter).Text)
}

func FuzzExpression(f *testing.F) {
	scenes := allScenes(f)
	for i, s := range scenes {
		for j, expression := range s.expressions {
			f.Add(uint8(i), expression, memories[j%len(memories)])
		}
	}
	for _, count := range []int{30, 63, 199, 2000} {
		for _, link := range []string{"(", "n<", "n==", "n&&", "1+", "-"} {
			f.Add(uint8(0), strings.Repeat(link, count)+"1e99999", memories[0])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string, memory []byte) {
		scenes[int(which)%len(scenes)].try(t, text, memory)
	})
}

// forms has each kind of expression, with X for its operands.
var forms = strings.Split("X;-X;!X;~X;*X;&X;X+X;X-X;X*X;X/X;X%X;X<<X;X&X;X+%X;X==X;X<X;X&&X;X||X;X?X:X;X[X];X[X..X];X[..];"+
	"X.0;X.x;X.len;X.?;X.*;X.size();X.is_empty();X.at(X);X.back();X.contains(X);X.starts_with(X);X.as_str();X.has_value();"+
	"X.unwrap();X.is_some();X.is_null();X.get();strlen(X);strcmp(X,X);strncmp(X,X,X);isnan(X);@intFromEnum(X);@intFromPtr(X);"+
	"(int)X;(bool)X;(double)X;(char*)X;(int[2])X;(Point)X;X as u8;X as f32;X as *const u8;@as(u8,X);sizeof X;@sizeOf(@TypeOf(X));"+
	"X==Some(X);X==None;X==.green;X==null;X==std::nullopt", ";")

// TestAnyOperands gives every form operands of every type, most of which are wrong for it.
func TestAnyOperands(t *testing.T) {
	scenes := allScenes(t)
	rapid.Check(t, func(t *rapid.T) {
		s := scenes[rapid.IntRange(0, len(scenes)-1).Draw(t, "scene")]
		frame, _ := s.program.Frame(s.offset, 0, nil)
		var leaves []string
		for _, v := range frame.Variables() {
			leaves = append(leaves, v.Name)
		}
		leaves = append(leaves, "0", "1", "-1", "2.5", "1e400", "0x100000000", `"a"`, "'a'", "true", "1/0")
		var draw func(depth int) string
		draw = func(depth int) string {
			if depth == 0 {
				return leaves[rapid.IntRange(0, 1<<20).Draw(t, "leaf")%len(leaves)]
			}
			parts := strings.Split(forms[rapid.IntRange(0, 1<<20).Draw(t, "form")%len(forms)], "X")
			for i := range parts[1:] {
				parts[i] += "(" + draw(rapid.IntRange(0, depth-1).Draw(t, "depth")) + ")"
			}
			return strings.Join(parts, "")
		}
		for range 30 {
			memory := rapid.SampledFrom(memories).Draw(t, "memory")
			s.try(t, draw(3), memory)
			s.try(t, draw(0)+rapid.SampledFrom([]string{"=", "+="}).Draw(t, "assignment")+draw(1), memory)
		}
	})
}
