// Package crash decides whether something that a program threw is a crash, and says why in the user's terms.
//
// It knows nothing of the engine but a paused call stack. Whatever it says rests on the program's own code and
// memory. Where they do not settle the cause, the engine's words stand.
package crash

import (
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Cause is the kind of a crash. It is empty where that is not known.
type Cause string

// The causes.
const (
	Panic         Cause = "panic"     // of Rust or Zig
	Exception     Cause = "exception" // of C++, or of JavaScript on its way through WebAssembly
	Abort         Cause = "abort"     // also a failed assert
	StackOverflow Cause = "stack-overflow"
	BadCall       Cause = "bad-call"
	Sanitizer     Cause = "sanitizer"
)

// Crash is why a program crashed.
type Crash struct {
	Cause Cause
	// Description holds text from the program, so it must be escaped before it is shown.
	Description string
}

// Call is a frame of the engine's stack, with all the calls that are inlined into it.
type Call struct {
	// Script is set for JavaScript, and the other fields for WebAssembly. A module that could not be read has neither.
	Script *Script

	Module  *symbols.Module
	Program *dwarfeval.Program
	// Running, if set, has the instructions that run, where Module is from a build with other constants.
	Running *objfile.Wasm
	// Offset is the instruction that threw in the innermost call, and the call instruction in the others.
	Offset  objfile.CodeOffset
	Machine dwarfeval.Machine
}

// Stack is a paused thread's calls, innermost first.
type Stack []Call

// Thrown is what the engine says about a thrown value.
type Thrown struct {
	Class string // of an object, such as "RuntimeError"; empty for any other value
	Text  string // without a stack trace
	// Uncaught is V8's prediction, which looks only at the nearest handler in JavaScript.
	Uncaught bool
}

// IsTrap reports whether the value is a trap, or Emscripten's abort, which poses as one.
func (t Thrown) IsTrap() bool { return t.Class == "RuntimeError" }

// IsError is false for what Emscripten throws to leave main or end a thread: a string or an ExitStatus.
func (t Thrown) IsError() bool { return t.Class != "" && t.Class != "ExitStatus" }

// Verdict is what a throw amounts to.
type Verdict struct {
	// Crash is also set for a C++ exception that leaves WebAssembly and that JavaScript may catch.
	Crash
	// Fatal says that the throw is a trap, or that nothing will catch it.
	Fatal bool
	// Fresh says that a C++ throw statement ran, so this is no earlier exception on its way.
	Fresh bool
	// WillAbort says that the program's runtime may abort for this crash.
	WillAbort bool
	// Aftermath is set for such an abort, to the cause of the crash that it follows.
	Aftermath Cause
}

// Judge says what a throw amounts to. Programs throw much in the normal course of things.
func Judge(thrown Thrown, stack Stack) Verdict {
	if _, inWasm := stack.firstWasm(); !inWasm {
		return Verdict{}
	}
	exception, isCPP := stack.exceptionInFlight()
	switch {
	case isCPP:
		verdict := stack.judgeException(thrown, exception)
		verdict.Fresh = !stack[0].isScript("___resumeException")
		return verdict
	case thrown.IsTrap():
		return Verdict{Crash: stack.explainTrap(thrown), Fatal: true, Aftermath: stack.aftermath()}
	case thrown.Uncaught && thrown.IsError():
		if fate := stack.fate(thrown, nil); fate == escapes || fate == terminates {
			return Verdict{Crash: Crash{Exception, thrown.Text}, Fatal: true, WillAbort: fate == terminates}
		}
	}
	return Verdict{}
}

func (s Stack) aftermath() Cause {
	switch {
	case s.has("std::terminate"):
		return Exception
	case s.has(sanitizerDeath):
		return Sanitizer
	}
	return ""
}

// FromTrace explains a crash that nothing could pause at, from its words and the functions on its stack. The
// calls need no machine.
func FromTrace(thrown Thrown, stack Stack) Crash {
	known := fromText(thrown)
	if known.Cause != "" || !thrown.IsTrap() || len(stack) == 0 {
		return known
	}
	switch op := stack[0].trace().at.Op; {
	case op == objfile.OpCallIndirect:
		return Crash{BadCall, thrown.Text}
	case op != objfile.OpUnreachable:
	case stack.hasFrame(isRustPanic) || stack.hasFrame(func(f symbols.Frame) bool { return zigFunction(f) == "defaultPanic" }):
		return Crash{Panic, "panic (" + thrown.Text + ")"}
	case stack.has("__assert_fail"):
		return Crash{Abort, "failed assertion (" + thrown.Text + ")"}
	case stack.has("abort"):
		return Crash{Abort, "abort (" + thrown.Text + ")"}
	}
	return known
}

func fromText(thrown Thrown) Crash {
	_, aborted, isAbort := strings.Cut(thrown.Text, "Aborted(")
	switch {
	case thrown.Class == "RangeError" && strings.Contains(thrown.Text, "Maximum call stack size exceeded"):
		return Crash{StackOverflow, "stack overflow: the calls nest deeper than the engine allows (" + thrown.Text + ")"}
	case isAbort && strings.HasPrefix(strings.ToLower(aborted), "stack overflow"):
		return Crash{StackOverflow, "Aborted(" + aborted}
	case isAbort:
		return Crash{Abort, "Aborted(" + aborted}
	}
	return Crash{Description: thrown.Text}
}

func (s Stack) explainTrap(thrown Thrown) Crash {
	// An overflowing stack comes first, since whatever it overwrote can cause any of the rest.
	for _, explain := range []func(Thrown) (Crash, bool){
		s.shadowStackOverflow, s.asyncifyOverflow, s.badCall, s.outOfBounds,
		s.failedAssert, s.rustPanic, s.zigPanic, s.labelledTrap, s.abort,
	} {
		if crash, known := explain(thrown); known {
			return crash
		}
	}
	return fromText(thrown)
}
