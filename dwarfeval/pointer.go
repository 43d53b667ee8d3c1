package dwarfeval

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/wasmscope/wasmscope/debuginfo"
)

var errNull = errors.New("it is a null pointer")

// Deref returns what a pointer or smart pointer points to, what an optional
// holds, or an array's first element.
func (v *Value) Deref() *Value {
	name := "*" + v.Name
	switch t := v.Type.Unaliased(); t.Kind {
	case debuginfo.KindPointer:
		return v.Pointee(t.Elem()).Named(name)
	case debuginfo.KindArray:
		return v.Index(0).Named(name)
	}
	c := v.content()
	if c.inner != nil {
		return c.inner.Named(name)
	}
	return v.Nothing(name, cmp.Or(c.err, c.absent, fmt.Errorf("%s is not a pointer", SourceName(v.Type.Name()))))
}

// Pointee follows a pointer or reference to an object of type t.
func (v *Value) Pointee(t *debuginfo.Type) *Value {
	if target := v.implicitTarget(); target != nil {
		whole := target()
		return whole.derive("", t, whole.storage)
	}
	address, err := v.Uint()
	if err == nil && address == 0 {
		err = errNull
	}
	if t.Unaliased().Kind == debuginfo.KindFunction && err == nil {
		return v.derive("", t, immediate(nil)).Showing(TextContent(v.frame.functionText(address)))
	}
	if err == nil && v.frame.isFreed(address) {
		err = errFreed
	}
	target := v.Fail(err).At(t, address)
	target.maybeDerived, target.openEnded = true, t.Unaliased().IsRecord()
	return target
}

// implicitTarget is not nil for a pointer that is optimised out though its target is known.
func (v *Value) implicitTarget() func() *Value {
	if len(v.pieces) == 1 && v.Err == nil {
		return v.pieces[0].target
	}
	return nil
}

func (v *Value) addressContent() *Content {
	if v.implicitTarget() != nil {
		return &Content{shape: Pointer, label: "<optimised out, but its target is known>"}
	}
	address, err := v.Uint()
	if err != nil {
		return ErrorContent(err)
	}
	c := &Content{shape: Pointer, label: fmt.Sprintf("%#x", address)}
	elem := v.Type.Unaliased().Elem()
	if address == 0 || v.raw {
		return c
	}
	if elem.Unaliased().Kind == debuginfo.KindFunction {
		return &Content{label: v.frame.functionText(address), formatted: true}
	}
	if v.frame.isFreed(address) {
		c.label, c.formatted = c.label+" (freed)", true
		return c
	}
	if kind, _ := characterKind(elem); kind != notCharacter && elem.Language() != debuginfo.LanguageRust {
		c.shape, c.count, c.formatted = String, unknownCount, true
		c.characters = characters{first: v.At(elem, address), count: math.MaxInt32, terminated: true}
	}
	return c
}

// canExpand reports whether a pointer has a target to show.
func (v *Value) canExpand() bool {
	if target := v.content().inner; target != nil {
		return target.Err == nil
	}
	address, _ := v.Uint()
	kind := v.Type.Unaliased().Elem().Unaliased().Kind
	return (address != 0 || v.implicitTarget() != nil) && kind != debuginfo.KindVoid && kind != debuginfo.KindFunction
}

// functionText names the function in a slot of the table, which is what a function pointer holds.
func (f *Frame) functionText(slot uint64) string {
	if name := f.functionInSlot(slot); name != "" {
		return name
	}
	return fmt.Sprintf("table[%d]", slot)
}

func (f *Frame) functionIndexInSlot(slot uint64) (uint32, bool) {
	return f.program.module.Wasm.TableFunction(slot, func(global uint32) (uint64, bool) {
		base, err := f.machine.Global(global)
		return base.Lo, err == nil
	})
}

func (f *Frame) functionInSlot(slot uint64) string {
	index, ok := f.functionIndexInSlot(slot)
	if !ok {
		return ""
	}
	return f.program.functionName(index)
}

// CalleeName reads the value as a function pointer, and returns the function's name, or "".
func (v *Value) CalleeName() string {
	slot, err := v.Uint()
	if err != nil {
		return ""
	}
	return v.frame.functionInSlot(slot)
}

// Callee reads the value as a function pointer, and returns the function's entry, which may not exist.
func (v *Value) Callee() debuginfo.Entry {
	slot, err := v.Uint()
	if index, ok := v.frame.functionIndexInSlot(slot); ok && err == nil {
		if scope := v.frame.program.outermostCall(index).Scope; scope != nil {
			return scope.Call().Entry
		}
	}
	return debuginfo.Entry{}
}

// memberPointerText writes a pointer to a member, as the Itanium C++ ABI stores
// it. WebAssembly follows the ARM variant, with the virtual bit in the adjustment.
func (v *Value) memberPointerText() (string, error) {
	data, err := v.Bytes()
	if err != nil {
		return "", err
	}
	t := v.Type.Unaliased()
	class := t.Entry.Ref(debuginfo.AttrContainingType).AsType()
	word := func(i int) int64 {
		return signedWord(data[min(len(data), i*v.frame.PointerSize()):], v.frame.PointerSize())
	}
	switch isMethod := t.Elem().Unaliased().Kind == debuginfo.KindFunction; {
	case isMethod && word(1)&1 == 1:
		return fmt.Sprintf("virtual function %d of %s", word(0)/int64(v.frame.PointerSize()), class.Name()), nil
	case isMethod && word(0) == 0, !isMethod && word(0) == -1:
		return "nullptr", nil
	case isMethod:
		return "&" + v.frame.functionText(uint64(word(0))), nil
	}
	for _, m := range class.Underlying().Members() {
		if m.Name != "" && !m.IsStatic && m.BitOffset == 8*word(0) && m.Type.Unaliased().Name() == t.Elem().Unaliased().Name() {
			return "&" + class.Name() + "::" + m.Name, nil
		}
	}
	return fmt.Sprintf("offset %d in %s", word(0), class.Name()), nil
}

func signedWord(data []byte, size int) int64 {
	var wide [8]byte
	copy(wide[:size], data)
	return int64(binary.LittleEndian.Uint64(wide[:])<<(64-8*size)) >> (64 - 8*size)
}
