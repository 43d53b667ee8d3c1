package dwarfeval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
)

// VariableKind says where a variable is declared.
type VariableKind = trust.Kind

// The kinds of variable. A function's static variables are Local.
const (
	Argument = trust.Argument
	Local    = trust.Local
	Global   = trust.Global
)

// Variable is a name in scope. Making one decodes neither its type nor its location.
type Variable struct {
	// Name is unique in the frame: a variable that another hides is x@2, x@3 and so on outwards.
	Name string
	Kind VariableKind

	entry   debuginfo.Entry
	scope   *debuginfo.Scope
	capture *capture  // set for what a lambda captures, and for a coroutine's copy of an argument
	onEntry *Variable // for an argument of an async function or a coroutine, the one that it was called with
}

func (v Variable) declared() trust.Variable {
	declared := trust.Variable{Entry: v.entry, Scope: v.scope, Kind: v.Kind}
	if v.Kind == Argument && v.entry.Tag() != debuginfo.TagFormalParameter {
		declared.Kind = Local // An async function's argument does not arrive in a parameter.
	}
	return declared
}

// Type returns the variable's declared type.
func (v Variable) Type() *debuginfo.Type { return v.entry.Type() }

// TypeName returns the name of the variable's declared type.
func (v Variable) TypeName() string { return SourceName(v.Type().Name()) }

// Variables lists the arguments, and then the locals from the outermost block inwards.
// The caller must not change the result.
func (f *Frame) Variables() []Variable { return f.variables() }

// Globals lists the variables that the frame's unit defines outside functions.
func (f *Frame) Globals() []Variable {
	var globals []Variable
	for _, e := range f.unit.Globals() {
		if !isInternal(e) {
			globals = append(globals, Variable{Name: e.QualifiedName(), Kind: Global, entry: e})
		}
	}
	return globals
}

// isInternal reports whether a variable is the compiler's own business.
func isInternal(e debuginfo.Entry) bool {
	name := e.Name()
	// Structured bindings and the members of a local anonymous union are artificial too, but have the user's names.
	reserved := strings.HasPrefix(name, "__") || strings.Contains(name, "$")
	return name == "" || strings.HasSuffix(name, "{vtable}") || reserved && e.Flag(debuginfo.AttrArtificial)
}

func (f *Frame) listVariables() []Variable {
	var variables []Variable
	for _, scope := range f.trust.Scopes() {
		for _, e := range inSourceOrder(trust.DeclaredIn(scope.Entry)) {
			if isInternal(e) || e.IsDeclaration() || e.IsDeadVariable() || f.trust.PrecedesScope(trust.Variable{Entry: e, Scope: scope, Kind: Local}) {
				continue
			}
			v := Variable{Name: e.Name(), Kind: Local, entry: e, scope: scope}
			if e.Tag() == debuginfo.TagFormalParameter {
				v.Kind = Argument
			}
			variables = append(variables, v)
		}
	}
	variables = f.withCaptures(f.withCoroutineCopies(f.withAsyncArguments(variables)))
	slices.SortStableFunc(variables, func(a, b Variable) int { return cmp.Compare(a.Kind, b.Kind) })
	f.renameHidden(variables)
	return variables
}

// inSourceOrder sorts locals by line, and leaves the arguments in their order before them.
func inSourceOrder(variables []debuginfo.Entry) []debuginfo.Entry {
	slices.SortStableFunc(variables, func(a, b debuginfo.Entry) int { return cmp.Compare(localLine(a), localLine(b)) })
	return variables
}

// localLine returns the line that declares a local, and 0 for an argument.
func localLine(e debuginfo.Entry) uint64 {
	if e.Tag() != debuginfo.TagVariable {
		return 0
	}
	line, _ := e.Uint(debuginfo.AttrDeclLine)
	return line
}

// renameHidden numbers the variables that share a name with one that is visible.
func (f *Frame) renameHidden(variables []Variable) {
	byName := make(map[string][]*Variable, len(variables))
	for i := range variables {
		byName[variables[i].Name] = append(byName[variables[i].Name], &variables[i])
	}
	for name, namesakes := range byName {
		if len(namesakes) == 1 {
			continue
		}
		// The innermost comes first, but a pack's arguments keep their order.
		locals := slices.IndexFunc(namesakes, func(v *Variable) bool { return v.Kind == Local })
		if locals >= 0 {
			slices.Reverse(namesakes[:locals])
			slices.Reverse(namesakes)
		}
		visible := slices.DeleteFunc(slices.Clone(namesakes), f.isDeclaredLater)
		later := slices.DeleteFunc(namesakes, func(v *Variable) bool { return !f.isDeclaredLater(v) })
		for i, v := range slices.Concat(visible, later)[1:] {
			v.Name = name + "@" + strconv.Itoa(i+2)
		}
	}
}

// isDeclaredLater reports whether the paused line comes before a variable's
// declaration. DWARF's scopes are whole blocks; in the source, a name begins where it is declared.
func (f *Frame) isDeclaredLater(v *Variable) bool {
	return f.trust.Line() > 0 && localLine(v.entry) > uint64(f.trust.Line())
}

// concrete returns this call's copy of a variable that a type refers to.
func (f *Frame) concrete(variable debuginfo.Entry) Variable {
	for _, scope := range f.trust.Scopes() {
		for _, e := range trust.DeclaredIn(scope.Entry) {
			if e == variable || e.OwnAttr(debuginfo.AttrAbstractOrigin).Entry() == variable {
				return Variable{Name: e.Name(), Kind: Local, entry: e, scope: scope}
			}
		}
	}
	return Variable{Name: variable.Name(), Kind: Global, entry: variable}
}
