package v8

import (
	"context"
	_ "embed" // for the script
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

//go:embed call.js
var callScript string

// runCall runs one of callScript's operations. It evaluates in the frame, since only that can have a time limit.
func (f *frame) runCall(ctx context.Context, into any, limit time.Duration, operation string, values ...any) error {
	arguments, err := json.Marshal(append([]any{operation}, values...))
	if err != nil {
		return err
	}
	expression := fmt.Sprintf("(%s)({functions, memories, instance}, ...%s)", callScript, arguments)
	params := cdp.Params{"callFrameId": f.CallFrameID, "expression": f.pause.thread.program.own(expression)}
	if limit > 0 {
		params["timeout"] = limit.Milliseconds() + 1
	}
	return f.pause.evaluate(ctx, "Debugger.evaluateOnCallFrame", params, into)
}

func (f *frame) ChecksMemory(ctx context.Context) (checks bool, err error) {
	if f.pause.thread.program.checks.agents.Load() > 0 {
		err = f.runCall(ctx, &checks, 0, "checksMemory")
	}
	return checks, err
}

func (f *frame) BeginCalls(ctx context.Context, stack backend.StackControl) error {
	return f.runCall(ctx, new(any), 0, "begin", stack)
}

func (f *frame) CallFunction(ctx context.Context, index uint32, args []backend.Slot, results []string, top uint64, limit time.Duration) ([]backend.Slot, error) {
	f.pause.thread.program.checks.writes.noteEdit()
	var reply struct {
		Results []backend.Slot
		Threw   *backend.Threw
	}
	switch err := f.runCall(ctx, &reply, max(1, limit), "run", index, args, results, top); {
	case err != nil && strings.Contains(strings.ToLower(err.Error()), "terminated"):
		return nil, backend.ErrTooLong
	case err != nil:
		return nil, err
	case reply.Threw != nil:
		return nil, *reply.Threw
	}
	return reply.Results, nil
}

func (f *frame) EndCalls(ctx context.Context, top uint64, undo bool) error {
	return f.runCall(ctx, new(any), 0, "end", top, undo)
}

func (f *frame) GrowMemory(ctx context.Context, pages uint64) (before int64, err error) {
	err = f.runCall(ctx, &before, 0, "grow", pages)
	return before, err
}
