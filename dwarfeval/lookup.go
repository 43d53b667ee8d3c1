package dwarfeval

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// Lookup finds a name as the source would at this point: among the variables,
// the members of this, and then outwards through classes and namespaces, for
// variables, enumerators and functions. Failing that, it takes a variable or
// enumerator from any scope. Without a machine the value still has its type.
func (f *Frame) Lookup(name string) *Value {
	found := f.resolve(name)
	value := found.value
	if value == nil {
		found.variable.Name = name
		value = f.Read(found.variable)
	}
	value = value.Named(name)
	if found.variable.scope != nil || !f.trust.MayBeUnlisted(name) {
		return value
	}
	if errors.Is(value.Err, ErrNotFound) {
		return (&Value{frame: f}).Nothing(name, trust.OptimisedOut("if it is in scope here, the optimiser has lost its block"))
	}
	value.Uncertain, value.doubted, value.Doubt = true, true, trust.DoubtHidden
	return value
}

// Variable returns what Lookup would read, if that is a variable and not a
// member of this, an enumerator or a function.
func (f *Frame) Variable(name string) (Variable, bool) {
	found := f.resolve(name)
	return found.variable, found.value == nil && (found.variable.scope != nil || !f.trust.MayBeUnlisted(name))
}

// meaning is a variable, unless it has a value.
type meaning struct {
	variable Variable
	value    *Value
}

func (f *Frame) resolve(name string) meaning {
	if f.subject != nil {
		if found := f.inSubject(name); found != nil {
			return meaning{value: found}
		}
	}
	local, isLocal := f.local(name)
	if isLocal && !f.isDeclaredLater(&local) {
		return meaning{variable: local}
	}
	if member := f.memberOfThis(name); member != nil {
		return meaning{value: member}
	}
	info := f.program.module.Info
	everywhere := func(kind debuginfo.NameKind, name string) iter.Seq[debuginfo.Entry] {
		return info.Find(kind, name, f.unit)
	}
	if f.Language() == debuginfo.LanguageZig && !strings.Contains(name, "::") {
		if isLocal {
			return meaning{variable: local} // Zig lets no name hide another.
		}
		return f.resolveInZig(everywhere, name)
	}
	names := f.qualifications(name)
	// What this unit uses it also describes, but for the variables that another defines.
	for _, qualified := range names[:len(names)-1] {
		if found, ok := f.resolveGlobal(f.unit.FindIn, qualified); ok {
			return found
		}
		if isLocal {
			continue
		}
		if found, ok := f.globalVariable(everywhere, qualified); ok {
			return found
		}
	}
	if isLocal {
		return meaning{variable: local} // It is declared further on, but hides nothing.
	}
	for _, qualified := range names {
		if found, ok := f.resolveGlobal(everywhere, qualified); ok {
			return found
		}
	}
	return meaning{value: f.missing(name)}
}

func (f *Frame) local(name string) (Variable, bool) {
	variables := f.Variables()
	i := slices.IndexFunc(variables, func(v Variable) bool { return v.Name == name })
	if i < 0 {
		return Variable{}, false
	}
	return variables[i], true
}

// memberOfThis finds a member of the object whose method this is. It may return nil.
func (f *Frame) memberOfThis(name string) *Value {
	this, ok := f.local("this")
	if !ok || f.Language() != debuginfo.LanguageCPP {
		return nil
	}
	object := f.Read(this)
	if !object.Type.Unaliased().IsRecord() { // a lambda may capture the object itself
		object = object.Deref()
	}
	member := object.Field(name)
	if errors.Is(member.Err, ErrNotFound) || object.Type.Underlying().IsIncomplete() {
		return nil
	}
	return member
}

// qualifications lists what a name can stand for, from the function's own scope
// outwards. The last is the name as it is, which matches in any scope.
func (f *Frame) qualifications(name string) []string {
	if strings.HasPrefix(name, "::") {
		return []string{name}
	}
	var names []string
	for scope := f.trust.Scope().Call().Entry.Declaration().Parent(); scope.Parent().Exists(); scope = scope.Parent() {
		if scope.Name() != "" {
			names = append(names, "::"+scope.QualifiedName()+"::"+name)
		}
	}
	return append(names, "::"+name, name)
}

