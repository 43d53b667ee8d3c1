package debuginfo

import (
	"slices"
	"strconv"
	"strings"
)

// maxNameParts bounds the types that one name spells out, since damaged types can loop.
const maxNameParts = 512

// Name returns the type as its language spells it, qualified: "const ns::Point *[3]".
func (t *Type) Name() string {
	return t.name.get(func() string { return t.Declare("") })
}

func (t *Type) String() string { return t.Name() }

// Declare spells a declaration of name with this type: "int (*name)[3]".
func (t *Type) Declare(name string) string {
	n := namer{budget: maxNameParts}
	return n.declare(t, name)
}

// QualifiedName returns the entry's name with its namespaces and classes, without parameters.
func (e Entry) QualifiedName() string {
	n := namer{budget: maxNameParts}
	return n.qualified(e)
}

type namer struct{ budget int }

func (n *namer) spent() bool {
	n.budget--
	return n.budget < 0
}

func (n *namer) qualified(e Entry) string {
	var parts []string
	for scope := range e.scopes {
		if n.spent() {
			break
		}
		if len(parts) == 0 || scope.Tag() != TagEnumerationType || scope.Flag(AttrEnumClass) {
			parts = append(parts, n.own(scope))
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "::")
}

// scopes lists the entry's declaration and then the named scopes around it, innermost first.
// Functions do not qualify their variables and plain types, since the source cannot.
func (e Entry) scopes(yield func(Entry) bool) {
	e = e.Declaration()
	if !e.Exists() || !yield(e) {
		return
	}
	language := e.unit.Language()
	if language == LanguageC || language == LanguageZig {
		return
	}
	isFunction := e.Tag() == TagSubprogram
	for range MaxTypeDepth {
		switch e = e.Parent(); e.Tag() {
		case TagLexicalBlock:
			continue
		case TagNamespace, TagStructureType, TagClassType, TagUnionType, TagEnumerationType:
		case TagSubprogram:
			if !isFunction {
				return
			}
		default:
			return
		}
		if e = e.Declaration(); !yield(e) {
			return
		}
	}
}

// own returns the name of one scope.
func (n *namer) own(e Entry) string {
	name := e.Name()
	switch tag := e.Tag(); {
	case name != "" && (tag == TagStructureType || tag == TagClassType || tag == TagUnionType):
		return name + n.omittedArgs(e, name)
	case name != "":
		return name
	case tag == TagNamespace:
		return "(anonymous namespace)"
	case tag == TagClassType && hasCallOperator(e):
		return "(lambda)"
	case tag == TagClassType:
		return "(anonymous class)"
	case tag == TagStructureType:
		return "(anonymous struct)"
	case tag == TagUnionType:
		return "(anonymous union)"
	case tag == TagEnumerationType:
		return "(anonymous enum)"
	}
	return ""
}

// hasCallOperator is all that tells a closure from another class without a name.
func hasCallOperator(class Entry) bool {
	for member := range class.Children() {
		if member.Tag() == TagSubprogram && strings.HasPrefix(member.Name(), "operator()") {
			return true
		}
	}
	return false
}

// IsAnonymous reports whether the type's name has a part that the source did not give. Such a
// name may stand for several types.
func (t *Type) IsAnonymous() bool {
	return strings.Contains(t.Name(), "(anonymous") || strings.Contains(t.Name(), "(lambda)")
}

// omittedArgs spells the arguments that -gsimple-template-names leaves out of a class's name.
func (n *namer) omittedArgs(e Entry, name string) string {
	if strings.Contains(name, "<") || e.unit.Language() != LanguageCPP {
		return ""
	}
	var args []string
	for _, arg := range appendTemplateArgs(nil, e) {
		if value, ok := arg.Value.Uint(); !ok {
			args = append(args, n.declare(arg.Type, ""))
		} else if arg.Type.Encoding() == EncodingBoolean {
			args = append(args, strconv.FormatBool(value != 0))
		} else {
			args = append(args, strconv.FormatInt(int64(value), 10))
		}
	}
	if args == nil {
		return ""
	}
	return "<" + strings.Join(args, ", ") + ">"
}

// declare wraps inner, the declarator so far, in the type.
func (n *namer) declare(t *Type, inner string) string {
	if n.spent() {
		return "…"
	}
	if prefixed, ok := n.prefixed(t); ok {
		return spaced(prefixed, inner)
	}
	switch t.Kind {
	case KindVoid:
		return spaced("void", inner)
	case KindUnknown:
		if t.made == nil {
			return spaced("(unknown type)", inner)
		}
	case KindPointer:
		return n.indirect(t, "*"+inner)
	case KindReference:
		return n.indirect(t, "&"+inner)
	case KindRValueReference:
		return n.indirect(t, "&&"+inner)
	case KindMemberPointer:
		return n.indirect(t, n.qualified(t.Entry.Ref(AttrContainingType))+"::*"+inner)
	case KindConst:
		return n.qualifier(t, "const", inner)
	case KindVolatile:
		return n.qualifier(t, "volatile", inner)
	case KindRestrict:
		return n.qualifier(t, "restrict", inner)
	case KindAtomic:
		return spaced("_Atomic("+n.declare(t.Elem(), "")+")", inner)
	case KindArray:
		return n.declare(t.Elem(), inner+"["+lengthText(t)+"]")
	case KindFunction:
		return n.declare(t.Elem(), inner+"("+n.params(t)+")")
	}
	if t.made != nil {
		return spaced(t.made.name, inner)
	}
	return spaced(n.qualified(t.Entry), inner)
}

// prefixed spells the pointers and arrays of Rust and Zig, which have no declarators.
func (n *namer) prefixed(t *Type) (string, bool) {
	if t.Kind != KindPointer && t.Kind != KindArray && t.Kind != KindFunction {
		return "", false
	}
	language := t.Language()
	for elem, depth := t, 0; language == LanguageOther && elem != Void && depth < MaxTypeDepth; depth++ {
		elem = elem.Elem() // a made type speaks the language of what it is made from
		language = elem.Language()
	}
	if language != LanguageRust && language != LanguageZig {
		return "", false
	}
	if name := t.Entry.Name(); name != "" && t.Kind != KindFunction {
		return name, true
	}
	elem := n.declare(t.Elem(), "")
	switch {
	case t.Kind == KindFunction && language == LanguageZig:
		return "fn (" + n.params(t) + ") " + elem, true
	case t.Kind == KindFunction && t.Elem() == Void:
		return "fn(" + n.params(t) + ")", true
	case t.Kind == KindFunction:
		return "fn(" + n.params(t) + ") -> " + elem, true
	case t.Kind == KindPointer && language == LanguageZig:
		return "*" + elem, true
	case t.Kind == KindPointer:
		return "*const " + elem, true
	case language == LanguageZig && t.IsVector() && strings.HasPrefix(elem, "@Vector("):
		return elem, true // Zig gives the lanes' type the name of the whole vector.
	case language == LanguageZig && t.IsVector():
		return "@Vector(" + lengthText(t) + ", " + elem + ")", true
	case language == LanguageZig:
		return "[" + lengthText(t) + "]" + elem, true
	}
	return "[" + elem + "; " + lengthText(t) + "]", true
}

func lengthText(t *Type) string {
	if length, ok := t.Length(); ok {
		return strconv.FormatInt(length, 10)
	}
	return ""
}

func (n *namer) indirect(t *Type, inner string) string {
	elem := t.Elem()
	if elem.Kind == KindArray || elem.Kind == KindFunction {
		inner = "(" + inner + ")"
	}
	return n.declare(elem, inner)
}

// qualifier goes after a pointer's star, and before anything else.
func (n *namer) qualifier(t *Type, word, inner string) string {
	qualified := t.Elem()
	for range MaxTypeDepth {
		if qualified.Kind < KindConst || qualified.Kind > KindRestrict {
			break
		}
		qualified = qualified.Elem()
	}
	if qualified.Kind >= KindPointer && qualified.Kind <= KindMemberPointer {
		return n.declare(t.Elem(), spaced(word, inner))
	}
	return word + " " + strings.TrimPrefix(n.declare(t.Elem(), inner), word+" ")
}

func (n *namer) params(t *Type) string {
	params, variadic := t.Entry.Params()
	var names []string
	for _, p := range params {
		if !p.Flag(AttrArtificial) && n.budget > 0 {
			names = append(names, n.declare(p.Type(), ""))
		}
	}
	if variadic {
		names = append(names, "...")
	}
	if names == nil && t.Language() == LanguageC {
		return "void"
	}
	return strings.Join(names, ", ")
}

func spaced(outer, inner string) string {
	if inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + " " + inner
}
