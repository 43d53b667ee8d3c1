package symbols

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// implScope starts the names of the scopes in which Rust's DWARF puts the functions of an impl block.
// They are only numbered, so it takes a function's symbol to tell whose method it is.
const implScope = "{impl#"

// FunctionNameOf returns the qualified name of a function's entry, with <Type as Trait> in place of {impl#0}.
func FunctionNameOf(e debuginfo.Entry) string {
	name := e.QualifiedName()
	if !strings.Contains(name, implScope) {
		return name
	}
	parts := qualified.Parts(name)
	method := len(parts)
	for method > 0 && !strings.HasPrefix(parts[method-1], implScope) {
		method--
	}
	if method == 0 || method == len(parts) {
		return name
	}
	// The symbol spells closures and generic arguments in its own way, so only its start is taken.
	symbol := qualified.Parts(plainName(e.Attr(debuginfo.AttrLinkageName).Text()))
	for i := len(symbol) - (len(parts) - method); i > 0; i-- {
		if qualified.Stem(symbol[i]) == qualified.Stem(parts[method]) {
			// The v0 mangling writes <Type>::method where the older one has Type::method.
			if self, trait := qualified.Implementation(symbol[0]); trait == "" && strings.IndexFunc(self, unicode.IsLetter) == 0 {
				symbol[0] = self
			}
			return strings.Join(slices.Concat(symbol[:i], parts[method:]), "::")
		}
	}
	return name
}

// findFunctions lists the functions that a name may stand for, also as Type::method or Trait::method.
func (m *Module) findFunctions(name string) iter.Seq[debuginfo.Entry] {
	return func(yield func(debuginfo.Entry) bool) {
		found := map[debuginfo.Entry]bool{}
		for e := range m.Info.Find(debuginfo.NameFunction, name, nil) {
			if found[e] = true; !yield(e) {
				return
			}
		}
		typed := qualified.Parts(name)
		if len(typed) == 1 || typed[0] == "" {
			return
		}
		for e := range m.Info.Find(debuginfo.NameFunction, typed[len(typed)-1], nil) {
			if !found[e] && e.Unit().Language() == debuginfo.LanguageRust && namesMethod(typed, qualified.Parts(FunctionNameOf(e))) && !yield(e) {
				return
			}
		}
	}
}

// namesMethod reports whether the parts of a typed name match the last parts of a function's.
// Where the function has <Type as Trait>, either of the two will do.
func namesMethod(typed, actual []string) bool {
	for len(typed) > 0 && len(actual) > 0 {
		wanted, part := typed[len(typed)-1], actual[len(actual)-1]
		self, trait := qualified.Implementation(part)
		wantedSelf, wantedTrait := qualified.Implementation(wanted)
		switch owner := strings.Join(typed, "::"); {
		case self != "" && wantedSelf != "":
			return endsInPath(self, wantedSelf) && (trait == wantedTrait || endsInPath(trait, wantedTrait))
		case self != "":
			return endsInPath(self, owner) || endsInPath(trait, owner)
		case wanted != part && wanted != qualified.Stem(part):
			return false
		}
		typed, actual = typed[:len(typed)-1], actual[:len(actual)-1]
	}
	return len(typed) == 0
}

// endsInPath reports whether a path ends in another, whatever their generic arguments.
func endsInPath(path, end string) bool {
	return end != "" && qualified.EndsIn(qualified.WithoutArguments(path), qualified.WithoutArguments(end))
}
