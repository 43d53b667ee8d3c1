package trust

import (
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// A sound program reads no variable before it has a value, so each load is a place where one must be exact.
func TestUnoptimisedVariablesAreExactWhereTheCodeLoadsThem(t *testing.T) {
	for _, name := range []string{"cjson-O0.wasm", "lua-O0.wasm"} {
		m, err := symbols.Open(t.Context(), objfile.FromBytes(fixture.Read(t, fixture.Corpus(t, name))), symbols.Options{})
		if err != nil {
			t.Fatal(err)
		}
		p, loads := NewProgram(m), 0
		for function, code := range p.functions {
			entry, err := p.Frame(code.Entry(), 0)
			if err != nil || entry.isOptimised() { // The C library is.
				continue
			}
			eachPiece(function.Scope(), func(v Variable, _ debuginfo.Location, piece Piece) {
				if o, found := entry.objectOf(v, piece); found && o.onStack && !v.Entry.Flag(debuginfo.AttrArtificial) {
					for _, load := range where(o.accesses(), isLoad) {
						loads += checkLoad(t, p, v, load.Offset)
					}
				}
			})
		}
		if loads < 500 {
			t.Errorf("%s: only %d loads were checked", name, loads)
		}
	}
}

// checkLoad returns 1, or 0 if the variable is not in scope at the load.
func checkLoad(t *testing.T, p *Program, v Variable, at objfile.CodeOffset) int {
	f, err := p.Frame(at, 0)
	if err != nil || f.scope.Call() != v.Scope.Call() || !v.Scope.Contains(f.address.low) || !f.isPastPrologue() {
		return 0
	}
	v.Kind = map[bool]Kind{true: Argument, false: Local}[v.Entry.Tag() == debuginfo.TagFormalParameter]
	if site, err := f.SiteOf(v); err != nil || site.Unset != nil || site.Pieces[0].Doubt != "" {
		t.Errorf("%s:%d, offset %#x: %s is loaded, but has the error %v, %v", f.file, f.line, at, v.Entry.Name(), err, site.Unset)
	}
	return 1
}
