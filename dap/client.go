//go:build !js

package dap

import (
	"encoding/json"
	"errors"
	"strconv"
	"sync/atomic"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/view"
)

// A client is what the editor has said of itself.
type client struct {
	protocol.InitializeRequestArguments
	lastProgress atomic.Int64
}

var capabilities = protocol.Capabilities{
	SupportsConfigurationDoneRequest: true,
	SupportsRestartRequest:           true,
	SupportsTerminateRequest:         true,
	SupportsCancelRequest:            true,

	SupportsFunctionBreakpoints:       true,
	SupportsInstructionBreakpoints:    true,
	SupportsDataBreakpoints:           true,
	SupportsConditionalBreakpoints:    true,
	SupportsHitConditionalBreakpoints: true,
	SupportsLogPoints:                 true,
	SupportsExceptionFilterOptions:    true,
	SupportsExceptionInfoRequest:      true,
	ExceptionBreakpointFilters: []protocol.ExceptionBreakpointsFilter{{
		Filter: throwFilter, Label: "C++ throws", Description: "Stop at each throw, even if it is caught",
		SupportsCondition: true, ConditionDescription: "A type, such as std::exception. Types derived from it count too",
	}},

	SupportsSteppingGranularity:           true,
	SupportsSingleThreadExecutionRequests: true,
	SupportsDelayedStackTraceLoading:      true,

	SupportsEvaluateForHovers:      true,
	SupportsClipboardContext:       true,
	SupportsValueFormattingOptions: true,
	SupportsSetVariable:            true,
	SupportsSetExpression:          true,
	SupportsCompletionsRequest:     true,
	CompletionTriggerCharacters:    []string{".", ">"},

	SupportsReadMemoryRequest:    true,
	SupportsWriteMemoryRequest:   true,
	SupportsDisassembleRequest:   true,
	SupportsModulesRequest:       true,
	SupportsLoadedSourcesRequest: true,
}

func (a *adapter) initialize(r *request) {
	c := new(client)
	c.LinesStartAt1, c.ColumnsStartAt1, c.PathFormat = true, true, "path"
	switch err := json.Unmarshal(r.Arguments, &c.InitializeRequestArguments); {
	case err != nil && len(r.Arguments) > 0:
		a.answer(r, nil, malformed(r.Command, err))
	case c.PathFormat != "path":
		a.answer(r, nil, errors.New(`wasmscope supports only the pathFormat "path"`))
	case !a.client.CompareAndSwap(nil, c):
		a.answer(r, nil, errors.New("initialize may be sent only once"))
	default:
		a.answer(r, capabilities, nil)
		// Breakpoints are welcome at once, so the editor may send them before or after it launches.
		a.event("initialized", nil)
	}
}

// shift is how much smaller the editor's line or column numbers are than ours, which count from 1.
func shift(startsAt1 bool) int {
	if startsAt1 {
		return 0
	}
	return 1
}

// position turns our line and column into the editor's. Those that are unknown stay 0.
func (a *adapter) position(line, column int) (int, int) {
	c := a.client.Load()
	return max(0, line-shift(c.LinesStartAt1)), max(0, column-shift(c.ColumnsStartAt1))
}

// print adds text to the editor's console. Some editors run in a terminal, so control characters are escaped.
func (a *adapter) print(category, text string) {
	a.event("output", protocol.OutputEventBody{Category: category, Output: view.SafeLines(text)})
}

// say prints a line of wasmscope's own.
func (a *adapter) say(text string) { a.print("console", text+"\n") }

// showProgress tells the user of work that may take a while, until the returned function is called.
func (a *adapter) showProgress(title string) (done func()) {
	c := a.client.Load()
	if !c.SupportsProgressReporting {
		return func() {}
	}
	id := strconv.FormatInt(c.lastProgress.Add(1), 10)
	a.event("progressStart", protocol.ProgressStartEventBody{ProgressId: id, Title: title})
	return func() { a.event("progressEnd", protocol.ProgressEndEventBody{ProgressId: id}) }
}

// invalidate makes the editor read its variables again, as is due after a write to the program's memory.
func (a *adapter) invalidate() {
	if a.client.Load().SupportsInvalidatedEvent {
		a.event("invalidated", protocol.InvalidatedEventBody{Areas: []protocol.InvalidatedAreas{"variables"}})
	}
}
