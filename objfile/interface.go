package objfile

import (
	"errors"
	"fmt"
	"slices"
)

// ValueType is the first byte of a WebAssembly value type.
type ValueType byte

// The numeric and vector types. Any other is a reference.
const (
	I32  ValueType = 0x7f
	I64  ValueType = 0x7e
	F32  ValueType = 0x7d
	F64  ValueType = 0x7c
	V128 ValueType = 0x7b
)

func (t ValueType) String() string {
	if t >= V128 && t <= I32 {
		return [...]string{"i32", "i64", "f32", "f64", "v128"}[I32-t]
	}
	return "ref"
}

// ValueType reads a value type, passing the heap type of a typed reference.
func (c *Cursor) ValueType() ValueType {
	const refNull, ref, sharedHeap = 0x63, 0x64, 0x65 - 0x80
	t := ValueType(c.U8())
	if (t == refNull || t == ref) && c.SLEB() == sharedHeap {
		c.SLEB()
	}
	return t
}

// Signature is a function's type.
type Signature struct{ Params, Results []ValueType }

// ExternKind is the kind of an import or export.
type ExternKind byte

// The kinds of import and export.
const (
	ExternFunction ExternKind = iota
	ExternTable
	ExternMemory
	ExternGlobal
	ExternTag
)

// Import is one import. Index is its place among the things of its kind.
type Import struct {
	Module, Name string
	Kind         ExternKind
	Index        uint32
}

// IsDataAddress reports whether the import is a global that a dynamic loader sets, once, to the address of the
// variable whose symbol is Name.
func (i Import) IsDataAddress() bool { return i.Kind == ExternGlobal && i.Module == "GOT.mem" }

// Export is one export.
type Export struct {
	Name  string
	Kind  ExternKind
	Index uint32
}

// Memory describes a linear memory.
type Memory struct {
	Shared, Is64       bool
	MinPages, MaxPages uint64 // MaxPages is 0 without a maximum
}

// Global describes a global.
type Global struct {
	Type    ValueType
	Mutable bool
}

// Interface is what a module declares before its code. Indices count imports first.
type Interface struct {
	Types             []Signature // empty for a struct or array type
	Imports           []Import
	Exports           []Export
	FunctionTypes     []uint32
	ImportedFunctions int
	Memories          []Memory
	Globals           []Global

	importsLost bool // the import section is damaged, so no function's index is known
}

// Interface decodes types, imports and exports. With an error it still returns what it read.
func (w *Wasm) Interface() (*Interface, error) { return w.iface() }

// Signature returns the type of the function with an index.
func (w *Wasm) Signature(function uint32) (Signature, bool) {
	iface, _ := w.iface()
	if iface.importsLost || int(function) >= len(iface.FunctionTypes) || int(iface.FunctionTypes[function]) >= len(iface.Types) {
		return Signature{}, false
	}
	return iface.Types[iface.FunctionTypes[function]], true
}

func (w *Wasm) readInterface() (*Interface, error) {
	f := &Interface{}
	var failures []error
	for _, part := range []struct {
		id   SectionID
		name string
		read func(*Cursor)
	}{
		{SectionType, "type", f.readTypeGroup},
		{SectionImport, "import", f.readImports},
		{SectionFunction, "function", f.readFunction},
		{SectionMemory, "memory", f.readMemory},
		{SectionGlobal, "global", func(c *Cursor) { f.readGlobal(c); readConstant(c) }},
		{SectionExport, "export", f.readExport},
	} {
		c := w.sectionCursor(part.id)
		for n := c.Count(); n > 0 && c.Err() == nil; n-- {
			part.read(&c)
		}
		if c.Err() != nil {
			f.importsLost = f.importsLost || part.id == SectionImport
			failures = append(failures, fmt.Errorf("the %s section is damaged: %w", part.name, c.Err()))
		}
	}
	return f, errors.Join(failures...)
}

func (f *Interface) readTypeGroup(c *Cursor) {
	const recursiveGroup = 0x4e
	n := 1
	if rest := c.Rest(); len(rest) > 0 && rest[0] == recursiveGroup {
		c.U8()
		n = c.Count()
	}
	for ; n > 0 && c.Err() == nil; n-- {
		f.Types = append(f.Types, readSubtype(c))
	}
}

