package main

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

// printStacks runs a WASI command, and prints the stack at each of its calls to the system.
const printStacks = `
const wasi = new (require('node:wasi').WASI)({ version: 'preview1', stdout: 2 });
const traced = Object.entries(wasi.wasiImport).map(([name, call]) => [name, (...values) => {
  console.log(new Error('logged').stack);
  return call(...values);
}]);
WebAssembly.instantiate(require('node:fs').readFileSync(process.argv[1]), { wasi_snapshot_preview1: Object.fromEntries(traced) })
  .then(({ instance }) => wasi.start(instance));`

// lineCounter counts the lines that name a C file.
type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte(".c:")))
	return len(text), nil
}

// BenchmarkSymbolizeTraces gives the peak memory for logs of two lengths, made of SQLite's real stacks.
func BenchmarkSymbolizeTraces(b *testing.B) {
	module := fixture.Corpus(b, "sqlite-O0.wasm")
	stacks, err := exec.Command("node", "--no-warnings", "-e", printStacks, module).Output()
	if err != nil {
		b.Fatal(err)
	}
	for _, count := range []int{100_000, 400_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				var log []io.Reader
				for range count/bytes.Count(stacks, []byte("Error: logged")) + 1 {
					log = append(log, bytes.NewReader(stacks))
				}
				// A child's peak starts from its parent's size, so a small process must be the parent.
				cmd := exec.Command("/usr/bin/time", "-f", "%M", "wasmscope", "symbolize", module)
				var lines lineCounter
				var report strings.Builder
				cmd.Stdin, cmd.Stdout, cmd.Stderr = io.MultiReader(log...), &lines, &report
				var kibibytes float64
				err := cmd.Run()
				if _, unread := fmt.Sscan(report.String(), &kibibytes); err != nil || unread != nil || int(lines) < count {
					b.Fatalf("%v after %d lines: %s", err, lines, &report)
				}
				b.ReportMetric(kibibytes/1024, "MiB")
			}
		})
	}
}
