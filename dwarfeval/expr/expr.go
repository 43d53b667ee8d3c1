// Package expr evaluates source expressions in the language of a frame: C, C++, Rust or Zig.
//
// One pass over the syntax tree checks types and gives each operand both its value and the
// JavaScript that computes it in V8. A paused frame supplies the values. A frame without a
// machine has only types and places, which is all that the JavaScript needs. So the two
// ways of deciding a condition cannot differ in a conversion or an operand's type.
package expr

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
)

var errAssignment = errors.New("an assignment is not allowed here; to compare, write ==")

// Eval evaluates an expression, which may be an assignment. The value is named by the text.
func Eval(frame *dwarfeval.Frame, text string) (*dwarfeval.Value, error) {
	return Run(frame, nil, text)
}

// Run is Eval for what a person asks once. With a runner, it may call the program's functions.
func Run(frame *dwarfeval.Frame, runner dwarfeval.Runner, text string) (*dwarfeval.Value, error) {
	e, tree, err := prepare(frame, text)
	if err != nil {
		return nil, err
	}
	if runner != nil {
		e.caller, e.called = frame.Caller(runner), map[*callSyntax]operand{}
	}
	if assignment, ok := tree.(*assignSyntax); ok {
		return e.result(text, tree, e.assignment(assignment))
	}
	return e.result(text, tree, e.eval(tree))
}

// Read is Eval for an expression that is evaluated again and again, such as a watch: it
// refuses to assign.
func Read(frame *dwarfeval.Frame, text string) (*dwarfeval.Value, error) {
	e, tree, err := prepare(frame, text)
	if err != nil {
		return nil, err
	}
	return e.result(text, tree, e.eval(tree))
}

// Locate returns where an expression's value lies. A variable has its place before its initialiser has run.
func Locate(frame *dwarfeval.Frame, text string) (*dwarfeval.Value, dwarfeval.Region, error) {
	e, tree, err := prepare(frame, text)
	if err != nil {
		return nil, dwarfeval.Region{}, err
	}
	x := e.eval(tree)
	value, err := e.result(text, tree, x)
	if errors.Is(err, dwarfeval.ErrNotInitialised) && x.object != nil {
		value, err = x.object, nil
	}
	if err != nil {
		return nil, dwarfeval.Region{}, err
	}
	region, err := value.Region()
	return value, region, err
}

// Assign stores the value of an expression in target, converted as by an assignment.
func Assign(target *dwarfeval.Value, text string) error {
	e, tree, err := prepare(target.Frame(), text)
	if err != nil {
		return err
	}
	object := e.object(target, site{}).from(target.Name)
	return e.failure(tree, e.store(object, e.evalBeside(tree, object)))
}

// Test decides a breakpoint's condition. It fails if the answer rests on a value that may be stale.
func Test(frame *dwarfeval.Frame, text string) (bool, error) {
	e, tree, err := prepare(frame, text)
	if err != nil {
		return false, err
	}
	x := e.condition(e.eval(tree))
	if err := e.failure(tree, x); err != nil {
		return false, err
	}
	if e.uncertain != "" {
		return false, fmt.Errorf("%s may be stale here, because the code is optimised", e.uncertain)
	}
	return !x.n.isZero(), nil
}

// CompileCondition returns a filter for a breakpoint in the frame, which needs no machine. It is
// false only where Test would be. Whatever it cannot decide, such as a container's element or a
// failed read, makes it true: Test must confirm each pause.
func CompileCondition(frame *dwarfeval.Frame, text string) (Filter, error) {
	e, tree, err := prepare(frame, text)
	if err != nil {
		return "", err
	}
	e.compiling = true
	x := e.condition(e.eval(tree))
	switch {
	case e.fatal != nil:
		return "", e.fatal
	case e.uncertain != "", x.js == jsUndecided:
		return "true", nil
	}
	return Filter(x.js), nil
}

func prepare(frame *dwarfeval.Frame, text string) (*evaluator, syntax, error) {
	e := &evaluator{frame: frame, language: frame.Language()}
	tree, err := parse(text, e.language, e)
	return e, tree, err
}

func (e *evaluator) result(text string, tree syntax, x operand) (*dwarfeval.Value, error) {
	value := e.value(e.settle(x))
	if x.err == nil {
		x.err = value.Err
	}
	if err := e.failure(tree, x); err != nil {
		return nil, err
	}
	if e.caller != nil {
		value = e.caller.Keep(value)
	}
	value = value.Named(strings.TrimSpace(text))
	value.Uncertain = value.Uncertain || e.uncertain != ""
	value.Recovered = value.Recovered || e.recovered
	return value, nil
}

// failure returns the error of a whole expression, which need not repeat the expression.
func (e *evaluator) failure(tree syntax, x operand) error {
	var located *locatedError
	switch {
	case e.fatal != nil:
		return e.fatal
	case errors.As(x.err, &located) && located.source == tree.source():
		return located.err
	}
	return x.err
}
