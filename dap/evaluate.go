//go:build !js

package dap

import (
	"context"
	"errors"
	"strings"
	"unicode/utf16"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/inspect"
)

// expression evaluates text in a frame. Only what the user asks for once may change the program.
func (a *adapter) expression(ctx context.Context, frameID int, text string, mayChange bool) (*variable, error) {
	a.releaseOldVariables()
	frame, err := a.frameOrAny(frameID)
	if err != nil {
		return nil, err
	}
	frame.Frame = frame.WithContext(ctx)
	scope, err := frame.Scope()
	if err != nil {
		return nil, err
	}
	evaluate := expr.Read
	if mayChange {
		evaluate = func(_ *dwarfeval.Frame, text string) (*dwarfeval.Value, error) { return frame.EvaluateOnce(ctx, text) }
	}
	text = strings.TrimSpace(text)
	value, err := evaluate(scope, text)
	if err != nil {
		return nil, err
	}
	return &variable{Lineage: &inspect.Lineage{Item: inspect.ItemOf(value.Named(text))}, pausedFrame: frame}, nil
}

func (a *adapter) evaluate(ctx context.Context, arguments protocol.EvaluateArguments) (any, error) {
	inConsole := arguments.Context == "repl" || arguments.Context == ""
	v, err := a.expression(ctx, arguments.FrameId, arguments.Expression, inConsole)
	if err != nil {
		return nil, err
	}
	row := a.describeVariable(v, arguments.Format)
	if arguments.Context == "clipboard" {
		if whole, err := v.Value.WholeText(); err == nil {
			row.Value = whole
		}
	}
	return protocol.EvaluateResponseBody{
		Result: row.Value, Type: row.Type, VariablesReference: row.VariablesReference,
		NamedVariables: row.NamedVariables, IndexedVariables: row.IndexedVariables, MemoryReference: row.MemoryReference,
	}, nil
}

func (a *adapter) setExpression(ctx context.Context, arguments protocol.SetExpressionArguments) (any, error) {
	v, err := a.expression(ctx, arguments.FrameId, arguments.Expression, false)
	if err != nil {
		return nil, err
	}
	return a.assign(v, arguments.Value, arguments.Format)
}

func (a *adapter) completions(ctx context.Context, arguments protocol.CompletionsArguments) (any, error) {
	body := protocol.CompletionsResponseBody{Targets: []protocol.CompletionItem{}}
	frame, err := a.frameOrAny(arguments.FrameId)
	if err != nil {
		return body, nil
	}
	scope, err := frame.WithContext(ctx).Scope()
	if err != nil {
		return body, nil
	}
	c := a.client.Load()
	lines, index := strings.Split(arguments.Text, "\n"), max(0, arguments.Line+shift(c.LinesStartAt1)-1)
	if index >= len(lines) {
		return nil, errors.New("the text has no such line")
	}
	// The protocol counts columns in UTF-16 code units.
	units := utf16.Encode([]rune(lines[index]))
	units = units[:min(max(0, arguments.Column+shift(c.ColumnsStartAt1)-1), len(units))]
	before := string(utf16.Decode(units))
	start, candidates := inspect.CompleteExpression(scope, before)
	length := len(utf16.Encode([]rune(before[start:])))
	_, column := a.position(0, len(units)-length+1)
	for _, candidate := range candidates {
		body.Targets = append(body.Targets, protocol.CompletionItem{
			Label: candidate.Text, Detail: candidate.Type, Type: "variable", Start: column, Length: length,
		})
	}
	return body, nil
}
