package backend

import (
	"context"

	"github.com/wasmscope/wasmscope/objfile"
)

// Pause is a thread standing still, for any reason.
type Pause interface {
	// Context ends with the pause, and does so before any later answer of the thread is delivered.
	Context() context.Context
	Cause() Cause
	// Expected reports whether a pause that hit no breakpoint of ours comes of our own step, request or
	// settings. Otherwise it is another client's, or a debugger statement.
	Expected(ctx context.Context) bool
	// Stack returns the calls, innermost first. There may be none.
	Stack(ctx context.Context) []Call
	// Move ends the pause. It fails if the pause is over already.
	Move(Motion) (Reply, error)
}

// Cause is what is known of why a thread paused. Several causes can hold at once, or none.
type Cause struct {
	// Holding says that a script is about to start. [Continue] then carries on whatever step was under way.
	Holding bool
	Held    Script // that script, if it is WebAssembly
	// Breakpoint says that one of ours was hit. It is false when a step lands on one.
	Breakpoint bool
	// Stepped says that some client's step has ended. Not every engine tells.
	Stepped bool
	Thrown  *Thrown
	// Findings excludes the other causes.
	Findings *Findings
}

// Thrown is the value of an exception.
type Thrown struct {
	// Class is the name of its constructor, or empty if it is no object.
	Class string
	// Summary is its text, and Description the same with the stack at which it was made.
	Summary, Description string
	// Uncaught predicts that nothing will catch it. The prediction ignores WebAssembly's handlers.
	Uncaught bool
}

// Call is a frame of the engine's stack, which holds any number of inlined calls.
type Call struct {
	Function string
	Script   Script // nil for JavaScript
	// Offset is the next instruction in the innermost call, and the call instruction in the others.
	Offset     objfile.CodeOffset
	JavaScript JavaScriptPlace
	Frame      Frame // nil in the stack of an [Uncaught]
}

// Point is a position in JavaScript. Both members count from 0.
type Point struct{ Line, Column int }

// JavaScriptPlace is where a JavaScript call stands.
type JavaScriptPlace struct {
	ScriptID, URL string
	Point
	// Start and End bound the function's text, and are equal if that is unknown. End is excluded.
	Start, End Point
}

// MotionKind is a way to leave a pause.
type MotionKind int

// The kinds of motion. In WebAssembly, a step is one instruction.
const (
	Continue MotionKind = iota
	StepInto
	StepOver
	// StepOut runs until the call returns, though it may pause in the call once more.
	StepOut
)

// Span is a stretch of code. End is excluded.
type Span struct{ Start, End objfile.CodeOffset }

// Motion is how a thread leaves a pause. The zero value lets it run on.
type Motion struct {
	Kind MotionKind
	// Pass holds the code, in order and apart, in which a step goes on without pausing, except at breakpoints.
	Pass map[Script][]Span
	// PassJavaScript does the same for the functions that these places are in.
	PassJavaScript []JavaScriptPlace
	// ToBreakpoint says that the motion is to end at a breakpoint, even if another client has switched them off.
	ToBreakpoint bool
}

// SlotKind is one of a frame's collections of WebAssembly values.
type SlotKind string

// The kinds of slot.
const (
	Locals   SlotKind = "locals"
	Globals  SlotKind = "globals"
	Operands SlotKind = "stack"
)

// Slot is a WebAssembly value as text, such as "i32:-1". Floats come as integers with the same bits.
type Slot string

// GlanceRequest asks for what most frames need, in one round trip.
type GlanceRequest struct {
	Slots        int    // how many of each kind
	StackPointer uint32 // the index of that global
	// Below and Above are how much memory to read around the stack pointer, in whole pages of PageSize.
	Below, Above, PageSize int
}

// Glance answers a [GlanceRequest].
type Glance struct {
	Locals, Globals, Stack []Slot
	At                     uint64 // the address of Memory
	Memory                 []byte
	// Shared says that other threads can write to the memory.
	Shared bool
}

// Frame reads and writes a paused call. Its methods fail once the pause is over.
type Frame interface {
	// HasLocals is false for a call that was optimised before the debugger attached.
	HasLocals() bool
	Glance(ctx context.Context, request GlanceRequest) (Glance, error)
	// Slots returns fewer than count where the collection ends.
	Slots(ctx context.Context, kind SlotKind, first uint32, count int) ([]Slot, error)
	// Read returns fewer bytes where memory ends.
	Read(ctx context.Context, address uint64, size int) ([]byte, error)
	// Write writes all of data, or nothing if it does not fit.
	Write(ctx context.Context, address uint64, data []byte) (fits bool, err error)
	// Memory returns nil unless the call's instance has checks.
	Memory(ctx context.Context) (Memory, error)
	// Digest computes the [Digest] of the call's module where it runs. It must not be used in a hold.
	Digest(ctx context.Context) (string, error)
	// Evaluate runs JavaScript in the call's scope.
	Evaluate(ctx context.Context, expression string) (any, error)
}
