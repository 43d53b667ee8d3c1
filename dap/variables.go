//go:build !js

package dap

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

// The rows that follow a value's own children. DevTools shows them under the same names.
const (
	rawRow     = "[[Raw]]"
	paddingRow = "[[Padding]]"
)

// A variable is a row of the editor's tree, or a scope at its root.
type variable struct {
	*inspect.Lineage
	pausedFrame
	isLocals bool
	// children holds those that the editor has seen, by name, which is all that it says of one later.
	children map[string]*variable
}

// A variableTable gives a reference to each row that can be expanded, until its stop is over.
type variableTable = inspect.Handles[*variable]

func (a *adapter) reference(v *variable) int { return a.variables.Add(v.Item, v) }

func (a *adapter) releaseOldVariables() {
	a.variables.ReleaseIf(func(v *variable) bool { return isOver(v.stop) })
}

func (a *adapter) variable(reference int) (*variable, error) {
	if _, v, ok := a.variables.Get(reference); ok && !isOver(v.stop) {
		return v, nil
	}
	return nil, errors.New("this value is from an earlier pause: evaluate it again")
}

func (a *adapter) child(reference int, name string) (*variable, error) {
	parent, err := a.variable(reference)
	if err != nil {
		return nil, err
	}
	if parent.children[name] == nil {
		parent.adopt(parent.items(0, 0))
	}
	if child := parent.children[name]; child != nil {
		return child, nil
	}
	return nil, fmt.Errorf("%s is not a variable or member here", name)
}

