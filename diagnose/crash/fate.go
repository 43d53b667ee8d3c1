package crash

import (
	"errors"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/diagnose/sandbox"
	"github.com/wasmscope/wasmscope/objfile"
)

// V8 predicts only whether the nearest JavaScript handler exists. A WebAssembly handler is invisible to it, and
// most handlers that compilers write only clean up, or catch another type. So each frame's handlers are run in
// a sandbox, until one of them keeps the exception.

// fate is where an exception will end.
type fate int

const (
	undecided  fate = iota // JavaScript may catch it, or a handler could not be followed
	caught                 // by WebAssembly
	terminates             // in std::terminate
	escapes                // nothing will catch it
)

var (
	errCaught     = errors.New("the exception is caught")
	errTerminates = errors.New("the exception ends in std::terminate")
	errUndecided  = errors.New("it is not known whether the handler takes the exception")
)

// fate follows an exception outwards. It is JavaScript's or another language's if e is nil.
func (s Stack) fate(thrown Thrown, e *cppException) fate {
	first, _ := s.firstWasm()
	// misled says that V8 has predicted from a handler that only passes the exception on.
	misled := false
	for i := first; i < len(s); i++ {
		switch c := s[i]; {
		case c.Script == nil:
			if err := s.runHandlers(i, e); errors.Is(err, errTerminates) {
				return terminates
			} else if err == nil || errors.Is(err, errCaught) {
				return caught
			} else if !errors.Is(err, sandbox.ErrRethrow) {
				return undecided
			}
		case thrown.Uncaught:
		case c.isScript("callMain", "callUserCallback", "invokeEntryPoint"):
			return escapes // Emscripten ends the program.
		case c.isInvoke() || c.Script.isRuntime():
			misled = true
		case c.Script.mayCatch():
			return undecided
		}
	}
	if thrown.Uncaught || misled && !slices.ContainsFunc(s, func(c Call) bool { return c.Script != nil && c.Script.mayReject() }) {
		return escapes
	}
	return undecided
}

// isInvoke reports whether the call is the JavaScript through which Emscripten makes a call that has a handler,
// unless exceptions are WebAssembly's own.
func (c Call) isInvoke() bool {
	return c.Script != nil && strings.HasPrefix(c.Script.Function, "invoke_")
}

func (s Stack) runHandlers(i int, e *cppException) error {
	c := s[i]
	if c.Module == nil {
		return errUndecided
	}
	pad := &landingPad{call: c, exception: e, box: c.sandbox()}
	pad.box.Intercept = pad.intercept
	if i > 0 && s[i-1].isInvoke() && e != nil {
		if _, err := pad.runExport("setThrew", 1, 0); err != nil {
			return err
		}
		return pad.box.Resume(c.Machine, c.Offset)
	}
	if _, mayCatch := c.Module.Wasm.Section(objfile.SectionTag); !mayCatch && !c.importsTag() {
		return sandbox.ErrRethrow
	}
	thrown := sandbox.Exception{Has: func(tag uint32) (bool, error) { return s.hasTag(c, tag, e) }}
	if e != nil {
		thrown.Payload = e.unwind
	}
	return pad.box.Unwind(c.Machine, c.Offset, thrown)
}

func (c Call) importsTag() bool {
	return slices.ContainsFunc(c.declared().Imports, func(i objfile.Import) bool { return i.Kind == objfile.ExternTag })
}

// hasTag reports whether the exception in flight has a tag of a call's module.
func (s Stack) hasTag(c Call, tag uint32, e *cppException) (bool, error) {
	name := c.tagName(tag)
	thrower := s[0].trace().at
	switch {
	case thrower.Op == objfile.OpThrow && s[0].Module == c.Module:
		return thrower.Index() == tag, nil
	case e != nil:
		return name == "__cpp_exception" && e.unwind != 0, nil
	case thrower.Op == objfile.OpThrow:
		return name != "" && name == s[0].tagName(thrower.Index()), nil
	case thrower.Op == objfile.OpNop && (name == "" || name == "__cpp_exception" || name == "__c_longjmp"):
		return false, nil // JavaScript threw, and has no such tag to throw with.
	}
	return false, errUndecided
}

// tagName is empty for a tag that the module keeps to itself.
func (c Call) tagName(tag uint32) string {
	for _, imported := range c.declared().Imports {
		if imported.Kind == objfile.ExternTag && imported.Index == tag {
			return imported.Name
		}
	}
	for _, export := range c.declared().Exports {
		if export.Kind == objfile.ExternTag && export.Index == tag {
			return export.Name
		}
	}
	return ""
}

// landingPad runs one frame's handlers. It makes only the calls that choose between them, since destructors
// have no say in that.
type landingPad struct {
	call      Call
	exception *cppException
	box       *sandbox.Sandbox
	choosing  bool   // a call is running that chooses, with all that it calls
	selector  uint64 // the type that Emscripten's JavaScript has chosen
}

func (p *landingPad) intercept(function uint32) sandbox.Hook {
	if p.choosing {
		return nil
	}
	name := p.call.calleeName(function)
	return func(args []uint64) ([]uint64, error) {
		switch {
		case name == "":
			return nil, errUndecided
		case name == "__cxa_begin_catch", name == "__wasm_setjmp_test" && p.exception == nil:
			return nil, errCaught
		case name == "__clang_call_terminate", name == "std::terminate":
			return nil, errTerminates
		case name == "__resumeException":
			return nil, sandbox.ErrRethrow
		case name == "_Unwind_CallPersonality":
			return p.run(function, args...)
		case name == "llvm_eh_typeid_for":
			return args, nil
		case name == "getTempRet0", name == "_emscripten_tempret_get":
			return []uint64{p.selector}, nil
		case strings.HasPrefix(name, "__cxa_find_matching_catch_") && p.exception != nil:
			return []uint64{p.exception.object}, p.chooseCatch(args)
		}
		return nil, nil
	}
}

func (p *landingPad) run(function uint32, args ...uint64) ([]uint64, error) {
	p.choosing = true
	defer func() { p.choosing = false }()
	return p.box.Call(function, args...)
}

func (p *landingPad) runExport(name string, args ...uint64) ([]uint64, error) {
	function, found := p.call.exported(name)
	if !found {
		return nil, errUndecided
	}
	return p.run(function, args...)
}

// chooseCatch stands in for the JavaScript that picks the first of a handler's types that fits. Zero fits all.
func (p *landingPad) chooseCatch(types []uint64) error {
	e, word := p.exception, p.call.memory().word
	p.selector = e.typeInfo
	for _, wanted := range types {
		if wanted == 0 || wanted == e.typeInfo {
			break
		}
		stackPointer, _ := p.call.Module.Wasm.GlobalIndex("__stack_pointer")
		adjusted, err := p.box.Reserve(stackPointer, word)
		object := make([]byte, word)
		objfile.PutUint(object, e.object)
		if err = errors.Join(err, p.box.WriteMemory(adjusted, object)); err != nil {
			return err
		}
		if fits, err := p.runExport("__cxa_can_catch", wanted, e.typeInfo, adjusted); err != nil {
			return err
		} else if !slices.Equal(fits, []uint64{0}) {
			p.selector = wanted
			break
		}
	}
	// Where the optimiser has inlined the getter, the code reads the choice from a global.
	_, _ = p.runExport("_emscripten_tempret_set", p.selector)
	return nil
}
