//go:build !js

package debugger_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

var plantedCount = flag.Int("planted", 40, "how many random functions get a planted memory error, or none")

// writeScenario writes a function that uses a few blocks, and most often makes one mistake with one of them.
func writeScenario(source *strings.Builder, number int, random *rand.Rand) {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	element := pick("char", "short", "int", "double", "long long", "struct Pair", "struct Wide")
	fmt.Fprintf(source, "static void scenario%d(void) {\n  typedef %s T;\n  T item = {0}, *blocks[3];\n", number, element)
	var counts [3]int
	for i := range counts {
		counts[i] = 1 + random.IntN([]int{4, 40, 900}[random.IntN(3)])
		fmt.Fprintf(source, "  blocks[%d] = "+pick("malloc(%d * sizeof(T))", "calloc(%d, sizeof(T))", "realloc(malloc(1), %d * sizeof(T))",
			"memalign(32, %d * sizeof(T))")+";\n", i, counts[i])
		fmt.Fprintf(source, "  memset(blocks[%d], %d, %d * sizeof(T));\n", i, []int{1, 0xf7}[random.IntN(2)], counts[i])
	}
	victim := random.IntN(3)
	count := counts[victim]
	fmt.Fprintf(source, "  T *p = blocks[%d];\n  item = p[%d]; p[0] = item; ((char *)p)[%d * sizeof(T) - 1] = 0; sink = strlen((char *)p);\n", victim, count-1, count)
	touch := func(index int) string { return fmt.Sprintf(pick("item = p[%d];", "p[%d] = item;"), index) }
	frees := true
	switch random.IntN(10) {
	case 0:
		fmt.Fprintf(source, "  sink = ((char *)&p[%d])[sizeof(T) - 1];\n", count)
	case 1:
		fmt.Fprintln(source, " ", touch(count+random.IntN(2)))
	case 2:
		fmt.Fprintln(source, " ", touch(-1-random.IntN(2)))
	case 3:
		fmt.Fprintf(source, "  "+pick("memset(p, 0, %d * sizeof(T) + one);", "memcpy(scratch, p, %d * sizeof(T) + one);")+"\n", count)
	case 4, 5:
		fmt.Fprintf(source, "  %s free(malloc(%d * sizeof(T)));\n  %s\n", pick("free(p);", "free(realloc(p, 9999));"), count, touch(random.IntN(count)))
		frees = false
	case 6:
		fmt.Fprintln(source, "  free(p);\n  free(p);")
		frees = false
	case 7:
		fmt.Fprintln(source, "  free((char *)p + one);")
	}
	for i := range counts {
		if frees || i != victim {
			fmt.Fprintf(source, "  free(blocks[%d]);\n", i)
		}
	}
	source.WriteString("}\n")
}

func plantedProgram() string {
	var source strings.Builder
	source.WriteString("#include <malloc.h>\n#include <stdlib.h>\n#include <string.h>\n" +
		"struct Pair { int a, b; };\nstruct Wide { int a[11]; };\nvolatile int sink, one = 1;\nchar scratch[40000];\n")
	random, calls := rand.New(rand.NewPCG(5, 6)), ""
	for number := range *plantedCount {
		writeScenario(&source, number, random)
		calls += fmt.Sprintf("  if (atoi(argv[1]) == %d) scenario%[1]d();\n", number)
	}
	return source.String() + "int main(int argc, char **argv) {\n" + calls + "}\n"
}

// Each function gets a run of its own, since one mistake can spoil the heap for the next.
func TestPlantedErrorsAreThoseThatAddressSanitizerFinds(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"planted.c": plantedProgram()}, fmt.Sprintf(`
		emcc -g -w planted.c -o planted.js
		emcc -g -w -fsanitize=address -sALLOW_MEMORY_GROWTH planted.c -o sanitized.js
		for n in $(seq 0 %d); do echo "scenario$n $(node sanitized.js $n 2>&1 | grep -m1 ERROR:)"; done > sanitizer.txt`, *plantedCount-1))
	causes := map[string]string{
		"heap-buffer-overflow": "heap-overflow", "heap-use-after-free": "use-after-free", "attempting double-free": "bad-free", "attempting free": "bad-free",
	}
	var want, got []string
	report := regexp.MustCompile(`(?m)^(\w+) .*AddressSanitizer: (attempting \S+|\S+)`)
	for _, match := range report.FindAllStringSubmatch(string(fixture.Read(t, dir, "sanitizer.txt")), -1) {
		want = append(want, match[1]+" "+causes[match[2]])
	}
	for number := range *plantedCount {
		r := startChecked(t, dir, launch.Options{Target: "planted.js", Args: []string{fmt.Sprint(number)}})
		r.until(func(e debugger.Event) bool {
			stop, stopped := e.(debugger.Stopped)
			if stopped {
				got = append(got, stop.Frames[stop.Focus].Function+" "+string(stop.Cause))
			}
			_, exited := e.(debugger.Exited)
			return stopped || exited
		})
		r.Close()
		r.target.Close()
	}
	if len(want) < *plantedCount/2 {
		t.Fatalf("the sanitizer found only %q", want)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
