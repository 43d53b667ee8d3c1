package symbols

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/objfile"
)

// ResolveFunction returns where to stop for a function: after the prologue of each overload and
// instantiation, and at the start of each inlined copy. The name may leave out leading scopes
// and template arguments. A module without it gives an UnknownError.
func (m *Module) ResolveFunction(name string) ([]Site, error) {
	name = withoutTurbofish.Replace(strings.TrimSuffix(strings.TrimSpace(name), "()"))
	if strings.HasSuffix(name, "operator") {
		name += "()"
	}
	copies := map[codeCopy][]Span{}
	if m.NoLines == nil && m.Map == nil {
		for e := range m.findFunctions(name) {
			if call := m.scopeOf(e); call != nil {
				m.addCall(copies, call, call)
			}
		}
	}
	if len(copies) == 0 {
		m.addSymbols(copies, name)
	}
	if sites := m.place(copies); len(sites) > 0 {
		return sites, nil
	}
	return nil, unknown("function", name, m.functionNames, ownName)
}

// scopeMarks end a scope in the names of Zig and AssemblyScript, as :: does in those of C++ and Rust.
const scopeMarks = "./#"

// ownName cuts the scopes and template arguments from a function's name.
func ownName(name string) string {
	name = qualified.Stem(qualified.Last(name))
	return name[strings.LastIndexAny(name, scopeMarks)+1:]
}

// scopeOf returns the scope of a function or inlined call, or nil if its code was removed.
func (m *Module) scopeOf(e debuginfo.Entry) *debuginfo.Scope {
	owner := e
	for owner.Exists() && owner.Tag() != debuginfo.TagSubprogram {
		owner = owner.Parent()
	}
	ranges := owner.Ranges()
	if len(ranges) == 0 {
		return nil
	}
	f := m.Info.FunctionAt(ranges[0].Low)
	if f == nil {
		return nil
	}
	if owner == e {
		return f.Scope() // another's, if the linker folded identical functions
	}
	calls := f.Calls()
	if i := slices.IndexFunc(calls, func(call *debuginfo.Scope) bool { return call.Entry == e }); i >= 0 {
		return calls[i]
	}
	return nil
}

// addSymbols adds the bodies that the name section or an export gives a name.
func (m *Module) addSymbols(copies map[codeCopy][]Span, name string) {
	stem, typed := ownName(name), qualified.Parts(name)
	endsInName := func(full string) bool {
		scope, found := strings.CutSuffix(full, name)
		return found && scope != "" && strings.ContainsAny(scope[len(scope)-1:], scopeMarks)
	}
	for body, symbol := range m.symbols {
		if !strings.Contains(symbol, stem) {
			continue
		}
		plain := plainName(symbol)
		if symbol == name || namesMethod(typed, qualified.Parts(plain)) || endsInName(plain) || endsInName(qualified.WithoutArguments(plain)) {
			copies[codeCopy{body: body}] = []Span{{body.Start, body.End}}
		}
	}
}

// symbols lists the bodies under each raw name that they have.
func (m *Module) symbols(yield func(objfile.Body, string) bool) {
	iface, _ := m.Wasm.Interface()
	offer := func(index uint32, name string) bool {
		body, ok := m.Wasm.BodyOf(index)
		return !ok || yield(body, name)
	}
	for index, name := range m.Wasm.Names().Functions() {
		if !offer(index, name) {
			return
		}
	}
	for _, export := range iface.Exports {
		if export.Kind == objfile.ExternFunction && !offer(export.Index, export.Name) {
			return
		}
	}
}

func (m *Module) functionNames(yield func(string) bool) {
	for _, f := range m.Functions() {
		if !yield(f.Name) {
			return
		}
	}
}

// Function is a function and where its source starts.
type Function struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Functions lists the functions that have code of their own. It reads every unit.
func (m *Module) Functions() (functions []Function) {
	if m.NoLines != nil || m.Map != nil {
		for body, symbol := range m.symbols {
			f := Function{Name: plainName(symbol)}
			if lines := m.BodyLines(body.Start); len(lines) > 0 {
				f.File, f.Line = lines[0].File, lines[0].Line
			}
			functions = append(functions, f)
		}
		return functions
	}
	units := m.Info.Units()
	found := make([][]Function, len(units))
	debuginfo.Parallel(len(units), func(i int) {
		for _, f := range units[i].Functions() {
			at := f.Entry.Declared()
			found[i] = append(found[i], Function{FunctionNameOf(f.Entry), m.Path(at.File), at.Line})
		}
	})
	return slices.Concat(found...)
}
