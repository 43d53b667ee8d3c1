package objfile_test

import (
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

// In each function the region is the call, and the constants show where control can go from it.
const graphText = `(module
  (import "env" "f" (func $f (result i32)))
  (tag $oops)
  (func (if (call $f) (then (drop (i32.const 1))) (else (drop (i32.const 2)))) (drop (i32.const 3)))
  (func (loop $again (drop (i32.const 1)) (br_if $again (call $f))) (drop (i32.const 2)))
  (func (try (do (try (do (drop (call $f))) (catch $oops (drop (i32.const 1))))) (catch_all (drop (i32.const 2)))))
  (func (try $outer (do (try (do (try (do (drop (call $f))) (delegate $outer))) (catch_all (drop (i32.const 1)))))
    (catch $oops (drop (i32.const 2)))))
  (func (block $caught (try_table (catch_all $caught) (drop (call $f))) (drop (i32.const 1)) (return)) (drop (i32.const 2))))`

func graphModule(t testing.TB) []byte {
	return fixture.Read(t, fixture.BuildFiles(t, map[string]string{"a.wat": graphText}, "wasm-opt -all a.wat -o a.wasm"), "a.wasm")
}

func TestExitsOfACall(t *testing.T) {
	const returned, unwound = 8, 9
	module := graphModule(t)
	wasm, err := objfile.OpenWasm(objfile.FromBytes(module))
	if err != nil {
		t.Fatal(err)
	}
	bodies, _ := wasm.Bodies()
	for i, want := range [][]byte{{1, 2, unwound}, {1, 2, unwound}, {1, 2, returned}, {2, returned, unwound}, {1, 2}} {
		g, err := wasm.Graph(bodies[i])
		if err != nil {
			t.Fatal(err)
		}
		code, _ := wasm.BodyBytes(bodies[i])
		var got []byte
		for _, at := range g.Exits(func(at objfile.Node) bool { return g.Op(at).IsCall() }, func(at objfile.Node) bool { return g.Op(at) != objfile.OpI32Const }) {
			if g.IsInstruction(at) {
				got = append(got, code[g.Offset(at)-bodies[i].Start+1])
			} else {
				got = append(got, returned+byte(at-g.Returned()))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("function %d: the call leads to %v, want %v", i, got, want)
		}
	}
}

func FuzzGraph(f *testing.F) {
	f.Add(graphModule(f))
	f.Fuzz(func(t *testing.T, module []byte) {
		wasm, err := objfile.OpenWasm(objfile.FromBytes(module))
		if err != nil {
			return
		}
		bodies, _ := wasm.Bodies()
		for _, body := range bodies {
			for _, build := range []func(objfile.Body) (*objfile.Graph, error){wasm.Graph, wasm.FeasibleGraph} {
				if g, err := build(body); err == nil {
					checkEdges(t, g)
				}
			}
		}
	})
}

func checkEdges(t *testing.T, g *objfile.Graph) {
	for at := range objfile.Node(g.Size()) {
		for next := range g.Successors(at) {
			if !slices.Contains(slices.Collect(g.Predecessors(next)), at) {
				t.Fatalf("the edge from %d to %d cannot be followed back", at, next)
			}
		}
	}
}
