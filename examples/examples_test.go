package examples

import (
	"bytes"
	"io/fs"
	"strconv"
	"strings"
	"testing"
)

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := fs.ReadFile(Files, name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestModuleIsBuiltFromTheCurrentSource(t *testing.T) {
	if !bytes.Contains(read(t, Module), read(t, Source)) {
		t.Errorf("%s does not embed today's %s: run examples/build.sh", Module, Source)
	}
}

func TestBreakpointIsWhereTheTillIsUpdated(t *testing.T) {
	_, number, _ := strings.Cut(Breakpoint, ":")
	line, err := strconv.Atoi(number)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(string(read(t, Source)), "\n")[line-1]; got != "  till += cost;" {
		t.Errorf("%s is %q", Breakpoint, got)
	}
}
