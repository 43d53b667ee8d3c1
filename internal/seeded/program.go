package seeded

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed host.js
var hostScript string

// Languages are all that programs can be written in.
var Languages = []*Language{C, CPlusPlus, Rust, Zig}

// Program is the code of several seeds in one source file.
type Program struct {
	// Files holds the source, and host.js, which runs the a.wasm beside it under Node.
	Files map[string]string
	// FirstLine is where the generated code starts, after the helpers that it calls.
	FirstLine int
	// Stops are those that host.js makes, in order.
	Stops []Stop
}

// Generate writes the program for some seeds.
func Generate(language *Language, seeds []int) Program {
	p := &printer{Language: language}
	p.line("%s", language.prelude)
	program := Program{FirstLine: p.lines + 1}
	var runs []string
	for _, seed := range seeds {
		u := generate(language, seed)
		p.unit(u)
		stops, checksum := interpret(u)
		program.Stops = append(program.Stops, stops...)
		runs = append(runs, fmt.Sprintf(`{"name": %q, "seed": %d, "checksum": %d}`, p.function.name, seed, checksum))
	}
	program.Files = map[string]string{language.File: p.text.String(), "host.js": hostScript, "runs.json": "[" + strings.Join(runs, ",") + "]"}
	return program
}
