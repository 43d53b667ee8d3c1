package expr

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// builtin returns a type that needs no debug info, or nil.
func (e *evaluator) builtin(name string) *debuginfo.Type {
	encoding, size := fixedWidthType(name, e.frame.PointerSize())
	switch {
	case name == "void" || name == "c_void" || name == "anyopaque":
		return debuginfo.Void
	case size > 0:
	case isC(e.language):
		encoding, size = cType(name, e.frame.PointerSize())
	case name == "char" && e.language == debuginfo.LanguageRust:
		encoding, size = debuginfo.EncodingUTF, 4
	default:
		return sizedType(name, e.frame.PointerSize())
	}
	if size == 0 {
		return nil
	}
	return debuginfo.NewBase(name, encoding, int64(size))
}

// fixedWidthType knows bool and the names of <stdint.h>, which a program may not have used.
func fixedWidthType(name string, pointerSize int) (debuginfo.Encoding, int) {
	name = strings.TrimPrefix(name, "std::")
	encoding := debuginfo.EncodingSigned
	if strings.HasPrefix(name, "uint") || name == "size_t" {
		encoding, name = debuginfo.EncodingUnsigned, strings.TrimPrefix(name, "u")
	}
	switch name {
	case "bool", "_Bool":
		return debuginfo.EncodingBoolean, 1
	case "int8_t", "int16_t", "int32_t", "int64_t":
		width, _ := strconv.Atoi(name[len("int") : len(name)-len("_t")])
		return encoding, width / 8
	case "size_t", "ssize_t", "ptrdiff_t", "intptr_t":
		return encoding, pointerSize
	}
	return 0, 0
}

// cType knows C's types as WebAssembly's ABI has them.
func cType(name string, pointerSize int) (debuginfo.Encoding, int) {
	encoding := debuginfo.EncodingSigned
	if rest, ok := strings.CutPrefix(name, "unsigned "); ok {
		encoding, name = debuginfo.EncodingUnsigned, rest
	}
	switch name {
	case "char", "signed char":
		if encoding == debuginfo.EncodingUnsigned {
			return debuginfo.EncodingUnsignedChar, 1
		}
		return debuginfo.EncodingSignedChar, 1
	case "short":
		return encoding, 2
	case "int", "wchar_t":
		return encoding, 4
	case "long":
		return encoding, pointerSize
	case "long long":
		return encoding, 8
	case "__int128":
		return encoding, 16
	case "char16_t":
		return debuginfo.EncodingUTF, 2
	case "char32_t":
		return debuginfo.EncodingUTF, 4
	case "float":
		return debuginfo.EncodingFloat, 4
	case "double":
		return debuginfo.EncodingFloat, 8
	case "long double":
		return debuginfo.EncodingFloat, 16
	}
	return 0, 0
}

// sizedType knows the names that Rust and Zig share: i8 to u128, usize, and f16 to f128.
func sizedType(name string, pointerSize int) *debuginfo.Type {
	if name == "" {
		return nil
	}
	width, _ := strconv.ParseUint(name[1:], 10, 8)
	if name[1:] == "size" && name[0] != 'f' {
		width = 8 * uint64(pointerSize)
	}
	encoding, known := map[byte]debuginfo.Encoding{
		'i': debuginfo.EncodingSigned, 'u': debuginfo.EncodingUnsigned, 'f': debuginfo.EncodingFloat,
	}[name[0]]
	if !known || width < 8 || bits.OnesCount64(width) != 1 || name == "f8" {
		return nil
	}
	return debuginfo.NewBase(name, encoding, int64(width/8))
}

func (e *evaluator) pointerTo(t *debuginfo.Type) *debuginfo.Type {
	return debuginfo.PointerTo(t, e.frame.PointerSize())
}

func (e *evaluator) namedType(name string) (*debuginfo.Type, error) {
	if t := e.builtin(name); t != nil {
		return t, nil
	}
	keyword, tag, _ := strings.Cut(name, " ")
	hasKeyword := keyword == "struct" || keyword == "union" || keyword == "enum" || keyword == "class"
	if hasKeyword {
		name = tag
	}
	t, found := e.frame.LookupType(name)
	switch {
	case found && e.language == debuginfo.LanguageC && hasKeyword == (t.Kind == debuginfo.KindTypedef):
		// In C, a tag and a typedef of one name can be different types.
		for entry := range e.frame.Unit().FindIn(debuginfo.NameType, name) {
			if hasKeyword != (entry.Tag() == debuginfo.TagTypedef) {
				return entry.AsType(), nil
			}
		}
	case !found && e.language == debuginfo.LanguageZig:
		return e.zigType(name)
	case !found:
		return nil, unknownType(name)
	}
	return t, nil
}

func unknownType(name string) error {
	return fmt.Errorf("the debug info has no type named %s (compilers leave out the types that no variable uses)", name)
}

// zigType finds Point, which Zig names after its file: main.Point.
func (e *evaluator) zigType(name string) (found *debuginfo.Type, err error) {
	for entry := range e.frame.Unit().Named(debuginfo.NameType) {
		if path, ok := strings.CutSuffix(entry.Name(), "."+name); ok && !strings.ContainsAny(path, "?[!*( ") {
			if found != nil && found.Name() != entry.Name() {
				return nil, fmt.Errorf("%s is ambiguous: it could be %s or %s", name, found.Name(), entry.Name())
			}
			found = entry.AsType()
		}
	}
	if found == nil {
		return nil, unknownType(name)
	}
	return found, nil
}

func (e *evaluator) isType(name string) bool {
	_, err := e.namedType(name)
	return err == nil
}

// resolve gives an operand that has only the written type; for a reference, the type referred to.
func (e *evaluator) resolve(s *typeSyntax) operand {
	if s.form == namedForm {
		t, err := e.namedType(s.name)
		if err != nil {
			return e.abort(err)
		}
		return operand{typ: t}
	}
	x := e.resolve(s.elem)
	switch {
	case x.typ == nil:
	case s.form == pointerForm:
		x.typ = e.pointerTo(x.typ)
	case s.form == arrayForm:
		x.typ = debuginfo.ArrayOf(x.typ, s.length)
	}
	return x
}

// shownName is a type's name for a message.
func shownName(t *debuginfo.Type) string { return dwarfeval.SourceName(t.Name()) }

// ownName is a type's name without its namespaces.
func ownName(t *debuginfo.Type) string { return t.Unaliased().Entry.Name() }

// sameType compares by name, because each unit has its own copy of a type.
func sameType(a, b *debuginfo.Type) bool {
	sizeA, _ := a.Size()
	sizeB, _ := b.Size()
	a, b = a.Underlying(), b.Underlying()
	return a == b || a.Name() == b.Name() && sizeA == sizeB && !a.IsAnonymous()
}

// elementSize is the step of arithmetic on a pointer to t. As in GNU C, void counts as a byte.
func elementSize(t *debuginfo.Type) (int64, error) {
	size, known := t.Size()
	switch {
	case t.Unaliased().Kind == debuginfo.KindVoid:
		return 1, nil
	case !known:
		return 0, fmt.Errorf("the size of %s is not known", shownName(t))
	}
	return size, nil
}
