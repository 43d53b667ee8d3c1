package trust

import "github.com/wasmscope/wasmscope/debuginfo"

// Kind says where a variable is declared.
type Kind uint8

// The kinds of variable. A function's static variables are Local.
const (
	Argument Kind = iota + 1
	Local
	Global
)

// Variable is a variable as DWARF declares it.
type Variable struct {
	Entry debuginfo.Entry
	Scope *debuginfo.Scope // nil for a global
	Kind  Kind
}

// Type returns the variable's declared type.
func (v Variable) Type() *debuginfo.Type { return v.Entry.Type() }

// DeclaredIn lists a scope's variables. An inlined or
// cloned copy may leave out those that it has no place for: its origin has them all.
func DeclaredIn(scope debuginfo.Entry) []debuginfo.Entry {
	own := variablesUnder(scope)
	origin := scope.OwnAttr(debuginfo.AttrAbstractOrigin).Entry()
	if !origin.Exists() {
		return own
	}
	all := variablesUnder(origin)
	position := make(map[debuginfo.Entry]int, len(all))
	for i, e := range all {
		position[e] = i
	}
	for _, e := range own {
		if i, ok := position[e.OwnAttr(debuginfo.AttrAbstractOrigin).Entry()]; ok {
			all[i] = e
		} else {
			all = append(all, e)
		}
	}
	return all
}

func variablesUnder(scope debuginfo.Entry) (variables []debuginfo.Entry) {
	for e := range scope.Children() {
		switch e.Tag() {
		case debuginfo.TagFormalParameter, debuginfo.TagVariable:
			variables = append(variables, e)
		case debuginfo.TagFormalParameterPack:
			packed, _ := e.Params()
			variables = append(variables, packed...)
		}
	}
	return variables
}
