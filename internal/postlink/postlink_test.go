//go:build !js

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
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
	if !slices.Contains(strings.Fields(verifiedGo), runtime.Version()) {
		if !bytes.Equal(before, after) {
			t.Error("the output of an unverified release was changed")
		}
		return
	}
	// Calling it here also makes Go's test cache notice a change to it.
	if own, err := rewrite(before); err != nil || !bytes.Equal(own, after) {
		t.Fatalf("the command did not write what rewrite gives: %v", err)
	}
	for id, percent := range map[objfile.SectionID]int64{objfile.SectionCode: 80, objfile.SectionData: 85} {
		if was, is := sectionSize(t, before, id), sectionSize(t, after, id); is*100 > was*percent {
			t.Errorf("section %d went from %d to %d bytes: has Go's output changed?", id, was, is)
		}
	}
}

func TestAnUnverifiedReleaseGetsThePlainCoreAndIsTold(t *testing.T) {
	out, said := filepath.Join(t.TempDir(), "out.wasm"), ""
	warn := func(format string, args ...any) { said = fmt.Sprintf(format, args...) }
	const in = "../../examples/potions.wasm"
	if err := run([]string{in, out}, "go1.26.999", warn); err != nil || !strings.Contains(said, "made the slower core") {
		t.Errorf("got %v and the warning %q", err, said)
	}
	if !bytes.Equal(fixture.Read(t, in), fixture.Read(t, out)) {
		t.Error("the module was changed")
	}
	if run([]string{"-check"}, "go1.26.999", warn) == nil || run([]string{"-check"}, strings.Fields(verifiedGo)[0], warn) != nil {
		t.Error("-check does not tell verified releases from others")
	}
}

func TestACallOfAFunctionThatWasLeftAsLinkedIsRefused(t *testing.T) {
	calls := callCheck{map[uint32]bool{}, map[uint32]bool{}, map[uint32]bool{}}
	call := shorten(append(pushReturnAddress(i64(0x1234_0001)), i32(0), with(objfile.OpCall, 9)))
	if err := calls.note(8, call); err != nil {
		t.Fatal(err)
	}
	if err := calls.verify(fixture.Wasm(t, "../../examples/potions.wasm")); err == nil || !strings.Contains(err.Error(), "function 9") {
		t.Errorf("got %v", err)
	}
}

func TestAnUnknownResumePointTraps(t *testing.T) {
	// Two pieces, of which the second follows no call, and so is not known to be resumed.
	code := []instruction{
		with(objfile.OpGlobalGet, spGlobal), set(spLocal), labelled(objfile.OpBlock, 2), labelled(objfile.OpBlock, 3),
		get(placeLocal), labelled(objfile.OpBrTable, 3, 2), labelled(objfile.OpEnd, 3), bare(objfile.OpNop),
		labelled(objfile.OpEnd, 2), bare(objfile.OpReturn), labelled(objfile.OpEnd, wholeFunction),
	}
	joined := straightenJumps(code, label(len(code)))
	at := slices.IndexFunc(joined, func(in instruction) bool { return in.op == objfile.OpBrTable })
	table, block := joined[at].labels, joined[at-2].labels[0]
	if len(table) != 2 || table[1] != block || !startsWith(joined[at+1:], bare(objfile.OpEnd), bare(objfile.OpUnreachable)) {
		t.Errorf("place 1 does not lead to a trap in %v", joined)
	}
}
