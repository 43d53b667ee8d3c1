//go:build !js

package dap_test

import (
	"bufio"
	"encoding/json"
	"io"
	"os/exec"
	"slices"
	"testing"
	"time"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

type object = map[string]any

// An editor drives the real program as VS Code does, waiting for each answer.
type editor struct {
	*testing.B
	adapter *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	lastSeq int
}

// launchEditor runs a module of the corpus up to a breakpoint.
func launchEditor(b *testing.B, program, module, location string) *editor {
	e := &editor{B: b, adapter: exec.CommandContext(b.Context(), program, "dap")}
	e.in, _ = e.adapter.StdinPipe() // These fail only if Start will.
	out, _ := e.adapter.StdoutPipe()
	if err := e.adapter.Start(); err != nil {
		b.Fatal(err)
	}
	e.out = bufio.NewReader(out)
	ask[*protocol.InitializeResponse](e, "initialize", object{"adapterID": "wasmscope"})
	ask[*protocol.LaunchResponse](e, "launch", object{"target": fixture.Corpus(b, module), "break": location, "cwd": fixture.Corpus(b, "src")})
	ask[*protocol.StoppedEvent](e, "configurationDone", nil)
	return e
}

// ask sends a request, and returns the next message of a type.
func ask[M protocol.Message](e *editor, command string, arguments object) M {
	e.lastSeq++
	request, _ := json.Marshal(object{"seq": e.lastSeq, "type": "request", "command": command, "arguments": arguments})
	if err := protocol.WriteBaseMessage(e.in, request); err != nil {
		e.Fatal(err)
	}
	for {
		message, err := protocol.ReadProtocolMessage(e.out)
		switch message := message.(type) {
		case nil, *protocol.ErrorResponse, *protocol.TerminatedEvent:
			e.Fatalf("%s: %+v, %v", command, message, err)
		case M:
			return message
		}
	}
}

// look asks for what an editor shows at a stop.
func (e *editor) look() {
	ask[*protocol.ThreadsResponse](e, "threads", nil)
	frames := ask[*protocol.StackTraceResponse](e, "stackTrace", object{"threadId": 1, "levels": 20}).Body.StackFrames
	scopes := ask[*protocol.ScopesResponse](e, "scopes", object{"frameId": frames[0].Id}).Body.Scopes
	ask[*protocol.VariablesResponse](e, "variables", object{"variablesReference": scopes[0].VariablesReference})
}

func (e *editor) leave() {
	ask[*protocol.DisconnectResponse](e, "disconnect", nil)
	if err := e.adapter.Wait(); err != nil {
		e.Fatal(err)
	}
}

func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return times[len(times)*percent/100].Seconds() * 1e3
}

// BenchmarkStepSQLite steps into everything from the start of a function on, and asks for the stack and the locals
// each time. The goal is 10 ms.
func BenchmarkStepSQLite(b *testing.B) {
	program := buildProgram(b)
	for _, module := range []string{"sqlite-O0.wasm", "sqlite-O2.wasm"} {
		for _, function := range []string{"main", "sqlite3_exec"} {
			b.Run(module+"/"+function, func(b *testing.B) {
				e := launchEditor(b, program, module, function)
				defer e.leave()
				var times, steps []time.Duration
				for b.Loop() {
					began := time.Now()
					ask[*protocol.StoppedEvent](e, "stepIn", object{"threadId": 1})
					steps = append(steps, time.Since(began))
					e.look()
					times = append(times, time.Since(began))
				}
				b.ReportMetric(percentile(times, 50), "median-ms")
				b.ReportMetric(percentile(steps, 50), "step-alone-ms")
				b.ReportMetric(percentile(times, 95), "p95-ms")
			})
		}
	}
}

// BenchmarkFirstVariables times big.wasm from the start of the process to the first variables, through the adapter
// and through `wasmscope run` in turn. The goal is a ratio of 1.2.
func BenchmarkFirstVariables(b *testing.B) {
	const location = "u0150_fmt.cpp:11"
	program := buildProgram(b)
	var adapter, command []time.Duration
	for b.Loop() {
		began := time.Now()
		e := launchEditor(b, program, "big.wasm", location)
		e.look()
		adapter = append(adapter, time.Since(began))
		e.leave()

		began = time.Now()
		cmd := exec.CommandContext(b.Context(), program, "run", fixture.Corpus(b, "big.wasm"), "--break", location, "--max-stops", "1", "--json")
		out, _ := cmd.StdoutPipe() // It fails only if Start will.
		if err := cmd.Start(); err != nil {
			b.Fatal(err)
		}
		_, _ = bufio.NewReader(out).ReadString('\n') // The stop is the first line. Wait reports a failure.
		command = append(command, time.Since(began))
		if err := cmd.Wait(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(percentile(adapter, 50), "dap-ms")
	b.ReportMetric(percentile(command, 50), "run-ms")
	b.ReportMetric(percentile(adapter, 50)/percentile(command, 50), "ratio")
}
