package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/symbols"
)

// Function is a function or method that an expression may call.
type Function struct {
	Name string
	// Params leaves out the this of C++, but has the self of Rust and Zig.
	Params   []*debuginfo.Type
	Variadic bool
	// Object is what a C++ method is called on, as the class that declares it.
	Object *Value
	// IsConst says that a C++ method leaves its object alone.
	IsConst bool

	entry debuginfo.Entry // the definition, if one with code is known
	// locate finds the index of a function that is called through a pointer.
	locate func() (uint32, error)
}

func newFunction(e debuginfo.Entry) *Function {
	params, variadic := e.Declaration().Params()
	fn := &Function{Name: symbols.FunctionNameOf(e), Variadic: variadic, entry: e}
	if takesThis(e) {
		fn.IsConst, params = IsConst(params[0].Type().Unaliased().Elem()), params[1:]
	}
	for _, param := range params {
		fn.Params = append(fn.Params, param.Type())
	}
	return fn
}

func takesThis(function debuginfo.Entry) bool {
	params, _ := function.Declaration().Params()
	return len(params) > 0 && params[0].Flag(debuginfo.AttrArtificial) && function.Unit().Language() == debuginfo.LanguageCPP
}

// IsConst reports whether a type is const, through any typedefs.
func IsConst(t *debuginfo.Type) bool {
	for ; t.Kind != debuginfo.KindConst; t = t.Elem() {
		if t == t.Unaliased() || t.Unaliased().Kind == debuginfo.KindUnknown {
			return false
		}
	}
	return true
}

// Result is the type that the function returns.
func (fn *Function) Result() *debuginfo.Type { return fn.entry.Type() }

// String gives the name with the types of the parameters.
func (fn *Function) String() string {
	var params []string
	for _, t := range fn.Params {
		params = append(params, SourceName(t.Name()))
	}
	if fn.Variadic {
		params = append(params, "...")
	}
	return SourceName(fn.Name) + "(" + strings.Join(params, ", ") + ")"
}

// TypeArguments lists the types for which a template or a generic function was instantiated.
func (fn *Function) TypeArguments() (types []*debuginfo.Type) {
	for _, e := range []debuginfo.Entry{fn.entry, fn.entry.Declaration()} {
		for child := range e.Children() {
			if child.Tag() == debuginfo.TagTemplateTypeParameter {
				types = append(types, child.Type())
			}
		}
	}
	return types
}

// Functions lists the overloads and instances that a name stands for at this point. Those that have no code
// are among them, so that a call never falls to another overload than the source would choose.
func (f *Frame) Functions(name string) []*Function {
	for _, path := range f.qualifications(name) {
		found := f.distinct(f.program.module.Info.Find(debuginfo.NameFunction, path, f.unit))
		for _, e := range f.unit.RemovedFunctions() {
			if scoped, isWhole := strings.CutPrefix(path, "::"); isWhole && e.Name() == qualified.Last(name) && e.QualifiedName() == scoped {
				found = addDistinct(found, e)
			}
		}
		if found = slices.DeleteFunc(found, takesThis); len(found) > 0 {
			return newFunctions(found)
		}
	}
	return nil
}

// FunctionsOf lists the functions of a name that Zig's source declares in a type or a file.
func (f *Frame) FunctionsOf(owner, name string) []*Function {
	return slices.DeleteFunc(f.Functions(name), func(fn *Function) bool {
		return !strings.HasSuffix("."+linkageName(fn.entry), "."+owner+"."+name)
	})
}

func newFunctions(entries []debuginfo.Entry) (functions []*Function) {
	for _, e := range entries {
		functions = append(functions, newFunction(e))
	}
	return functions
}

func linkageName(e debuginfo.Entry) string {
	return cmp.Or(e.Attr(debuginfo.AttrLinkageName).Text(), e.Name())
}

// distinct keeps one entry for each function. A static function of this unit hides those of others.
func (f *Frame) distinct(entries iter.Seq[debuginfo.Entry]) (found []debuginfo.Entry) {
	for e := range entries {
		hidden := e.Unit() != f.unit && slices.ContainsFunc(found, func(own debuginfo.Entry) bool {
			return own.Unit() == f.unit && linkageName(own) == linkageName(e) && !own.Flag(debuginfo.AttrExternal) && hasCode(own)
		})
		if !hidden {
			found = addDistinct(found, e)
		}
	}
	return found
}

// addDistinct adds a function, or lets its definition take the place of a declaration or an inlined call.
func addDistinct(found []debuginfo.Entry, e debuginfo.Entry) []debuginfo.Entry {
	i := slices.IndexFunc(found, func(other debuginfo.Entry) bool { return isSameFunction(other, e) })
	if i < 0 {
		return append(found, e)
	}
	if !hasCode(found[i]) && hasCode(e) {
		found[i] = e
	}
	return found
}

func isSameFunction(a, b debuginfo.Entry) bool {
	isShared := a.Flag(debuginfo.AttrExternal) && b.Flag(debuginfo.AttrExternal)
	return a.Declaration() == b.Declaration() || linkageName(a) == linkageName(b) && (isShared || a.Declaration().Declared() == b.Declaration().Declared())
}

func hasCode(e debuginfo.Entry) bool {
	return e.Tag() == debuginfo.TagSubprogram && len(e.Ranges()) > 0
}

// Methods lists the methods of a name that an object has. In C++ the name may be Base::method.
func (v *Value) Methods(name string) []*Function {
	if v.Type.Language() != debuginfo.LanguageCPP {
		return v.functionsTakingSelf(name)
	}
	class, name := qualified.CutLast(name)
	found := v.classMethods(class, name, 0)
	if actual := v.dynamic(); len(found) == 0 && actual != v {
		return actual.classMethods(class, name, 0)
	}
	return found
}

