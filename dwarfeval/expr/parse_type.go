package expr

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// cTypeWords are the keywords from which C's built-in types are spelled.
var cTypeWords = []string{
	"void", "bool", "_Bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "__int128",
}

// typeOperator parses the forms that take a type as an argument, or returns nil:
// static_cast<T>(x), size_of::<T>(), @sizeOf(T) and @as(T, x).
func (p *parser) typeOperator() syntax {
	start := p.pos
	switch {
	case isC(p.language) && p.at("static_cast", "const_cast", "reinterpret_cast"):
		cast := &castSyntax{reinterpret: p.next().text == "reinterpret_cast"}
		p.expect("<")
		cast.to = p.typeName()
		p.closeAngle()
		p.expect("(")
		return p.finishCast(start, cast)
	case isC(p.language) && p.at("dynamic_cast"):
		p.fail("dynamic_cast is not evaluated; the members of the dynamic type are found without it")
	case isC(p.language) && p.at("offsetof") && !p.names.isVariable("offsetof"):
		return p.offsetOf()
	case p.accept("@as"):
		p.expect("(")
		cast := &castSyntax{to: p.typeName()}
		p.expect(",")
		return p.finishCast(start, cast)
	case p.at("@sizeOf", "@alignOf"):
		m := &measureSyntax{align: p.next().text == "@alignOf"}
		p.expect("(")
		if p.accept("@TypeOf") {
			m.x = p.primary()
		} else {
			m.of = p.typeName()
		}
		p.expect(")")
		m.span = p.since(start)
		return m
	case p.language == debuginfo.LanguageRust:
		return p.rustMeasure()
	}
	return nil
}

func (p *parser) finishCast(start int, cast *castSyntax) syntax {
	cast.x = p.enclosed()
	p.expect(")")
	cast.span = p.since(start)
	return cast
}

// offsetOf parses offsetof(T, a.b).
func (p *parser) offsetOf() syntax {
	start := p.pos
	p.next()
	p.expect("(")
	s := &offsetSyntax{of: p.typeName()}
	p.expect(",")
	for more := true; more; more = p.accept(".") {
		s.path = append(s.path, p.identifier())
	}
	p.expect(")")
	s.span = p.since(start)
	return s
}

// rustMeasure parses std::mem::size_of::<T>() and its relatives, or returns nil.
func (p *parser) rustMeasure() syntax {
	start := p.pos
	if !p.attempt(func() bool {
		for p.accept("std") || p.accept("core") || p.accept("mem") {
			p.expect("::")
		}
		return p.at("size_of", "align_of", "size_of_val", "align_of_val")
	}) {
		return nil
	}
	name := p.next().text
	m := &measureSyntax{align: strings.HasPrefix(name, "align")}
	if strings.HasSuffix(name, "_val") {
		pointer := p.primary()
		m.x = &unarySyntax{p.since(start), "*", pointer}
	} else {
		p.expect("::")
		p.expect("<")
		m.of = p.typeName()
		p.closeAngle()
		p.expect("(")
		p.expect(")")
	}
	m.span = p.since(start)
	return m
}

// parenthesisedType parses C's (T) if that is what comes next, or returns nil.
func (p *parser) parenthesisedType() *typeSyntax {
	var t *typeSyntax
	if !isC(p.language) || !p.at("(") || !p.attempt(func() bool {
		p.next()
		keyword := p.at("struct", "union", "enum", "const") || p.at(cTypeWords...)
		first := p.peek().text
		t = p.typeName()
		p.expect(")")
		name := t.innermost().name
		if !keyword && p.names.isVariable(first) {
			// A variable hides a type, but takes neither template arguments nor a scope.
			return p.err == nil && name != first && p.names.isType(name)
		}
		// Only a type can end in * or >, so an unknown name there is reported as a type.
		return p.err == nil && (keyword || t.form == pointerForm || strings.HasSuffix(name, ">") || p.names.isType(name))
	}) {
		return nil
	}
	return t
}

func (t *typeSyntax) innermost() *typeSyntax {
	for t.elem != nil {
		t = t.elem
	}
	return t
}

func (p *parser) typeName() *typeSyntax {
	defer p.nest()()
	switch p.language {
	case debuginfo.LanguageRust:
		return p.rustType()
	case debuginfo.LanguageZig:
		return p.zigType()
	default:
		return p.cDeclarator(p.cSpecifiers())
	}
}

func (p *parser) skipQualifiers() {
	for p.at("const", "volatile", "restrict") || p.language == debuginfo.LanguageRust && p.at("mut") {
		p.next()
	}
}

// cSpecifiers parses the named part of a C type. A tag keeps its keyword, as in
// "struct stat", because C lets a typedef of the same name mean something else.
func (p *parser) cSpecifiers() *typeSyntax {
	var words []string
	for p.skipQualifiers(); p.at(cTypeWords...); p.skipQualifiers() {
		words = append(words, p.next().text)
	}
	if len(words) > 0 {
		return &typeSyntax{name: canonicalCType(words)}
	}
	keyword := ""
	if p.at("struct", "union", "enum", "class") {
		keyword = p.next().text + " "
	}
	return &typeSyntax{name: keyword + p.qualifiedName(true)}
}

