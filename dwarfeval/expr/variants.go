package expr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/literal"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

func findEnumerator(t *debuginfo.Type, name string) (debuginfo.Enumerator, bool) {
	for _, enumerator := range t.Underlying().Enumerators() {
		if enumerator.Name == qualified.Last(name) {
			return enumerator, true
		}
	}
	return debuginfo.Enumerator{}, false
}

func (e *evaluator) enumerator(t *debuginfo.Type, name string) operand {
	enumerator, found := findEnumerator(t, name)
	k, ok := numericOf(t)
	if !found || !ok {
		return unknownf("%s has no value named %s", shownName(t), name)
	}
	return e.constant(t, number{integer: k.wrap(literal.Integer(enumerator.Value[:], true))})
}

// evalLike evaluates what is compared with or assigned to peer. In Rust and Zig, an enum's
// value can then do without the enum's name.
func (e *evaluator) evalLike(tree syntax, peer operand) operand {
	if name, args := e.pattern(tree); name != "" && args == nil && !isC(e.language) {
		if peer = e.contents(peer); peer.kind() == debuginfo.KindEnum && namesType(name, peer.typ) {
			return e.enumerator(peer.typ, name).from(tree.source())
		}
	}
	return e.eval(tree)
}

// namesType reports whether a path such as Color::Red can name a value of t.
func namesType(path string, t *debuginfo.Type) bool {
	qualifier, _ := qualified.CutLast(path)
	return qualifier == "" || qualifier == "Self" || qualified.Last(qualifier) == qualified.Stem(ownName(t))
}

// pattern gives the name and arguments of what may be a variant: None, Some(1), .red, null
// or std::nullopt. Rust's variants are told from its constants and variables by their case.
func (e *evaluator) pattern(tree syntax) (name string, args []syntax) {
	switch s := tree.(type) {
	case *tagSyntax:
		return s.name, nil
	case *nameSyntax:
		name = s.name
	case *callSyntax:
		if s.receiver == nil && s.callee == nil {
			name, args = s.name, s.args
		}
	}
	last := qualified.Last(name)
	first, _ := utf8.DecodeRuneInString(last)
	isVariant := unicode.IsUpper(first) && (len(last) == 1 || last != strings.ToUpper(last) || last != name)
	switch {
	case e.language == debuginfo.LanguageRust && isVariant && !e.isVariable(name),
		e.language == debuginfo.LanguageZig && name == "null",
		e.language == debuginfo.LanguageCPP && last == "nullopt":
		return name, args
	}
	return "", nil
}

func (e *evaluator) isPattern(tree syntax) bool {
	name, _ := e.pattern(tree)
	return name != ""
}

// matchVariant evaluates x == pattern, if x is of a sum type or may turn out to be.
func (e *evaluator) matchVariant(x operand, tree syntax) (operand, bool) {
	name, args := e.pattern(tree)
	if e.language == debuginfo.LanguageRust {
		x = e.contents(x)
	}
	switch {
	case x.typ == nil:
		return e.decided(false, x.err), true
	case !x.typ.Unaliased().IsRecord():
		return operand{}, false
	case isOptional(x.typ) && (name == "null" || qualified.Last(name) == "nullopt"):
		return e.not(e.isPresent(x)), true
	case e.language == debuginfo.LanguageZig && name == "null":
		return e.comparison("==", e.load(e.rawMember(x, "ptr")), e.name(name)), true
	case e.language == debuginfo.LanguageZig && !isOptional(x.typ):
		return e.matches(e.rawMember(x, "tag"), tree), true
	case x.typ.Underlying().Variants() == nil:
		return e.decided(false, x.err), x.err != nil
	case !namesType(name, x.typ):
		return e.decided(false, x.refuse("has no variant %s", name).err), true
	}
	matched := e.isVariant(x, qualified.Last(name))
	for i, arg := range args {
		if wildcard, ok := arg.(*nameSyntax); !ok || wildcard.name != "_" {
			matched = e.and(matched, e.matches(e.member(x, strconv.Itoa(i)).from(x.source+"."+strconv.Itoa(i)), arg))
		}
	}
	return matched, true
}

func (e *evaluator) rawMember(x operand, name string) operand {
	path, err := e.frame.FindMember(x.typ, name)
	if err != nil {
		return x.refuse("cannot be compared with that")
	}
	return e.part(x, x.object.Raw().Member(name), x.site.member(path, e.frame.PointerSize())).from(x.source)
}

// isVariant tells whether a Rust enum is the named variant.
func (e *evaluator) isVariant(x operand, name string) operand {
	if x = e.contents(x); x.err != nil {
		return e.decided(false, x.err)
	}
	part := x.typ.Underlying().Variants()
	if part == nil || !slices.ContainsFunc(part.Variants, func(v debuginfo.Variant) bool {
		return len(v.Members) == 1 && v.Members[0].Name == name
	}) {
		return e.decided(false, x.refuse("has no variant %s", name).err)
	}
	e.note(x)
	active, err := x.object.Variant(), error(nil)
	if x.object.Shape() == dwarfeval.Scalar {
		active, err = x.object.PlainText()
	}
	return e.decided(active == name, cmp.Or(x.err, err)).from(x.source)
}
