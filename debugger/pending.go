package debugger

import (
	"errors"

	"github.com/wasmscope/wasmscope/dwarfeval"
)

// expr evaluates bare names, until package dwarfeval/expr takes its place.
var expr namesOnly

type namesOnly struct{}

func (namesOnly) Eval(f *dwarfeval.Frame, name string) (*dwarfeval.Value, error) {
	v := f.Lookup(name)
	return v, v.Err
}

func (namesOnly) Test(f *dwarfeval.Frame, name string) (bool, error) {
	n, err := f.Lookup(name).Uint()
	return n != 0, err
}

func (namesOnly) Interpolate(_ *dwarfeval.Frame, text string) string { return text }

func (namesOnly) CompileCondition(*dwarfeval.Frame, string) (string, error) {
	return "", errors.ErrUnsupported
}