// functionsTakingSelf finds the methods of Rust and Zig, which DWARF does not list with their type.
func (v *Value) functionsTakingSelf(name string) []*Function {
	f, wanted := v.frame, v.Type.Unaliased().Name()
	return slices.DeleteFunc(newFunctions(f.distinct(f.program.module.Info.Find(debuginfo.NameFunction, name, f.unit))), func(fn *Function) bool {
		if len(fn.Params) == 0 {
			return true
		}
		self := fn.Params[0].Unaliased()
		return self.Name() != wanted && (self.Kind != debuginfo.KindPointer || self.Elem().Unaliased().Name() != wanted)
	})
}

// classMethods looks in the object's class and, if that has no method of the name, in its bases.
func (v *Value) classMethods(class, name string, depth int) (methods []*Function) {
	t := v.Type.Underlying()
	if !t.IsRecord() || depth == maxNesting {
		return nil
	}
	if class == "" || qualified.EndsIn(qualified.WithoutArguments(t.Name()), qualified.WithoutArguments(class)) {
		for _, e := range v.frame.declaredMethods(t, name) {
			method := newFunction(e)
			if takesThis(e) {
				method.Object = v
			}
			if virtuality, _ := e.Uint(debuginfo.AttrVirtuality); virtuality != 0 && class == "" {
				method.locate = func() (uint32, error) { return v.override(e) }
			}
			methods = append(methods, method)
		}
	}
	if len(methods) > 0 {
		return methods
	}
	for _, m := range t.Members() {
		if m.IsBase {
			methods = append(methods, v.FieldOf(m).classMethods(class, name, depth+1)...)
		}
	}
	return methods
}

// declaredMethods lists a class's own methods of a name. An instance of a member template is declared only in
// the units that use it, so this unit's copy of the class may lack some.
func (f *Frame) declaredMethods(class *debuginfo.Type, name string) (found []debuginfo.Entry) {
	for e := range class.Entry.Children() {
		if e.Tag() == debuginfo.TagSubprogram && (e.Name() == name || qualified.Stem(e.Name()) == name) {
			found = append(found, e)
		}
	}
	if class.IsAnonymous() || len(found) > 0 && found[0].Name() == name {
		return found
	}
	for e := range f.program.module.Info.Find(debuginfo.NameFunction, "::"+class.Entry.QualifiedName()+"::"+name, f.unit) {
		if e.Declaration().Parent().AsType().Name() == class.Name() {
			found = addDistinct(found, e)
		}
	}
	return found
}

// override finds, in the object's virtual table, the function that stands for a virtual method.
func (v *Value) override(method debuginfo.Entry) (uint32, error) {
	const attrVTableElemLocation = 0x4d
	f := v.frame
	expression, _ := method.Attr(attrVTableElemLocation).Block()
	slot, errSlot := f.evaluate(method.Unit(), expression, nil)
	table, errTable := v.As(debuginfo.PointerTo(debuginfo.Void, f.PointerSize())).Uint()
	pointer, errPointer := f.word(table + slot*uint64(f.PointerSize()))
	if err := cmp.Or(errSlot, errTable, errPointer); err != nil {
		return 0, err
	}
	if index, ok := f.functionIndexInSlot(pointer); ok {
		return index, nil
	}
	return 0, errors.New("the object's virtual table is damaged, or not set yet")
}

// FunctionAt returns the function that a pointer to a function type leads to.
func (f *Frame) FunctionAt(t *debuginfo.Type, pointer uint64) *Function {
	fn := newFunction(t.Unaliased().Entry)
	fn.Name = f.functionText(pointer)
	fn.locate = func() (uint32, error) {
		if index, ok := f.functionIndexInSlot(pointer); ok {
			return index, nil
		}
		return 0, fmt.Errorf("the pointer %#x leads to no function that the module put in its table", pointer)
	}
	return fn
}

// PointerToFunction returns the table slot of the function that a name's value stands for.
func (v *Value) PointerToFunction() (uint64, error) {
	f := v.frame
	wanted, err := f.indexOf(newFunction(v.Type.Entry))
	for slot := uint64(1); err == nil; slot++ {
		if index, ok := f.functionIndexInSlot(slot); !ok {
			err = errors.New("the program never takes its address, so it has none")
		} else if index == wanted {
			return slot, nil
		}
	}
	return 0, err
}

// CanRun reports whether the module has code for the function.
func (f *Frame) CanRun(fn *Function) bool {
	_, err := f.indexOf(fn)
	return err == nil
}

func (f *Frame) indexOf(fn *Function) (uint32, error) {
	if fn.locate != nil {
		return fn.locate()
	}
	module := f.program.module
	if !hasCode(fn.entry) {
		for e := range module.Info.Find(debuginfo.NameFunction, qualified.Stem(fn.entry.Name()), fn.entry.Unit()) {
			if hasCode(e) && isSameFunction(e, fn.entry) {
				fn.entry = e
				break
			}
		}
	}
	if !hasCode(fn.entry) {
		return 0, errors.New("the module has no code for it: it is unused, or inlined everywhere")
	}
	if low, high, ok := module.Offsets(fn.entry.Ranges()[0].Low); ok {
		if body, ok := module.Wasm.BodyAt(high); ok && low <= body.Start {
			return module.Wasm.FunctionIndex(body), nil
		}
	}
	return 0, errors.New("the debug info does not say where its code is")
}
