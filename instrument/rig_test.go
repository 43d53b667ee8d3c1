//go:build !js

package instrument_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

// job is a run of a WASI module under Node, with testdata/run.cjs in the debugger's place.
type job struct {
	module  string
	args    []string
	checks  instrument.Checks
	watches []instrument.Watch
}

var agent = instrument.Halt + ";" + instrument.Agent

type outcome struct {
	output    string
	questions []instrument.Question // other than the exit
	lost      []instrument.Group
	unchecked []string
	seconds   float64 // of processor time
	memory    float64 // in bytes
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (j job) run(t testing.TB) (result outcome) {
	t.Helper()
	dir := t.TempDir()
	description := map[string]any{"module": j.module, "args": j.args}
	if j.checks.Any() {
		twin, err := instrument.Rewrite(t.Context(), fixture.Wasm(t, j.module), instrument.Options{Checks: j.checks})
		check(t, err)
		contents, _, err := twin.Bytes()
		check(t, err)
		description["twin"], description["agent"] = filepath.Join(dir, "twin"), agent
		description["plan"] = instrument.Plan{Twin: 1, Agent: 1, Manifest: twin.Manifest, Watches: instrument.Watches{Ranges: append([]instrument.Watch{}, j.watches...)}}
		check(t, os.WriteFile(filepath.Join(dir, "twin"), contents, 0o600))
		result.unchecked = twin.Unchecked
	}
	text, err := json.Marshal(description)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "job.json"), text, 0o600))

	var said bytes.Buffer
	node := exec.Command("node", "--no-warnings", "testdata/run.cjs", filepath.Join(dir, "job.json"))
	node.Stderr = &said
	output, err := node.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.3000s", j.module, err, &said)
	}
	result.output = string(output)
	for line := range strings.Lines(said.String()) {
		var message struct {
			instrument.Question
			Lost            []instrument.Group
			Seconds, Memory float64
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			t.Fatalf("%s wrote %q", j.module, line)
		}
		switch message.Kind {
		case "cost":
			result.seconds, result.memory = message.Seconds, message.Memory
		case instrument.AskExit:
			result.lost = message.Lost
		default:
			result.questions = append(result.questions, message.Question)
		}
	}
	return result
}
