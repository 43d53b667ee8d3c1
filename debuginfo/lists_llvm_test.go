//go:build !js

package debuginfo_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestLocationListsMatchLLVM(t *testing.T) {
	path := fixture.Corpus(t, "sqlite-O2.wasm")
	dump, err := exec.Command("llvm-dwarfdump-22", "--debug-info", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	want := map[uint64][]string{}
	listEntry := regexp.MustCompile(`^\s+(\[0x\w+, 0x\w+\)): `)
	var entry uint64
	for line := range strings.Lines(string(dump)) {
		if strings.HasPrefix(line, "0x") {
			entry, _ = strconv.ParseUint(line[:10], 0, 64)
		} else if match := listEntry.FindStringSubmatch(line); match != nil && match[1][1:11] < match[1][13:23] && match[1][1:11] < "0x0fffffff" {
			want[entry] = append(want[entry], match[1])
		}
	}

	lists := 0
	var visit func(debuginfo.Entry)
	visit = func(e debuginfo.Entry) {
		locations, _ := e.Locations(debuginfo.AttrLocation)
		var got []string
		for _, l := range locations {
			if l.Range != debuginfo.Everywhere {
				got = append(got, fmt.Sprintf("[0x%08x, 0x%08x)", l.Low, l.High))
			}
		}
		if lists += min(len(got), 1); !slices.Equal(got, want[e.Offset()]) {
			t.Fatalf("at %#x: got %v, want %v", e.Offset(), got, want[e.Offset()])
		}
		for child := range e.Children() {
			visit(child)
		}
	}
	for _, u := range openSound(t, fixture.Wasm(t, path)).Units() {
		for _, f := range u.Functions() {
			visit(f.Entry)
		}
	}
	if lists < 10_000 {
		t.Errorf("compared only %d lists", lists)
	}
}
