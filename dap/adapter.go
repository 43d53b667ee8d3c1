//go:build !js

package dap

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
)

// queueLength is how many requests may wait in each lane before the adapter stops reading.
const queueLength = 1024

// An adapter serves one editor. It works in two lanes, so that a slow expression never holds up Continue.
type adapter struct {
	*wire
	leave context.CancelCauseFunc
	// client and run are nil until the editor has introduced itself, and while there is no program.
	client atomic.Pointer[client]
	run    atomic.Pointer[run]

	frames  frameTable
	sources sourceTable
	modules moduleTable

	// Only the control lane uses these. It handles the session's events too, so a request is answered before any
	// event that it causes is sent.
	config      *config
	configured  bool
	breakpoints breakpointList
	afterAnswer []func()

	// Only the reading lane uses these, since values are not safe for concurrent use.
	variables variableTable
	memories  []memory
}

// A lane is where a request is handled. Each lane takes its requests in order.
type lane int

const (
	atOnce  lane = iota // as it is read, because it never waits
	control             // it starts, moves or ends the program, or changes breakpoints
	reading             // it reads the paused program
)

type handler struct {
	lane   lane
	handle func(*adapter, *request) (body any, err error)
}

// in makes a handler of a method that takes a request's arguments.
func in[Arguments any](l lane, method func(*adapter, context.Context, Arguments) (any, error)) handler {
	return handler{l, func(a *adapter, r *request) (any, error) {
		var arguments Arguments
		if len(r.Arguments) > 0 {
			if err := json.Unmarshal(r.Arguments, &arguments); err != nil {
				return nil, malformed(r.Command, err)
			}
		}
		return method(a, r.ctx, arguments)
	}}
}

func malformed(command string, err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%s cannot take this %s for %q", command, wrong.Value, wrong.Field)
	}
	return fmt.Errorf("the arguments of %s are malformed: %w", command, err)
}

// none is the arguments of a request that needs none.
type none struct{}

var handlers = map[string]handler{
	"cancel":  in(atOnce, (*adapter).cancel),
	"threads": in(atOnce, (*adapter).threads),

	"launch":                    in(control, (*adapter).launch),
	"attach":                    in(control, (*adapter).attach),
	"configurationDone":         in(control, (*adapter).configurationDone),
	"restart":                   in(control, (*adapter).restart),
	"terminate":                 in(control, (*adapter).terminate),
	"disconnect":                in(control, (*adapter).disconnect),
	"setBreakpoints":            in(control, (*adapter).setBreakpoints),
	"setFunctionBreakpoints":    in(control, (*adapter).setFunctionBreakpoints),
	"setInstructionBreakpoints": in(control, (*adapter).setInstructionBreakpoints),
	"setExceptionBreakpoints":   in(control, (*adapter).setExceptionBreakpoints),
	"setDataBreakpoints":        in(control, (*adapter).setDataBreakpoints),
	"continue":                  in(control, (*adapter).resume),
	"next":                      in(control, stepper(debugger.StepOver)),
	"stepIn":                    in(control, stepper(debugger.StepInto)),
	"stepOut":                   in(control, stepper(debugger.StepOut)),
	"pause":                     in(control, (*adapter).pause),

	"stackTrace":         in(reading, (*adapter).stackTrace),
	"exceptionInfo":      in(reading, (*adapter).exceptionInfo),
	"scopes":             in(reading, (*adapter).scopes),
	"variables":          in(reading, (*adapter).listVariables),
	"setVariable":        in(reading, (*adapter).setVariable),
	"evaluate":           in(reading, (*adapter).evaluate),
	"setExpression":      in(reading, (*adapter).setExpression),
	"completions":        in(reading, (*adapter).completions),
	"dataBreakpointInfo": in(reading, (*adapter).dataBreakpointInfo),
	"readMemory":         in(reading, (*adapter).readMemory),
	"writeMemory":        in(reading, (*adapter).writeMemory),
	"disassemble":        in(reading, (*adapter).disassemble),
	"source":             in(reading, (*adapter).source),
	"loadedSources":      in(reading, (*adapter).loadedSources),
	"modules":            in(reading, (*adapter).listModules),
}

