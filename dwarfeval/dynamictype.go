package dwarfeval

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// maxMangledName is the longest name that is read from a type_info.
const maxMangledName = 4096

func (v *Value) pointsToClass() bool {
	t := v.Type.Unaliased()
	return t.Kind == debuginfo.KindPointer && t.Language() != debuginfo.LanguageC && isClass(t.Elem())
}

func isClass(t *debuginfo.Type) bool {
	t = t.Unaliased()
	return t.Kind == debuginfo.KindStruct && t.Language() == debuginfo.LanguageCPP
}

// dynamic returns the whole object of which v is a base, or else v itself.
func (v *Value) dynamic() *Value {
	if !v.maybeDerived || v.raw || v.Err != nil || v.pieces != nil || !isClass(v.Type) {
		return v
	}
	if v.derived == nil {
		v.derived = v
		if whole := v.findDerived(); whole != nil {
			whole.Name, v.derived = v.Name, whole
		}
	}
	return v.derived
}

// findDerived reads the two words before the object's virtual functions, which
// the Itanium C++ ABI gives to the offset of the whole object and its type_info.
func (v *Value) findDerived() *Value {
	f, static := v.frame, v.Type.Unaliased()
	// Finding the definition of a class that is only declared can cost more than trying its first word.
	if !static.IsIncomplete() && !slices.ContainsFunc(f.program.membersOf(static).all, isVTablePointer) {
		return nil
	}
	word := uint64(f.PointerSize())
	table, err := f.word(v.address)
	if err != nil {
		return nil
	}
	toTop, err := f.word(table - 2*word)
	if err != nil {
		return nil
	}
	whole := v.At(debuginfo.Void, v.address+toTop)
	t := f.classOfTable(table, whole.address)
	// The check keeps a wild or uninitialised pointer from passing for an object.
	if t == nil || t.Name() == static.Name() || !derivesFrom(t, static.Name()) {
		return nil
	}
	return whole.As(t)
}

func isVTablePointer(path memberPath) bool {
	return path.last().IsArtificial && strings.HasPrefix(path.last().Name, "_vptr")
}

func (f *Frame) classOfTable(table, object uint64) *debuginfo.Type {
	word := uint64(f.PointerSize())
	info, err := f.word(table - word)
	if err != nil {
		return nil
	}
	if info == 0 {
		return f.classWithoutRTTI(object)
	}
	address, err := f.word(info + word)
	if err != nil {
		return nil
	}
	text := characters{first: f.At(charType, address), count: maxMangledName, terminated: true}
	mangled, _, _, err := text.read(maxMangledName)
	if err != nil {
		return nil
	}
	name, err := demangle.ToString("_ZTS"+strings.TrimPrefix(string(mangled), "*"), demangle.LLVMStyle, demangle.MaxLength(16))
	if err != nil {
		return nil
	}
	name = strings.TrimPrefix(name, "typeinfo name for ")
	if class := f.classByMethods(name, object); class != nil {
		return class
	}
	return f.classNamed(name)
}

// maxVirtualFunctions is how many of a class's virtual functions are tried for its definition.
const maxVirtualFunctions = 64

// classByMethods finds an object's class as the owner of one of its virtual functions. Unlike a
// search by name, this reads one unit, and finds local classes and any template arguments.
func (f *Frame) classByMethods(name string, object uint64) *debuginfo.Type {
	table, err := f.word(object)
	for i := uint64(0); err == nil && i < maxVirtualFunctions; i++ {
		slot, _ := f.word(table + i*uint64(f.PointerSize()))
		index, ok := f.functionIndexInSlot(slot)
		if !ok {
			break
		}
		call := f.program.outermostCall(index)
		if call.Scope == nil {
			continue
		}
		method := call.Scope.Call().Entry
		symbol := demangle.Filter(method.Attr(debuginfo.AttrLinkageName).Text(), demangle.LLVMStyle, demangle.NoParams, demangle.MaxLength(16))
		if owner, _ := qualified.CutLast(symbol); owner == name {
			if class := method.Declaration().Parent().AsType().Underlying(); class.IsRecord() && !class.IsIncomplete() {
				return class
			}
		}
	}
	return nil
}

var charType = debuginfo.NewBase("char", debuginfo.EncodingSignedChar, 1)

// classNamed finds the class that a demangled name stands for, if only one can be meant.
func (f *Frame) classNamed(name string) *debuginfo.Type {
	var found *debuginfo.Type
	wanted := comparableName(name)
	for e := range f.program.module.Info.Find(debuginfo.NameType, "::"+qualified.WithoutArguments(strings.ReplaceAll(name, "(anonymous namespace)::", "")), f.unit) {
		t := e.AsType()
		if t.Kind != debuginfo.KindStruct || comparableName(t.Name()) != wanted {
			continue
		}
		// Each unit's anonymous namespace is its own, and the name does not say whose this is.
		if !strings.Contains(name, "(anonymous namespace)") {
			return t
		}
		if found != nil {
			return nil
		}
		found = t
	}
	return found
}

// comparableName evens out how clang and the demangler spell one type: spaces,
// the case of a literal's suffix, and on which side of a type const stands.
func comparableName(name string) string {
	words := strings.FieldsFunc(strings.NewReplacer("<", " < ", ">", " > ", ",", " , ", "*", " * ", "&", " & ").Replace(name),
		func(r rune) bool { return r == ' ' })
	var text strings.Builder
	for i, word := range words {
		switch {
		case word == "const" && (i == 0 || words[i-1] != "*"):
		case word[0] >= '0' && word[0] <= '9':
			text.WriteString(strings.ToLower(word))
		default:
			text.WriteString(word)
		}
	}
	return text.String()
}

// classWithoutRTTI finds an object's class from the variable by which clang 21
// and later describe each virtual table.
func (f *Frame) classWithoutRTTI(object uint64) *debuginfo.Type {
	table, err := f.word(object)
	if err != nil {
		return nil
	}
	// The search reads every unit, which is too dear for a pointer that is merely uninitialised.
	if first, err := f.word(table); err != nil || f.functionInSlot(first) == "" {
		return nil
	}
	for _, name := range []string{"__clang_vtable", "_vtable$"} {
		for e := range f.program.module.Info.Find(debuginfo.NameVariable, name, f.unit) {
			class := e.Declaration().Parent().AsType()
			start, ok := f.Read(Variable{entry: e, Kind: Global}).Address()
			// Virtual bases add offsets in front of the two words, so only classes without any are found.
			if ok && start+2*uint64(f.PointerSize()) == table {
				return class.Underlying()
			}
		}
	}
	return nil
}

// virtualBaseOffsets reads from an object's vtables where the named virtual bases are. It leaves
// out those that cannot be found, as before the object is constructed.
func (v *Value) virtualBaseOffsets(names []string) (offsets []int64) {
	if len(names) == 0 || !v.inMemory {
		return nil
	}
	found, budget := map[string]int64{}, maxMembers
	var visit func(object *Value, depth int)
	visit = func(object *Value, depth int) {
		for _, m := range object.Type.Underlying().Members() {
			if budget--; !m.IsBase || budget < 0 || depth == maxNesting {
				continue
			}
			base := object.FieldOf(m)
			if m.IsVirtual && base.Err == nil {
				found[m.Type.Underlying().Name()] = int64(base.address - v.address)
			}
			visit(base, depth+1)
		}
	}
	visit(v, 0)
	for _, name := range names {
		if offset, ok := found[name]; ok {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}
