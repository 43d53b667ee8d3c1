//go:build !js

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/objfile"
)

func output(t *testing.T, env []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, out)
	}
	return string(out)
}

func sectionSize(t *testing.T, module []byte, id objfile.SectionID) int64 {
	t.Helper()
	wasm, err := objfile.OpenWasm(objfile.FromBytes(module))
	if err != nil {
		t.Fatal(err)
	}
	section, _ := wasm.Section(id)
	return section.Data.Size()
}

// The core's own tests also run rewritten, through scripts/run-wasm.sh.
func TestRewrittenProgramIsSmallerAndBehavesAsNative(t *testing.T) {
	linked := filepath.Join(t.TempDir(), "program.wasm")
	output(t, []string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-o", linked, "./testdata/program")
	before, err := os.ReadFile(linked)
	if err != nil {
		t.Fatal(err)
	}
	got, want := output(t, nil, "../../scripts/run-wasm.sh", linked), output(t, nil, "go", "run", "./testdata/program")
	if got != want || !strings.Contains(got, "main.descend") {
		t.Errorf("as wasm it prints\n%s\nand natively\n%s", got, want)
	}
	after, err := os.ReadFile(linked + ".rewritten")
	if err != nil {
		t.Fatal(err)
	}
	// Calling it here also makes Go's test cache notice a change to it.
	if own, err := rewrite(before); err != nil || !bytes.Equal(own, after) {
		t.Fatalf("the command did not write what rewrite gives (%v): is this %s?", err, knownGo)
	}
	for id, percent := range map[objfile.SectionID]int64{objfile.SectionCode: 80, objfile.SectionData: 85} {
		if was, is := sectionSize(t, before, id), sectionSize(t, after, id); is*100 > was*percent {
			t.Errorf("section %d went from %d to %d bytes: has Go's output changed?", id, was, is)
		}
	}
}
