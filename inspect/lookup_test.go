//go:build !js

package inspect_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
	"github.com/wasmscope/wasmscope/symbols"
)

const garden = `namespace plot {
struct Plant { int height; union { int seeds; float spread; }; };
struct Tree : Plant { Tree *neighbour; int heads[3]; int prune(int amount); };
int harvest = 7;
int Tree::prune(int amount) {
  Tree *none = nullptr, row[2] = {};
  for (int i = 0; i < amount; i++) if (height > 1) height--;
  return height + harvest + !none + row[0].height;
}
}
int main() { plot::Tree tree{}; tree.neighbour = &tree; return tree.prune(2) - 8; }
`

func words(found []inspect.Completion) string {
	var texts []string
	for _, c := range found {
		texts = append(texts, c.Text)
	}
	return strings.Join(texts, " ")
}

func TestLookingThingsUp(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"garden.cpp": garden},
		"$CXX -g garden.cpp -o garden.wasm && llvm-objdump-22 -d --disassemble-symbols='plot::Tree::prune(int)' garden.wasm >listing.txt")
	frame := pausetest.Start(t, filepath.Join(dir, "garden.wasm"), "garden.cpp:8").Next().Frames[0]
	scope := pausetest.Scope(t, frame)
	module, _ := frame.Module.Symbols()

	t.Run("expressions", func(t *testing.T) {
		for text, want := range map[string]string{
			"am": "amount", "1 + h": "1 + |harvest heads height", "this->s": "this->|seeds spread", "none->n": "none->|neighbour",
			"2 * row[amount - 1].he": "2 * row[amount - 1].|heads height", "(*neighbour).neighbour->hei": "(*neighbour).neighbour->|height",
			"heads[0..am": "heads[0..|amount", "nobody.": "nobody.|", "(amount = 9).": "(amount = 9).|",
		} {
			start, found := inspect.CompleteExpression(scope, text)
			if got := strings.TrimPrefix(text[:start]+"|"+words(found), "|"); got != want {
				t.Errorf("%s gives %s, want %s", text, got, want)
			}
		}
		if amount, _ := scope.Lookup("amount").Int(); amount != 2 {
			t.Errorf("completing changed amount to %d", amount)
		}
	})

	t.Run("locations and types", func(t *testing.T) {
		modules := []*symbols.Module{module}
		for text, want := range map[string]string{"gar": "garden.cpp:", "pru": "prune", "Tree::": "Tree::prune", "plo": "plot::Tree::prune"} {
			if got := words(inspect.CompleteLocation(modules, text)); got != want {
				t.Errorf("%s gives %s, want %s", text, got, want)
			}
		}
		if got := words(inspect.CompleteType(modules, "Pla")); got != "Plant" {
			t.Errorf("Pla gives %s", got)
		}
	})

	t.Run("addresses", func(t *testing.T) {
		for text, same := range map[string]string{"heads": "&heads[0]", "*this": "this", "row[1]": "row + 1", "amount": "2"} {
			v, _ := expr.Read(scope, text)
			other, _ := expr.Read(scope, same)
			want, _ := other.Uint()
			if got, err := inspect.AddressOf(v); got != want || err != nil {
				t.Errorf("%s leads to %#x (%v), want %#x", text, got, err, want)
			}
		}
	})

	t.Run("instructions agree with LLVM", func(t *testing.T) {
		listing, err := inspect.Disassemble(module, frame.Offset)
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for _, in := range listing.Slice(-1, listing.Len()+1) {
			got = append(got, strconv.FormatInt(int64(module.Wasm.FileOffset(in.Offset)), 16)+" "+strings.Fields(in.Text)[0])
		}
		for _, row := range regexp.MustCompile(`(?m)^ +([0-9a-f]+): [0-9a-f ]+\t(\S+)`).FindAllStringSubmatch(string(fixture.Read(t, dir, "listing.txt")), -1) {
			want = append(want, row[1]+" "+row[2])
		}
		if len(want) < 20 || !slices.Equal(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
		i := listing.Index(frame.Offset)
		if in := listing.Slice(i, i+1)[0]; in.Offset != frame.Offset || in.Source.Line != 8 {
			t.Errorf("the current instruction is %+v", in)
		}
	})
}
