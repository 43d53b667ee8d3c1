package extension

import (
	"context"
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// ScopeInfo is a heading in DevTools' Scope pane.
type ScopeInfo struct {
	Type     string `json:"type"`
	TypeName string `json:"typeName"`
}

// DescribeScope returns the heading for a [Variable]'s scope.
func DescribeScope(scope string) ScopeInfo {
	switch scope {
	case "PARAMETER":
		return ScopeInfo{scope, "Parameters"}
	case "GLOBAL":
		// DevTools leaves a scope of this type collapsed, and so does not read it at every step.
		return ScopeInfo{"global", "Global"}
	}
	return ScopeInfo{scope, "Local"}
}

// Variable is a row of the Scope pane. DevTools gets its value by evaluating Name.
type Variable struct {
	Scope      string   `json:"scope"`
	Name       string   `json:"name"`
	Type       string   `json:"type"`
	NestedName []string `json:"nestedName,omitempty"`

	variable dwarfeval.Variable
}

var errNoSource = errors.New("wasmscope has no debug information for this frame")

func (p *Plugin) scopeAt(at RawLocation, machine dwarfeval.Machine) (*dwarfeval.Frame, error) {
	m := p.module(at.RawModuleID)
	if m == nil {
		return nil, errNoSource
	}
	module := p.confirmedModule(m)
	if module == nil || module.Program() == nil {
		return nil, errNoSource
	}
	return module.Program().Frame(at.CodeOffset, at.InlineFrameIndex, machine)
}

// VariablesInScope lists the arguments and locals at an instruction, and its unit's globals.
func (p *Plugin) VariablesInScope(at RawLocation) []Variable {
	at, ok := p.inOriginal(at)
	frame, err := p.scopeAt(at, nil)
	if err != nil || !ok {
		return []Variable{}
	}
	variables := listVariables(frame)
	for i := range variables {
		variables[i].Type = variables[i].variable.TypeName()
	}
	return variables
}

func listVariables(frame *dwarfeval.Frame) []Variable {
	list, taken := []Variable{}, map[string]bool{}
	for _, v := range frame.Variables() {
		scope := "LOCAL"
		if v.Kind == dwarfeval.Argument {
			scope = "PARAMETER"
		}
		list, taken[v.Name] = append(list, Variable{Scope: scope, Name: v.Name, variable: v}), true
	}
	for _, v := range frame.Globals() {
		name := v.Name
		if taken[name] {
			name = "::" + name
		}
		list = append(list, Variable{Scope: "GLOBAL", Name: name, NestedName: namespaces(v.Name), variable: v})
	}
	return list
}

// namespaces splits a qualified name, so that DevTools can group by its parts. It is nil for a plain one.
func namespaces(name string) []string {
	parts := qualified.Parts(name)
	if len(parts) == 1 {
		return nil
	}
	// The suffix keeps a namespace apart from a variable, and from the members of JavaScript's objects.
	for i := range parts[1:] {
		parts[i] += "::"
	}
	return parts
}

// devtoolsStop is the frame that DevTools last evaluated in.
type devtoolsStop struct {
	frameKey
	module    *rawModule
	frame     *dwarfeval.Frame
	variables []Variable
	machine   *devtoolsMachine
	burst     guest.Burst
}

type frameKey struct {
	at RawLocation
	id StopID
}

// Evaluation is an expression from Scope, Watch, the Console or a hover.
type Evaluation struct {
	Expression string      `json:"expression"`
	Location   RawLocation `json:"location"`
	Stop       StopID      `json:"stop"`
}

// Evaluate evaluates a source expression.
func (p *Plugin) Evaluate(_ context.Context, e Evaluation) (RemoteObject, error) {
	at, ok := p.inOriginal(e.Location)
	if !ok {
		return RemoteObject{}, errNoSource
	}
	p.reading.Lock()
	defer p.reading.Unlock()
	stop, err := p.enter(frameKey{at, e.Stop})
	if err != nil {
		return RemoteObject{}, err
	}
	defer stop.burst.Extend(p.clock)

	// Scope would show an error as "undefined", so a variable's own trouble goes into its text.
	if i := slices.IndexFunc(stop.variables, func(v Variable) bool { return v.Name == e.Expression }); i >= 0 {
		return p.objects.describe(stop.frame.Read(stop.variables[i].variable), stop), nil
	}
	value, err := expr.Eval(stop.frame, e.Expression)
	if err == nil {
		_, err = value.Text()
	}
	if err != nil {
		return RemoteObject{}, err
	}
	return p.objects.describe(value, stop), nil
}

// enter needs the reading mutex.
func (p *Plugin) enter(key frameKey) (*devtoolsStop, error) {
	if p.stop != nil && p.stop.frameKey == key && !p.stop.burst.IsOver(p.clock) {
		return p.stop, nil
	}
	machine := newDevtoolsMachine(p.reader, key)
	frame, err := p.scopeAt(key.at, machine)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	p.evaluated = key
	p.mu.Unlock()
	if p.tab != nil {
		go p.tab.followFrame(key)
	}
	p.stop = &devtoolsStop{frameKey: key, module: p.module(key.at.RawModuleID), frame: frame, variables: listVariables(frame), machine: machine}
	return p.stop, nil
}

// forgetValues lets go of the values that DevTools never releases, and of their modules.
func (p *Plugin) forgetValues() {
	p.reading.Lock()
	defer p.reading.Unlock()
	p.stop = nil
	p.objects.ReleaseIf(func(stop *devtoolsStop) bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.modules[stop.at.RawModuleID] != stop.module // An ID outlives a reload.
	})
}
