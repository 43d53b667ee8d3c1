package trust

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
)

// binding is a range in which a variable lives in a local.
type binding struct {
	debuginfo.Range
	variable debuginfo.Entry
	call     *debuginfo.Scope
}

// startsAnother reports whether a write is where another variable comes to live in the local.
func (f *Frame) startsAnother(v Variable, local uint32, write flow.Write) bool {
	after, err := f.program.candidatesAt(write.End)
	return err == nil && slices.ContainsFunc(f.program.surveyOf(f.function).bindings[local], func(b binding) bool {
		return b.variable != v.Entry && b.Low >= after.low && b.Low <= after.high
	})
}

// survey is what the locations of all a function's variables show.
type survey struct {
	bindings map[uint32][]binding // by local
	// values counts the locations that are not in memory, and inFrame those that count from the frame base.
	values, inFrame int
}

func (p *Program) surveyOf(function *debuginfo.Scope) survey {
	if known, ok := p.surveys.Load(function); ok {
		return known.(survey)
	}
	s := survey{bindings: map[uint32][]binding{}}
	eachPiece(function, func(v Variable, l debuginfo.Location, piece Piece) {
		s.values, s.inFrame = s.values+oneIf(piece.IsValue()), s.inFrame+oneIf(piece.UsesFrameBase())
		if local, ok := plainLocal(piece.Piece, l.Unit); ok {
			s.bindings[local] = append(s.bindings[local], binding{l.Range, v.Entry, v.Scope.Call()})
		}
	})
	p.surveys.Store(function, s)
	return s
}

// eachPiece visits every piece of every location of the variables in and under a scope.
func eachPiece(scope *debuginfo.Scope, visit func(Variable, debuginfo.Location, Piece)) {
	for pending := []*debuginfo.Scope{scope}; len(pending) > 0; pending = append(pending[1:], pending[0].Children...) {
		for _, variable := range variablesUnder(pending[0].Entry) {
			list, _ := variable.Locations(debuginfo.AttrLocation) // damage is reported when the variable is read
			for _, l := range list {
				pieces, _ := piecesOf(l)
				for _, piece := range pieces {
					visit(Variable{Entry: variable, Scope: pending[0]}, l, piece)
				}
			}
		}
	}
}
