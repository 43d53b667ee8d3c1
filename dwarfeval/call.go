package dwarfeval

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// stackAlignment is what WebAssembly's C ABI asks of the stack pointer.
const stackAlignment = 16

// Runner runs the functions of a paused program.
type Runner interface {
	// StackTop returns the address below which the shadow stack is free to use, or 0 if there is no such stack.
	StackTop() (uint64, error)
	// Run calls the function with an index, with the stack pointer at top.
	Run(function uint32, top uint64, args []Slot) ([]Slot, error)
}

// Caller makes the calls of one expression. It keeps their arguments and results on the free part of the shadow
// stack, where they last until the next expression's calls.
type Caller struct {
	frame  *Frame
	runner Runner
	// The temporaries lie from low up to high, which is 0 before the first use.
	low, high uint64
}

// Caller prepares to call functions. It does nothing yet.
func (f *Frame) Caller(runner Runner) *Caller { return &Caller{frame: f, runner: runner} }

// StackPointer returns the index of the global that holds the shadow stack's pointer.
func (p *Program) StackPointer() (uint32, bool) {
	if index, ok := p.globalIndex("__stack_pointer"); ok {
		return index, true
	}
	declared, _ := p.module.Wasm.Interface()                           // A damaged module would not be running.
	return 0, len(declared.Globals) > 0 && declared.Globals[0].Mutable // The linker puts it first.
}

func (c *Caller) begin() error {
	if c.high != 0 {
		return nil
	}
	top, err := c.runner.StackTop()
	c.high = top &^ (stackAlignment - 1)
	c.low = c.high
	return err
}

// Place puts bytes in a temporary, and returns its address.
func (c *Caller) Place(data []byte) (uint64, error) {
	if err := c.begin(); err != nil {
		return 0, err
	}
	size := uint64(max(1, len(data))+stackAlignment-1) &^ (stackAlignment - 1)
	if size >= c.low {
		return 0, errors.New("the program's stack has no room for the call")
	}
	c.low -= size
	return c.low, c.frame.machine.WriteMemory(c.low, data)
}

// IsScattered reports whether the value's bits are not simply those at its address.
func (v *Value) IsScattered() bool { return v.pieces != nil }

// IsTemporary reports whether a value is a call's result, or a part of one.
func (c *Caller) IsTemporary(v *Value) bool {
	address, ok := v.Address()
	return ok && c.low <= address && address < c.high
}

// Keep copies a temporary out of the stack, where a later call would overwrite it.
func (c *Caller) Keep(v *Value) *Value {
	if !c.IsTemporary(v) {
		return v
	}
	data, err := v.Bytes()
	if err != nil {
		return v.Fail(err)
	}
	kept := v.copy()
	kept.storage, kept.openEnded = immediate(data), false
	if OwnsMemory(v.Type) {
		kept.inMemory, kept.address = true, v.address // A container may point into itself.
	}
	return kept
}

// Arguments are those of one call.
type Arguments struct {
	// Object is the address of a C++ method's object.
	Object uint64
	// Values has one for each parameter, of its type; for a reference it is a pointer. Any more are variadic.
	Values []*Value
}

// Call runs a function, and returns its result.
func (c *Caller) Call(fn *Function, args Arguments) (*Value, error) {
	f := c.frame
	index, err := f.indexOf(fn)
	if err != nil {
		return nil, err
	}
	signature, _ := f.program.module.Wasm.Signature(index)
	how, err := f.conventionOf(fn, signature)
	if err != nil {
		return nil, err
	}
	slots, err := c.lower(fn, how, args)
	if err != nil {
		return nil, err
	}
	results, err := c.runner.Run(index, c.low, slots)
	if err != nil {
		return nil, err
	}
	var result *Value
	if how.resultPointer {
		result = f.At(fn.Result(), slots[0].Lo)
	} else if result, err = c.resultIn(fn.Result(), results); err != nil {
		return nil, err
	}
	if doubt := f.doubtAbout(fn, index, how); doubt != "" {
		result.Uncertain, result.doubted, result.Doubt = true, true, doubt
	}
	return result, nil
}

