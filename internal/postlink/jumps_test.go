//go:build !js

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const tanglePreamble = `package main

import "runtime"

var nowhere *uint64

//go:noinline
func deep(n int) int {
	if n == 0 {
		return 0
	}
	return deep(n-1) + 1
}

func main() {
	done := make(chan uint64)
	for i, f := range tangles {
		for seed := range uint64(8) {
			go func() { done <- f(seed * 0x9e3779b97f4a7c15) }() // on a new stack, which has to grow
			println(i, <-done)
		}
	}
}
`

// tangleActions are what a jump may land before: each way for a function to be left and resumed, and nothing.
var tangleActions = []string{
	"", "", "", "runtime.Gosched()", "x += uint64(deep(int(x % 200)))", "yield()",
	"if x%61 == 0 { x += *nowhere }", "x += uint64([]byte{1, 2, 3}[x>>8%64/21])",
	"if x%5 == 0 { defer func() { x ^= 77; runtime.Gosched() }() }",
}

// writeTangle writes a function whose result depends on its path through random gotos.
func writeTangle(source *strings.Builder, random *rand.Rand) {
	source.WriteString(`func(seed uint64) (x uint64) {
		defer func() { if recover() != nil { x++ } }()
		x = seed
		fuel, yield := 60, runtime.Gosched
		_ = yield
	`)
	count := 2 + random.IntN(14)
	for at, to := range random.Perm(count) {
		fmt.Fprintf(source, "at%d: x = x*6364136223846793005 + %d\n", at, 2*at+1)
		fmt.Fprintln(source, tangleActions[random.IntN(len(tangleActions))])
		fmt.Fprintf(source, "if fuel--; fuel > 0 && x>>62 == 0 { goto at%d }\n", to)
		fmt.Fprintf(source, "if fuel > 0 && x>>61 == 7 { goto at%d }\n", random.IntN(count))
	}
	source.WriteString("return x\n},\n")
}

func TestRandomJumpsTakeTheSamePathsAsNative(t *testing.T) {
	var source strings.Builder
	source.WriteString(tanglePreamble + "var tangles = []func(uint64) uint64{\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		writeTangle(&source, random)
	}
	program := filepath.Join(t.TempDir(), "tangles.go")
	if err := os.WriteFile(program, []byte(source.String()+"}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	output(t, []string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-o", program+".wasm", program)
	got, want := output(t, nil, "../../scripts/run-wasm.sh", program+".wasm"), output(t, nil, "go", "run", program)
	if diff := cmp.Diff(want, got); diff != "" || want == "" {
		t.Errorf("-native +wasm:\n%s", diff)
	}
}