type finder func(kind debuginfo.NameKind, name string) iter.Seq[debuginfo.Entry]

func (f *Frame) resolveGlobal(find finder, name string) (meaning, bool) {
	if found, ok := f.globalVariable(find, name); ok {
		return found, true
	}
	for e := range find(debuginfo.NameEnumerator, name) {
		t := e.Parent().AsType()
		return meaning{value: f.Temporary(t, trust.ConstantBytes(e.Attr(debuginfo.AttrConstValue), t))}, true
	}
	if class, last := qualified.CutLast(name); class != "" {
		for e := range find(debuginfo.NameType, class) {
			if path, err := f.FindMember(e.AsType(), last); err == nil && memberPath(path).last().IsStatic {
				return meaning{value: f.staticMember(memberPath(path).last())}, true
			}
		}
	}
	if !strings.HasPrefix(name, "::") {
		return meaning{}, false
	}
	for e := range find(debuginfo.NameFunction, name) {
		return meaning{value: f.Temporary(e.Declaration().AsType(), nil)}, true
	}
	return meaning{}, false
}

// globalVariable takes this unit's variable, or else one that other units can
// see. Another unit's static, or one from an unrelated scope, must be the only one.
func (f *Frame) globalVariable(find finder, name string) (meaning, bool) {
	var others []debuginfo.Entry
	for e := range find(debuginfo.NameVariable, name) {
		if strings.HasPrefix(name, "::") && (e.Unit() == f.unit || e.Flag(debuginfo.AttrExternal)) {
			return meaning{variable: Variable{Name: name, Kind: Global, entry: e}}, true
		}
		if len(others) == 0 || !e.Flag(debuginfo.AttrExternal) || e.QualifiedName() != others[0].QualifiedName() {
			others = append(others, e)
		}
	}
	switch len(others) {
	case 0:
		return meaning{}, false
	case 1:
		return meaning{variable: Variable{Name: name, Kind: Global, entry: others[0]}}, true
	}
	describe := func(e debuginfo.Entry) string { return e.QualifiedName() + " in " + e.Unit().Name() }
	err := fmt.Errorf("%s is ambiguous: it could be %s or %s", strings.TrimPrefix(name, "::"), describe(others[0]), describe(others[1]))
	return meaning{value: (&Value{frame: f}).Nothing(name, err)}, true
}

// staticMember reads a static data member: a constant, or a global defined in some unit.
func (f *Frame) staticMember(m debuginfo.Member) *Value {
	v := Variable{Name: m.Name, Kind: Global, entry: m.Entry}
	if !m.Entry.Attr(debuginfo.AttrConstValue).Exists() {
		for e := range f.program.module.Info.Find(debuginfo.NameVariable, "::"+m.Entry.QualifiedName(), m.Entry.Unit()) {
			v.entry = e
			return f.Read(v)
		}
		if removed := f.missing("::" + m.Entry.QualifiedName()); removed.Exists() {
			return removed.Named(m.Name)
		}
	}
	return f.Read(v)
}

// LookupType finds a type by name, as the source would at this point, or else in any scope.
func (f *Frame) LookupType(name string) (*debuginfo.Type, bool) {
	for _, scope := range slices.Backward(f.trust.Scopes()) {
		for e := range scope.Entry.Children() {
			if e.Name() == name && e.Tag() != debuginfo.TagInlinedSubroutine && e.AsType().Kind != debuginfo.KindUnknown {
				return e.AsType(), true
			}
		}
	}
	names := f.qualifications(name)
	for _, qualified := range names {
		for e := range f.unit.FindIn(debuginfo.NameType, qualified) {
			return e.AsType(), true
		}
	}
	for _, qualified := range names {
		if t := f.program.module.Info.FindType(qualified, f.unit); t != nil {
			return t, true
		}
	}
	return nil, false
}