func (f *Frame) doubtAbout(fn *Function, index uint32, how convention) string {
	if how.guessed {
		return "the debug info does not say which calling convention " + fn.Name + " has"
	}
	// The optimiser may fit a function that only its unit can call to the arguments that it gets there, and to
	// the members of its result that are used.
	mayBeFitted := len(fn.Params) > 0 || fn.Object != nil || fn.Result().Unaliased().IsRecord()
	if body, ok := f.program.module.Wasm.BodyOf(index); ok && fn.locate == nil && mayBeFitted && !fn.entry.Flag(debuginfo.AttrExternal) {
		if callee, err := f.program.trust.Frame(body.End-1, 0); err == nil && callee.IsOptimised() {
			return fn.Name + " may be optimised for the calls that the program makes"
		}
	}
	return ""
}

// lower gives the wasm values of a call.
func (c *Caller) lower(fn *Function, how convention, args Arguments) (slots []Slot, err error) {
	if err := c.begin(); err != nil {
		return nil, err
	}
	if how.resultPointer {
		size, _ := fn.Result().Size()
		if size > MaxObjectSize {
			return nil, fmt.Errorf("its result has %d bytes, which is too large", size)
		}
		if slots, err = c.appendCopy(slots, make([]byte, size)); err != nil {
			return nil, err
		}
	}
	if how.errorTrace {
		// A trace without room records nothing.
		if slots, err = c.appendCopy(slots, make([]byte, 3*c.frame.PointerSize())); err != nil {
			return nil, err
		}
	}
	if fn.Object != nil {
		slots = append(slots, Slot{Lo: args.Object})
	}
	for i, param := range how.params {
		if slots, err = c.appendArgument(slots, args.Values[i], param); err != nil {
			return nil, err
		}
	}
	if !fn.Variadic {
		return slots, nil
	}
	// The rest go in one buffer, each aligned as in a struct.
	var rest []byte
	for _, v := range args.Values[len(how.params):] {
		data, err := v.Bytes()
		if err != nil {
			return nil, err
		}
		rest = append(append(rest, make([]byte, -len(rest)&(len(data)-1))...), data...)
	}
	return c.appendCopy(slots, rest)
}

func (c *Caller) appendCopy(slots []Slot, data []byte) ([]Slot, error) {
	address, err := c.Place(data)
	return append(slots, Slot{Lo: address}), err
}

func (c *Caller) appendArgument(slots []Slot, v *Value, how passing) ([]Slot, error) {
	if how.indirect && c.IsTemporary(v) {
		return append(slots, Slot{Lo: v.address}), nil
	}
	data, err := v.Bytes()
	switch {
	case err != nil:
		return nil, err
	case how.indirect:
		return c.appendCopy(slots, data)
	}
	for _, w := range how.words {
		if w.offset+w.size > int64(len(data)) {
			return nil, errConvention
		}
		var bits [16]byte
		copy(bits[:], data[w.offset:][:w.size])
		slot := Slot{Lo: binary.LittleEndian.Uint64(bits[:]), Hi: binary.LittleEndian.Uint64(bits[8:])}
		if unused := 32 - 8*w.size; w.signed && unused > 0 {
			slot.Lo = uint64(uint32(int32(slot.Lo) << unused >> unused))
		}
		slots = append(slots, slot)
	}
	return slots, nil
}

// resultIn makes a value of what a function returned in wasm values. A struct gets an address, for its methods.
func (c *Caller) resultIn(t *debuginfo.Type, results []Slot) (*Value, error) {
	f := c.frame
	size, _ := t.Size()
	var bits [16]byte
	if len(results) > 0 {
		binary.LittleEndian.PutUint64(bits[:], results[0].Lo)
		binary.LittleEndian.PutUint64(bits[8:], results[0].Hi)
	}
	if t.Underlying().Encoding() == debuginfo.EncodingBoolean {
		bits[0] &= 1 // Zig leaves the other bits undefined.
	}
	data := bits[:min(size, int64(len(bits)))]
	switch {
	case t.Unaliased().Kind == debuginfo.KindVoid && f.Language() == debuginfo.LanguageRust:
		return f.Temporary(t, nil).Showing(TextContent("()")), nil
	case t.Unaliased().Kind == debuginfo.KindVoid || t.Name() == "void":
		return f.Temporary(t, nil).Showing(TextContent("void")), nil
	case !t.Unaliased().IsRecord():
		return f.Temporary(t, data), nil
	}
	address, err := c.Place(data)
	return f.At(t, address), err
}