func readSubtype(c *Cursor) (s Signature) {
	const subFinal, sub, array, structure, function = 0x4f, 0x50, 0x5e, 0x5f, 0x60
	form := c.U8()
	if form == sub || form == subFinal {
		for range c.Count() {
			c.ULEB()
		}
		form = c.U8()
	}
	fields := 0
	switch form {
	case function:
		return Signature{readValueTypes(c), readValueTypes(c)}
	case structure:
		fields = c.Count()
	case array:
		fields = 1
	default:
		c.Fail(fmt.Errorf("unknown type form %#x", form))
	}
	for range fields {
		c.ValueType()
		c.U8() // mutability
	}
	return s
}

func readValueTypes(c *Cursor) []ValueType {
	types := make([]ValueType, c.Count())
	for i := range types {
		types[i] = c.ValueType()
	}
	return types
}

// readImports reads one import, or a group that shares a module name. A group has an empty
// name, and one of two marks in place of the kind.
func (f *Interface) readImports(c *Cursor) {
	const sharedModule, sharedType = 0x7f, 0x7e
	module, name, kind := c.Name(), c.Name(), c.U8()
	switch {
	case name == "" && kind == sharedModule:
		for n := c.Count(); n > 0 && c.Err() == nil; n-- {
			f.readImport(c, Import{Module: module, Name: c.Name(), Kind: ExternKind(c.U8())})
		}
	case name == "" && kind == sharedType:
		imp, description := Import{Module: module, Kind: ExternKind(c.U8())}, *c
		new(Interface).readImport(c, imp) // The names follow the type.
		for n := c.Count(); n > 0 && c.Err() == nil; n-- {
			again := description
			imp.Name = c.Name()
			f.readImport(&again, imp)
		}
	default:
		f.readImport(c, Import{Module: module, Name: name, Kind: ExternKind(kind)})
	}
}

// readImport reads the type of an import whose names and kind are known.
func (f *Interface) readImport(c *Cursor, imp Import) {
	switch imp.Kind {
	case ExternFunction:
		imp.Index = uint32(f.ImportedFunctions)
		f.ImportedFunctions++
		f.readFunction(c)
	case ExternMemory:
		imp.Index = uint32(len(f.Memories))
		f.readMemory(c)
	case ExternGlobal:
		imp.Index = uint32(len(f.Globals))
		f.readGlobal(c)
	case ExternTable:
		imp.Index = f.nextImportIndex(imp.Kind)
		c.ValueType()
		readLimits(c)
	case ExternTag:
		imp.Index = f.nextImportIndex(imp.Kind)
		c.U8()
		c.ULEB()
	default:
		c.Fail(fmt.Errorf("unknown import kind %d", imp.Kind))
	}
	f.Imports = append(f.Imports, imp)
}

func (f *Interface) nextImportIndex(kind ExternKind) uint32 {
	for _, earlier := range slices.Backward(f.Imports) {
		if earlier.Kind == kind {
			return earlier.Index + 1
		}
	}
	return 0
}

func (f *Interface) readFunction(c *Cursor) {
	f.FunctionTypes = append(f.FunctionTypes, uint32(c.ULEB()))
}

func (f *Interface) readMemory(c *Cursor) { f.Memories = append(f.Memories, readLimits(c)) }

func (f *Interface) readGlobal(c *Cursor) {
	f.Globals = append(f.Globals, Global{c.ValueType(), c.U8()&1 != 0})
}

func (f *Interface) readExport(c *Cursor) {
	f.Exports = append(f.Exports, Export{c.Name(), ExternKind(c.U8()), uint32(c.ULEB())})
}

func readLimits(c *Cursor) Memory {
	const hasMax, shared, is64, hasPageSize = 1, 2, 4, 8
	flags := c.U8()
	m := Memory{Shared: flags&shared != 0, Is64: flags&is64 != 0, MinPages: c.ULEB()}
	if flags&hasMax != 0 {
		m.MaxPages = c.ULEB()
	}
	if flags&hasPageSize != 0 {
		c.ULEB()
	}
	return m
}
