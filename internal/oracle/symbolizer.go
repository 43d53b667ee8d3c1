//go:build !js

// Package oracle asks LLVM's tools for the answers that tests compare ours with.
package oracle

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/objfile"
)

// Frame is one frame as llvm-symbolizer gives it.
type Frame struct {
	FunctionName, FileName string
	Line, Column           int
}

// Instructions lists the offset of every instruction of a module.
func Instructions(t testing.TB, module *objfile.Wasm) (offsets []objfile.CodeOffset) {
	t.Helper()
	bodies, err := module.Bodies()
	if err != nil {
		t.Fatal(err)
	}
	for _, body := range bodies {
		code := module.Decode(body)
		for code.Next() {
			offsets = append(offsets, code.Offset)
		}
		if code.Err() != nil {
			t.Fatal(code.Err())
		}
	}
	return offsets
}

// Symbolize returns llvm-symbolizer's frames, innermost first, for each offset of a module.
func Symbolize(t testing.TB, path string, offsets []objfile.CodeOffset) [][]Frame {
	t.Helper()
	var input strings.Builder
	for _, offset := range offsets {
		fmt.Fprintf(&input, "%#x\n", int64(offset))
	}
	cmd := exec.Command("llvm-symbolizer-22", "--functions=short", "--output-style=LLVM", "--obj="+path)
	cmd.Stdin = strings.NewReader(input.String())
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("llvm-symbolizer: %v", err)
	}
	var answers [][]Frame
	for answer := range strings.SplitSeq(strings.TrimSuffix(string(out), "\n\n"), "\n\n") {
		answers = append(answers, parseFrames(strings.Split(answer, "\n")))
	}
	if len(answers) != len(offsets) {
		t.Fatalf("llvm-symbolizer gave %d answers for %d offsets", len(answers), len(offsets))
	}
	return answers
}

// parseFrames reads pairs of lines: a function, then file:line:column. ?? stands for unknown.
func parseFrames(lines []string) (frames []Frame) {
	for i := 0; i+1 < len(lines); i += 2 {
		frame := Frame{FunctionName: strings.TrimPrefix(lines[i], "??"), FileName: lines[i+1]}
		for _, number := range []*int{&frame.Column, &frame.Line} {
			colon := strings.LastIndexByte(frame.FileName, ':')
			*number, _ = strconv.Atoi(frame.FileName[colon+1:])
			frame.FileName = frame.FileName[:max(colon, 0)]
		}
		frame.FileName = strings.TrimPrefix(frame.FileName, "??")
		frames = append(frames, frame)
	}
	return frames
}
