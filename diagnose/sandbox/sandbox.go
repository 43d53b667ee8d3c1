// Package sandbox runs functions of a paused program without the program noticing.
//
// Some facts about a crash exist only as code: what() returns an exception's text, a Rust panic's message is yet
// to be formatted, and a landing pad decides whether it catches. Calling that code in the engine would change
// the program, so it is interpreted here. Reads go to the paused program, and writes stay in the sandbox.
// A call that the user asks for runs here too, and [Sandbox.Commit] then passes its writes on.
package sandbox

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
)

const (
	// maxSteps bounds the work of one sandbox, since the code may never end.
	maxSteps = 4_000_000
	// stepsPerCheck is how many steps pass between two questions to [Sandbox.Proceed].
	stepsPerCheck = 1 << 14
	maxDepth      = 10_000
	// depthPerYield keeps the calls that nest in a browser's own stack few. Yielding empties that stack.
	depthPerYield = 64
	// RedZone is how much a function that calls no other may use below the stack pointer.
	RedZone = 128
)

var errBudget = errors.New("the code runs for too long")

// Trap is an error that the engine would raise too.
type Trap string

func (t Trap) Error() string { return string(t) }

// Unsupported names something that the code does and the sandbox cannot.
type Unsupported string

func (u Unsupported) Error() string { return "the sandbox does not run " + string(u) }

// Hook stands in for a function. Arguments and results are bit patterns, and missing results are zero.
type Hook func(args []uint64) ([]uint64, error)

// Sandbox is a private copy of one instance's memory and globals. It is not safe for concurrent use.
type Sandbox struct {
	// Intercept, if set, may return a hook to run in place of a function. An import without one fails.
	Intercept func(function uint32) Hook
	// Slots adds hooks to the table of function pointers.
	Slots map[uint64]Hook
	// Proceed, if set, takes the place of the limits on steps and memory. It is asked every so often, and its
	// error ends the call.
	Proceed func(steps int) error
	// Grow, if set, runs memory.grow, and memory.size as a growth by 0.
	Grow func(pages uint64) (before uint64, err error)

	wasm      *objfile.Wasm
	declared  *objfile.Interface
	machine   dwarfeval.Machine
	functions map[int]*function // by ordinal
	pages     map[uint64]*page
	globals   map[uint32]value
	steps     int
	nextCheck int // the step at which the limits are next looked at
	depth     int
}

// value holds any wasm value. Only a vector uses the high half.
type value struct{ lo, hi uint64 }

// New returns a sandbox for the instance that a paused frame belongs to.
func New(wasm *objfile.Wasm, machine dwarfeval.Machine) *Sandbox {
	declared, _ := wasm.Interface() // What is missing from a damaged module fails when it is used.
	return &Sandbox{
		wasm: wasm, declared: declared, machine: machine,
		functions: map[int]*function{}, pages: map[uint64]*page{}, globals: map[uint32]value{},
	}
}

// Call runs the function with an index.
func (s *Sandbox) Call(index uint32, args ...uint64) ([]uint64, error) {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i].lo = arg
	}
	results, err := s.call(index, values)
	return lowHalves(results), err
}

func lowHalves(values []value) []uint64 {
	bits := make([]uint64, len(values))
	for i, v := range values {
		bits[i] = v.lo
	}
	return bits
}

// Function returns the function that a function pointer stands for.
func (s *Sandbox) Function(pointer uint64) (uint32, bool) {
	return s.wasm.TableFunction(pointer, func(index uint32) (uint64, bool) {
		v, err := s.global(index)
		return v.lo, err == nil
	})
}

// Reserve takes room from the shadow stack, whose pointer is the given global, and returns its address.
func (s *Sandbox) Reserve(stackPointer uint32, size uint64) (uint64, error) {
	const alignment = 16
	pointer, err := s.global(stackPointer)
	pointer.lo = (pointer.lo - RedZone - size) &^ (alignment - 1)
	s.globals[stackPointer] = pointer
	return pointer.lo, err
}

// SetGlobal changes a global of the sandbox.
func (s *Sandbox) SetGlobal(index uint32, bits uint64) { s.globals[index] = value{lo: bits} }

// ChangedGlobals lists the globals that differ from the program's.
func (s *Sandbox) ChangedGlobals() (changed []uint32) {
	for index, v := range s.globals {
		if slot, err := s.machine.Global(index); err != nil || v != (value{slot.Lo, slot.Hi}) {
			changed = append(changed, index)
		}
	}
	return changed
}

// Global returns the bits of a global of the sandbox.
func (s *Sandbox) Global(index uint32) (uint64, error) {
	v, err := s.global(index)
	return v.lo, err
}

func (s *Sandbox) checkLimits() error {
	s.nextCheck = s.steps + stepsPerCheck
	switch {
	case s.Proceed != nil:
		return s.Proceed(s.steps)
	case s.steps > maxSteps || len(s.pages) > maxPages:
		return errBudget
	}
	return nil
}

func (s *Sandbox) global(index uint32) (value, error) {
	if v, written := s.globals[index]; written {
		return v, nil
	}
	slot, err := s.machine.Global(index)
	return value{slot.Lo, slot.Hi}, err
}

func (s *Sandbox) call(index uint32, args []value) ([]value, error) {
	signature, known := s.wasm.Signature(index)
	if !known || len(args) != len(signature.Params) {
		return nil, fmt.Errorf("function %d does not take %d arguments", index, len(args))
	}
	if s.Intercept != nil {
		if hook := s.Intercept(index); hook != nil {
			return hook.call(args, signature)
		}
	}
	body, defined := s.wasm.BodyOf(index)
	if !defined {
		return nil, fmt.Errorf("function %d is an import", index)
	}
	f, err := s.function(body)
	if err != nil {
		return nil, err
	}
	if s.depth >= maxDepth {
		return nil, Trap("its calls nest too deep")
	}
	if s.depth++; s.depth%depthPerYield == 0 {
		runtime.Gosched()
	}
	s.steps += f.locals / 16
	defer func() { s.depth-- }()
	a := s.activate(f)
	copy(a.locals, args)
	return a.run()
}

func (h Hook) call(args []value, signature objfile.Signature) ([]value, error) {
	bits, err := h(lowHalves(args))
	results := make([]value, len(signature.Results))
	for i := range min(len(bits), len(results)) {
		results[i].lo = bits[i]
	}
	return results, err
}