func (a *adapter) scopes(ctx context.Context, arguments protocol.ScopesArguments) (any, error) {
	a.releaseOldVariables()
	frame, err := a.frames.get(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	frame.Frame = frame.WithContext(ctx)
	locals := &variable{Lineage: new(inspect.Lineage), pausedFrame: frame, isLocals: true}
	scopes := []protocol.Scope{{Name: "Locals", PresentationHint: "locals", VariablesReference: a.reference(locals)}}
	if scope, err := frame.Scope(); err == nil { // Otherwise the locals have a row with the reason.
		if item := inspect.GlobalsOf(scope); item.HasChildren() {
			globals := &variable{Lineage: &inspect.Lineage{Item: item}, pausedFrame: frame}
			scopes = append(scopes, protocol.Scope{Name: item.Name, VariablesReference: a.reference(globals), Expensive: true})
		}
	}
	return protocol.ScopesResponseBody{Scopes: scopes}, nil
}

// locals reads the frame's variables afresh, since the user may have written to them.
func (f pausedFrame) locals() (items []inspect.Item) {
	if f.index == 0 {
		items = inspect.ReturnedAt(f.stop)
	}
	values, _ := f.Variables() // A row of its own gives the reason.
	for _, value := range values {
		items = append(items, inspect.ItemOf(value))
	}
	return items
}

// elementCount returns how many elements a list or a map has, and 0 for anything else.
func elementCount(value *dwarfeval.Value) int {
	if value == nil || value.Unwrap().Shape() != dwarfeval.List && value.Unwrap().Shape() != dwarfeval.Map {
		return 0
	}
	const most = 1<<31 - 1 // The protocol's numbers have 32 bits.
	return int(min(value.NumChildren(), most))
}

// items returns a page of the row's children. With no page asked for, a long list comes as ranges to expand.
func (v *variable) items(start, count int) []inspect.Item {
	switch {
	case v.isLocals:
		return page(v.locals(), start, count)
	case start > 0 || count > 0:
		return v.Page(int64(max(start, 0)), int64(cmp.Or(max(count, 0), dwarfeval.MaxChildren)))
	}
	return v.Children()
}

func (v *variable) adopt(items []inspect.Item) (children []*variable) {
	if v.children == nil {
		v.children = map[string]*variable{}
	}
	for _, item := range inspect.WithDistinctNames(items) {
		child := &variable{Lineage: &inspect.Lineage{Item: item, Parent: v.Lineage}, pausedFrame: v.pausedFrame}
		if v.isLocals {
			child.Parent = nil
		}
		v.children[item.Name], children = child, append(children, child)
	}
	return children
}

func (a *adapter) listVariables(_ context.Context, arguments protocol.VariablesArguments) (any, error) {
	v, err := a.variable(arguments.VariablesReference)
	if err != nil {
		return nil, err
	}
	rows := []protocol.Variable{}
	isList, isPage := elementCount(v.Value) > 0, arguments.Start > 0 || arguments.Count > 0
	if arguments.Filter == "" || (arguments.Filter == "indexed") == isList {
		for _, child := range v.adopt(v.items(arguments.Start, arguments.Count)) {
			rows = append(rows, a.describeVariable(child, arguments.Format))
		}
	}
	if arguments.Filter == "named" || arguments.Filter == "" && !isPage {
		rows = append(rows, a.extraRows(v, arguments.Format)...)
	}
	return protocol.VariablesResponseBody{Variables: rows}, nil
}

func (a *adapter) extraRows(v *variable, format *protocol.ValueFormat) (rows []protocol.Variable) {
	virtual := &protocol.VariablePresentationHint{Kind: "virtual", Attributes: []string{"readOnly"}}
	if v.isLocals {
		if _, err := v.Scope(); err != nil {
			return []protocol.Variable{{Name: "[[No variables]]", Value: err.Error(), PresentationHint: virtual}}
		}
	}
	if v.Value == nil {
		return nil
	}
	if v.Value.IsFormatted() {
		raw := a.describeVariable(v.adopt([]inspect.Item{{Name: rawRow, Value: v.Value.Raw()}})[0], format)
		raw.PresentationHint = virtual
		rows = append(rows, raw)
	}
	if l := inspect.RecordLayout(v.Value); l != nil && len(l.Padding) > 0 {
		rows = append(rows, protocol.Variable{Name: paddingRow, Value: view.PaddingRuns(l), PresentationHint: virtual})
	}
	return rows
}

func (a *adapter) describeVariable(v *variable, format *protocol.ValueFormat) protocol.Variable {
	row := protocol.Variable{Name: v.Name}
	if v.Value == nil {
		row.VariablesReference = a.reference(v)
		return row
	}
	value, base := v.Value, dwarfeval.Natural
	if format != nil && format.Hex {
		value, base = value.In(dwarfeval.Hexadecimal), dwarfeval.Hexadecimal
	}
	snapshot := value.Snapshot(dwarfeval.SnapshotOptions{})
	if preview := inspect.Preview(value, base); preview != "" && snapshot.Error == "" {
		snapshot.Value += " → " + preview
	}
	row.Value, row.Type = snapshot.Marked(), snapshot.Type
	if v.IsCheapToSpell() {
		row.EvaluateName = v.Expression()
	}
	if snapshot.Expandable || snapshot.Formatted {
		row.VariablesReference = a.reference(v)
	}
	if row.IndexedVariables = elementCount(value); row.IndexedVariables > 0 && snapshot.Formatted {
		row.NamedVariables = 1
	}
	// A pointer or a container leads to its contents, but an integer is not taken for an address.
	if address, err := inspect.AddressOf(value); err == nil && !value.Type.IsInteger() {
		row.MemoryReference = a.memoryReference(v.pausedFrame, address)
	} else if snapshot.Address != nil {
		row.MemoryReference = a.memoryReference(v.pausedFrame, *snapshot.Address)
	}
	return row
}

func (a *adapter) setVariable(_ context.Context, arguments protocol.SetVariableArguments) (any, error) {
	v, err := a.child(arguments.VariablesReference, arguments.Name)
	if err != nil {
		return nil, err
	}
	return a.assign(v, arguments.Value, arguments.Format)
}

// assign answers setVariable and setExpression, whose responses are alike.
func (a *adapter) assign(v *variable, expression string, format *protocol.ValueFormat) (any, error) {
	if v.Value == nil {
		return nil, errors.New("this row is not a value")
	}
	if err := inspect.Assign(v.Value, expression); err != nil {
		return nil, err
	}
	a.invalidate()
	row := a.describeVariable(v, format)
	return protocol.SetVariableResponseBody{
		Value: row.Value, Type: row.Type, VariablesReference: row.VariablesReference,
		NamedVariables: row.NamedVariables, IndexedVariables: row.IndexedVariables,
	}, nil
}
