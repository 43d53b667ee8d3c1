package crash

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
)

// cppException is a thrown C++ object. Its type is laid out as the Itanium ABI says.
type cppException struct {
	call             Call // one that can read it
	object, typeInfo uint64
	// unwind is the header that a WebAssembly exception carries, or 0 for one that JavaScript throws.
	unwind uint64
	// tag is the WebAssembly exception's, in the module of call. Otherwise it is known by its name.
	tag    uint32
	hasTag bool
}

// exceptionInFlight returns the C++ exception that the innermost call is throwing, if any.
func (s Stack) exceptionInFlight() (*cppException, bool) {
	i, _ := s.firstWasm()
	c := s[i]
	if c.Module == nil {
		return nil, false
	}
	if at := slices.IndexFunc(s[:i], func(c Call) bool { return c.isScript("___cxa_throw", "___cxa_rethrow", "___resumeException") }); at >= 0 {
		text, err := s[at].Script.Evaluate("String(exceptionLast?.excPtr ?? exceptionLast)")
		object, _ := strconv.ParseUint(text, 10, 64)
		m := c.memory()
		const typeBeforeObject = -5
		return &cppException{call: c, object: object, typeInfo: m.pointer(object, typeBeforeObject)}, err == nil && object != 0 && m.err == nil
	}
	if !s[i:min(len(s), i+2)].has("__cxa_throw", "__cxa_rethrow", "__cxa_rethrow_primary_exception") {
		return nil, false
	}
	// With assertions, Emscripten throws from JavaScript, so that the exception has a stack trace.
	t, e := c.trace(), &cppException{call: c}
	e.tag, e.hasTag = t.at.Index(), t.at.Op == objfile.OpThrow
	if !e.hasTag && !s[0].isScript("___throw_exception_with_stack_trace") {
		return nil, false
	}
	var known bool
	if e.unwind, known = t.operand(0); !known {
		return nil, false
	}
	return e, e.readUnwindHeader()
}

// readUnwindHeader finds the object and its type from the end of libc++abi's __cxa_exception.
func (e *cppException) readUnwindHeader() bool {
	const (
		headerSize         = 32
		primary, dependent = "\x00++CGNLC", "\x01++CGNLC" // "CLNGC++" and a kind, as a little-endian number
	)
	m := e.call.memory()
	typeAt, primaryAt := -12, -1
	if m.word == 8 {
		typeAt, primaryAt = -10, -11
	}
	class := string(m.bytes(e.unwind, 8))
	if e.object, e.typeInfo = e.unwind+headerSize, m.pointer(e.unwind, typeAt); class == dependent {
		e.object = m.pointer(e.unwind, primaryAt)
	}
	return m.err == nil && (class == primary || class == dependent)
}

func (s Stack) judgeException(thrown Thrown, e *cppException) Verdict {
	if thrown.IsTrap() {
		return Verdict{Crash: Crash{Exception, "uncaught " + e.String() + " (nothing can catch it without -fwasm-exceptions or -fexceptions)"}, Fatal: true}
	}
	switch fate := s.fate(thrown, e); fate {
	case caught:
		return Verdict{}
	case terminates:
		text := "uncaught " + e.String() + " (it leaves a noexcept function or a destructor, so std::terminate is called)"
		return Verdict{Crash: Crash{Exception, text}, Fatal: true, WillAbort: true}
	default:
		return Verdict{Crash: Crash{Exception, "uncaught " + e.String()}, Fatal: fate == escapes}
	}
}

// String gives the exception's type, and its message or value if it has one.
func (e *cppException) String() string {
	m := e.call.memory()
	mangled := m.mangledName(e.typeInfo)
	text := "exception " + typeName(mangled)
	if what, has := e.what(); has {
		return text + ": " + what
	}
	switch mangled {
	case "i", "l":
		text += fmt.Sprintf(": %d", int32(m.uint(e.object, 4)))
	case "j", "m":
		text += fmt.Sprintf(": %d", m.uint(e.object, 4))
	case "PKc", "Pc":
		text += ": " + m.cString(m.pointer(e.object, 0))
	}
	return text
}

func (m *memory) mangledName(typeInfo uint64) string {
	return strings.TrimPrefix(m.cString(m.pointer(typeInfo, 1)), "*")
}

func typeName(mangled string) string {
	const maxLengthLog2 = 12
	name, err := demangle.ToString("_ZTS"+mangled, demangle.LLVMStyle, demangle.MaxLength(maxLengthLog2))
	if err != nil {
		return "of an unknown type"
	}
	return dwarfeval.SourceName(strings.TrimPrefix(name, "typeinfo name for "))
}

// what calls the method of that name, if the exception is a std::exception.
func (e *cppException) what() (string, bool) {
	const whatSlot = 2 // after the two destructors
	for _, part := range e.parts() {
		if part.mangled != "St9exception" {
			continue
		}
		box, m := e.call.sandbox(), e.call.memory()
		m.source = box
		if stackPointer, found := e.call.Module.Wasm.GlobalIndex("__stack_pointer"); found {
			_, m.err = box.Reserve(stackPointer, 0)
		}
		if method, found := box.Function(m.pointer(m.pointer(part.address, 0), whatSlot)); found {
			if results, err := box.Call(method, part.address); err == nil && len(results) == 1 {
				return m.cString(results[0]), m.err == nil
			}
		}
	}
	return "", false
}

// part is an object, or one of its public bases.
type part struct {
	mangled           string
	address, typeInfo uint64
}

// parts lists the exception and its bases. Each type_info is an object whose own class tells how it lists them.
func (e *cppException) parts() []part {
	const (
		maxParts                      = 256
		isVirtual, isPublic, flagBits = 1, 2, 8
	)
	m := e.call.memory()
	parts := []part{{address: e.object, typeInfo: e.typeInfo}}
	for i := 0; i < min(len(parts), maxParts) && m.err == nil; i++ {
		p := parts[i]
		parts[i].mangled = m.mangledName(p.typeInfo)
		switch m.mangledName(m.pointer(m.pointer(p.typeInfo, 0), -1)) {
		case "N10__cxxabiv120__si_class_type_infoE":
			parts = append(parts, part{address: p.address, typeInfo: m.pointer(p.typeInfo, 2)})
		case "N10__cxxabiv121__vmi_class_type_infoE":
			counts := p.typeInfo + 2*m.word
			for n := range int(min(m.uint(counts+4, 4), maxParts)) {
				base, flags := m.pointer(counts+8, 2*n), m.signed(m.pointer(counts+8, 2*n+1))
				offset := flags >> flagBits
				if flags&isVirtual != 0 {
					offset = m.signed(m.pointer(m.pointer(p.address, 0)+uint64(offset), 0))
				}
				if flags&isPublic != 0 {
					parts = append(parts, part{address: p.address + uint64(offset), typeInfo: base})
				}
			}
		}
	}
	return parts
}