// errLeft is why the adapter ends when nothing has gone wrong.
var errLeft = errors.New("the editor has left")

// Serve answers one editor until it disconnects, its input ends or ctx does. Whatever was launched has ended by
// the time that Serve returns. A launch configuration's cwd changes the working folder of the whole process.
func Serve(ctx context.Context, input io.Reader, output io.Writer) error {
	ctx, leave := context.WithCancelCause(ctx)
	defer leave(nil)
	a := &adapter{wire: &wire{out: output, failed: leave, unanswered: map[*request]bool{}}, leave: leave}
	cancelAll := func() { a.cancelIf(func(*request) bool { return true }) }
	defer cancelAll()
	defer context.AfterFunc(ctx, cancelAll)()
	defer a.endRun()

	lanes := map[lane]chan *request{control: make(chan *request, queueLength), reading: make(chan *request, queueLength)}
	go func() {
		defer close(lanes[reading])
		leave(a.readRequests(bufio.NewReader(input), lanes))
	}()
	go func() {
		for r := range lanes[reading] {
			a.handle(r)
		}
	}()
	a.runControlLane(ctx, lanes[control])
	if err := context.Cause(ctx); !errors.Is(err, errLeft) {
		return err
	}
	return nil
}

// readRequests returns why there are no more.
func (a *adapter) readRequests(input *bufio.Reader, lanes map[lane]chan *request) error {
	for {
		message, err := protocol.ReadBaseMessage(input)
		if errors.Is(err, io.EOF) {
			return errLeft
		} else if err != nil { // Without a good header, the next message cannot be found.
			return fmt.Errorf("the input is not the Debug Adapter Protocol: %w", err)
		}
		r := a.accept(message)
		if r == nil {
			continue
		}
		if r.Command == "disconnect" || r.Command == "terminate" { // These must not wait for a launch that hangs.
			a.cancelIf(func(other *request) bool { return other.Command != "disconnect" && other.Command != "terminate" })
		}
		switch h, known := handlers[r.Command]; {
		case r.Command == "initialize":
			a.initialize(r)
		case !known:
			a.answer(r, nil, fmt.Errorf("wasmscope does not support the request %q", r.Command))
		case a.client.Load() == nil && r.Command != "disconnect":
			a.answer(r, nil, errors.New("the first request must be initialize"))
		case h.lane == atOnce:
			a.handle(r)
		default:
			lanes[h.lane] <- r
		}
	}
}

func (a *adapter) runControlLane(ctx context.Context, requests <-chan *request) {
	for ctx.Err() == nil {
		var events <-chan runEvent
		current := a.run.Load()
		if current != nil {
			events = current.events
		}
		select {
		case r := <-requests:
			a.handle(r)
			for _, act := range a.afterAnswer {
				act()
			}
			a.afterAnswer = nil
		case e := <-events:
			a.report(current, e)
		case <-ctx.Done():
		}
	}
}

func (a *adapter) handle(r *request) {
	defer func() {
		if fault := recover(); fault != nil {
			a.answer(r, nil, fmt.Errorf("wasmscope failed on %s, which is a fault to report: %v", r.Command, fault))
		}
	}()
	if r.ctx.Err() == nil {
		body, err := handlers[r.Command].handle(a, r)
		a.answer(r, body, err)
	}
}

func (a *adapter) cancel(_ context.Context, arguments protocol.CancelArguments) (any, error) {
	a.cancelIf(func(r *request) bool { return r.Seq == arguments.RequestId && r.Command != "cancel" })
	return nil, nil
}

// page returns the part of a list that an editor asks for. A count of 0 means the rest.
func page[T any](list []T, start, count int) []T {
	list = list[min(max(start, 0), len(list)):]
	if count > 0 {
		list = list[:min(count, len(list))]
	}
	return append([]T{}, list...) // The protocol wants [] and not null.
}
