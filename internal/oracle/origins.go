package oracle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

// Origin pairs an instruction that wasm-opt wrote with the one that it was made from.
type Origin struct {
	Op            objfile.Opcode
	Before, After objfile.CodeOffset
}

// Optimise runs a wasm-opt command, such as "wasm-opt-121 -O2", on a module. It returns the
// result's path, and where each of its instructions came from. Binaryen tells that apart from
// DWARF, through a source map in which every instruction has a line of its own.
func Optimise(t testing.TB, path, command string) (string, []Origin) {
	t.Helper()
	before := fixture.Wasm(t, path)
	dir := fixture.BuildFiles(t, map[string]string{"in.wasm": string(fixture.Read(t, path)), "in.map": numberInstructions(before)},
		command+" -all -g in.wasm --input-source-map in.map --output-source-map out.map -o out.wasm 2>log || { cat log >&2; false; }")
	after := fixture.Wasm(t, dir, "out.wasm")
	var sourceMap struct{ Mappings string }
	if err := json.Unmarshal(fixture.Read(t, dir, "out.map"), &sourceMap); err != nil {
		t.Fatal(err)
	}
	was, is := opcodes(before), opcodes(after)
	var origins []Origin
	var sums [5]int64 // of a segment's fields: the offset, source, line, column and name
	for segment := range strings.SplitSeq(sourceMap.Mappings, ",") {
		fields := decodeVLQs(segment)
		for i, delta := range fields {
			sums[i] += delta
		}
		old := objfile.CodeOffset(sums[2])
		offset, _ := after.CodeOffset(objfile.FileOffset(sums[0]))
		// An instruction that replaces another inherits its place in the map.
		if op, ok := is[offset]; ok && len(fields) > 1 && op == was[old] {
			origins = append(origins, Origin{op, old, offset})
		}
	}
	return filepath.Join(dir, "out.wasm"), origins
}

func eachInstruction(w *objfile.Wasm, visit func(*objfile.Instruction)) {
	bodies, _ := w.Bodies()
	for _, body := range bodies {
		for d := w.Decode(body); d.Next(); {
			visit(&d.Instruction)
		}
	}
}

func opcodes(w *objfile.Wasm) map[objfile.CodeOffset]objfile.Opcode {
	all := map[objfile.CodeOffset]objfile.Opcode{}
	eachInstruction(w, func(in *objfile.Instruction) { all[in.Offset] = in.Op })
	return all
}

// numberInstructions writes a source map that gives each instruction its code offset as its line.
func numberInstructions(w *objfile.Wasm) string {
	var mappings []byte
	var column, line int64
	eachInstruction(w, func(in *objfile.Instruction) {
		for _, field := range []int64{int64(w.FileOffset(in.Offset)) - column, 0, int64(in.Offset) - line, 0} {
			mappings = appendVLQ(mappings, field)
		}
		column, line, mappings = int64(w.FileOffset(in.Offset)), int64(in.Offset), append(mappings, ',')
	})
	return fmt.Sprintf(`{"version":3,"sources":["code"],"names":[],"mappings":"%s"}`, bytes.TrimSuffix(mappings, []byte(",")))
}

const vlqDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// appendVLQ takes a number that is not negative.
func appendVLQ(text []byte, n int64) []byte {
	for n <<= 1; n >= 32; n >>= 5 {
		text = append(text, vlqDigits[32|n&31])
	}
	return append(text, vlqDigits[n])
}

func decodeVLQs(text string) (numbers []int64) {
	var n, shift int64
	for _, c := range text {
		digit := int64(strings.IndexRune(vlqDigits, c))
		if n, shift = n|digit&31<<shift, shift+5; digit < 32 {
			numbers, n, shift = append(numbers, n>>1*(1-n&1*2)), 0, 0
		}
	}
	return numbers
}