// canonicalCType spells "long unsigned int" and its like as "unsigned long".
func canonicalCType(words []string) string {
	has := func(word string) bool { return slices.Contains(words, word) }
	core := slices.DeleteFunc(slices.Clone(words), func(w string) bool {
		return w == "signed" || w == "unsigned" || w == "int"
	})
	name := strings.Join(core, " ")
	switch {
	case name == "":
		name = "int"
	case name == "double long":
		name = "long double"
	case name == "char" && has("signed"):
		name = "signed char"
	}
	if has("unsigned") {
		return "unsigned " + name
	}
	return name
}

// cDeclarator parses the stars and brackets after a type's name, as in int *(*)[4].
func (p *parser) cDeclarator(t *typeSyntax) *typeSyntax {
	for p.skipQualifiers(); p.accept("*"); p.skipQualifiers() {
		t = &typeSyntax{form: pointerForm, elem: t}
	}
	if p.accept("&") {
		return &typeSyntax{form: referenceForm, elem: t}
	}
	toArray := p.accept("(")
	if toArray {
		p.expect("*")
		p.expect(")")
	}
	var lengths []int64
	for p.accept("[") {
		lengths = append(lengths, p.arrayLength())
	}
	for _, length := range slices.Backward(lengths) {
		t = &typeSyntax{form: arrayForm, elem: t, length: length}
	}
	if toArray {
		return &typeSyntax{form: pointerForm, elem: t}
	}
	return t
}

// arrayLength parses a literal length and its closing bracket.
func (p *parser) arrayLength() int64 {
	length, ok := p.peek().literal.(*intSyntax)
	if !ok || !length.value.IsInt64() {
		p.expected("the array's length")
		return 0
	}
	p.next()
	p.expect("]")
	return length.value.Int64()
}

func (p *parser) rustType() *typeSyntax {
	switch {
	case p.accept("*"), p.accept("&"):
		p.skipQualifiers()
		return &typeSyntax{form: pointerForm, elem: p.typeName()}
	case p.accept("["):
		elem := p.typeName()
		p.expect(";")
		return &typeSyntax{form: arrayForm, elem: elem, length: p.arrayLength()}
	}
	return &typeSyntax{name: p.qualifiedName(true)}
}

func (p *parser) zigType() *typeSyntax {
	t := &typeSyntax{form: pointerForm}
	switch {
	case p.accept("*"):
	case p.accept("["):
		if p.accept("*") {
			p.expect("]")
		} else {
			t.form, t.length = arrayForm, p.arrayLength()
		}
	default:
		path := []string{p.identifier()}
		for p.accept(".") {
			path = append(path, p.identifier())
		}
		return &typeSyntax{name: strings.Join(path, ".")}
	}
	p.skipQualifiers()
	t.elem = p.typeName()
	return t
}

// qualifiedName parses a::b<c>::d. Outside a type, a part takes template arguments
// only if "::" follows them, so that a < b stays a comparison.
func (p *parser) qualifiedName(inType bool) string {
	name := ""
	if p.accept("::") {
		name = "::"
	}
	for {
		name += p.identifier()
		if p.at("<") && p.language != debuginfo.LanguageZig {
			p.attempt(func() bool {
				arguments := p.templateArguments()
				isCalled := p.at("(") && p.language == debuginfo.LanguageCPP && !p.names.isVariable(name) && !strings.ContainsAny(arguments, "+-/%")
				if p.err != nil || !inType && !p.at("::") && !isCalled {
					return false
				}
				name += arguments
				return true
			})
		}
		if !p.accept("::") {
			return name
		}
		name += "::"
	}
}

// templateArguments consumes <...> and spells it as the language's compiler does in DWARF.
func (p *parser) templateArguments() string {
	var text strings.Builder
	write := func(s string) {
		sofar := text.String()
		if sofar != "" && spaceBetween(rune(sofar[len(sofar)-1]), rune(s[0]), isC(p.language)) {
			text.WriteByte(' ')
		}
		text.WriteString(s)
	}
	for depth := 0; p.err == nil; {
		switch {
		case p.at(">", ">>") && depth > 0:
			if p.at(">>") && depth > 1 {
				write(">")
				depth--
			} else if p.at(">>") {
				write(">")
				return text.String() // closeAngle takes the token, for both brackets.
			}
			p.next()
			write(">")
			if depth--; depth == 0 {
				return text.String()
			}
		case p.peek().kind == endToken, p.at("&&", "||", "==", "!=", "?"):
			p.expected("'>'")
		default:
			if p.at("<") {
				depth++
			}
			write(p.next().text)
		}
	}
	return ""
}

func spaceBetween(last, next rune, c bool) bool {
	switch {
	case last == ',', last == ';', isNamePart(last) && isNamePart(next):
		return true
	case next == '*', next == '&':
		return c && (isNamePart(last) || last == '>')
	}
	return c && last == '>' && next == '>'
}

// closeAngle ends the <T> of a cast, where T may have left a ">>" for both.
func (p *parser) closeAngle() {
	if !p.accept(">>") {
		p.expect(">")
	}
}
