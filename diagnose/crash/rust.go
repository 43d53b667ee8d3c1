package crash

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wasmscope/wasmscope/diagnose/sandbox"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Without a hook, Rust for the web traps before it has formatted a panic's message. So the sandbox runs the
// program's own formatting code. The calls are known by their arguments, since a release build may have no names.

// methodsStart is the index of a trait object's first method, after its destructor, size and alignment.
const methodsStart = 3

func (s Stack) rustPanic(Thrown) (Crash, bool) {
	if s[0].trace().at.Op != objfile.OpUnreachable && !s[0].isScript("abort") {
		return Crash{}, false
	}
	for _, read := range []func(int) (string, bool){s.payloadMessage, s.argumentsMessage} {
		for i := range s.innermost() {
			if text, found := read(i); found {
				return Crash{Panic, "panic: " + text}, true
			}
		}
	}
	return Crash{Panic, "panic"}, s.hasFrame(isRustPanic)
}

func isRustPanic(f symbols.Frame) bool {
	return strings.HasPrefix(f.Function, "core::panicking::") || strings.HasPrefix(f.Function, "std::panicking::panic_with_hook")
}

// panicArguments returns the two words that a call was given before a panic's Location, if it has one there.
func (s Stack) panicArguments(i int) (first, second uint64, ok bool) {
	const maxPath = 4096
	args, known := s.arguments(i, 3)
	if !known {
		return 0, 0, false
	}
	m := s[i].memory()
	file, length := m.pointer(args[2], 0), m.pointer(args[2], 1)
	return args[0], args[1], length < maxPath && strings.HasSuffix(m.text(file, length), ".rs")
}

// payloadMessage takes the call for std's panic_with_hook(&mut dyn PanicPayload, &Location, bool, bool), and
// displays the payload.
func (s Stack) payloadMessage(i int) (string, bool) {
	if signature, _ := s[i].signatureOf(); len(signature.Params) < 4 {
		return "", false
	}
	payload, vtable, ok := s.panicArguments(i)
	if !ok {
		return "", false
	}
	w := s[i].newRustWriter()
	display := w.memory.pointer(vtable, methodsStart)
	// Such a formatter works whatever the order of its fields, of which a payload reads only the output.
	formatter := w.put(slices.Repeat([]uint64{w.vtable}, 16)...)
	ok = w.format(display, payload, formatter) && w.wrote
	return message(w.text), ok
}

// argumentsMessage is for a program with a #[panic_handler] of its own. It formats the arguments of core's
// panic_fmt(Arguments, &Location), in the form that Rust has had since 1.93.
func (s Stack) argumentsMessage(i int) (string, bool) {
	if signature, _ := s[i].signatureOf(); len(signature.Params) != 3 || s[i].name() != "core::panicking::panic_fmt" {
		return "", false
	}
	template, args, ok := s.panicArguments(i)
	if !ok {
		return "", false
	}
	w := s[i].newRustWriter()
	if args&1 != 0 {
		return w.memory.text(template, args>>1), w.memory.err == nil
	}
	ok = w.formatTemplate(template, args)
	return message(w.text), ok
}

// rustWriter is a dyn fmt::Write inside a sandbox, which collects what it is given.
type rustWriter struct {
	box          *sandbox.Sandbox
	memory       *memory
	stackPointer uint32
	vtable       uint64
	text         []byte
	wrote        bool
}

func (c Call) newRustWriter() *rustWriter {
	const writeStr, writeChar = 1<<31 + 1, 1<<31 + 2 // No table has that many slots.
	w := &rustWriter{box: c.sandbox(), memory: c.memory()}
	w.memory.source = w.box
	w.stackPointer, _ = c.Module.Wasm.GlobalIndex("__stack_pointer")
	w.vtable = w.put(0, 0, 1, writeStr, writeChar, 0)
	w.box.Slots = map[uint64]sandbox.Hook{
		writeStr: func(args []uint64) ([]uint64, error) {
			if len(args) == 3 {
				w.write(w.memory.bytes(args[1], min(args[2], maxMessage+1)))
			}
			return nil, w.memory.err
		},
		writeChar: func(args []uint64) ([]uint64, error) {
			if len(args) == 2 {
				w.write(utf8.AppendRune(nil, rune(args[1])))
			}
			return nil, nil
		},
	}
	return w
}

func (w *rustWriter) write(text []byte) {
	if w.wrote = true; len(w.text) <= maxMessage {
		w.text = append(w.text, text...)
	}
}

// put stores words on the sandbox's stack.
func (w *rustWriter) put(words ...uint64) uint64 {
	data := make([]byte, uint64(len(words))*w.memory.word)
	for i, word := range words {
		objfile.PutUint(data[uint64(i)*w.memory.word:][:w.memory.word], word)
	}
	address, err := w.box.Reserve(w.stackPointer, uint64(len(data)))
	if err == nil {
		err = w.box.WriteMemory(address, data)
	}
	if err != nil {
		w.memory.err = err
	}
	return address
}

// format calls a pointer to a fmt method. A message that is cut anyway need not be finished.
func (w *rustWriter) format(method, value, formatter uint64) bool {
	function, found := w.box.Function(method)
	if !found || w.memory.err != nil {
		return false
	}
	failed, err := w.box.Call(function, value, formatter)
	return err == nil && slices.Equal(failed, []uint64{0}) || len(w.text) > maxMessage
}

// formatTemplate does the work of core::fmt::write, which the linker drops if nothing else formats. A template
// is a run of texts and placeholders, each after a byte that says which, and ends with a zero.
func (w *rustWriter) formatTemplate(template, args uint64) bool {
	const (
		longText, placeholder                             = 0x80, 0xc0
		hasFlags, hasWidth, hasPrecision, hasIndex        = 1, 2, 4, 8
		widthIsArgument, precisionIsArgument              = 16, 32
		defaultFlags                               uint64 = ' ' | 3<<29 // fill with spaces, with no alignment
	)
	m := w.memory
	next := func(size uint64) uint64 {
		template += size
		return m.uint(template-size, size)
	}
	for index := 0; m.err == nil && m.word == 4 && len(w.text) <= maxMessage && index <= maxMessage; {
		head := next(1)
		if head == 0 {
			return m.err == nil
		}
		if head < placeholder {
			if head == longText {
				head = next(2)
			}
			w.write(m.bytes(template, head))
			template += head
			continue
		}
		field := func(present, size, absent uint64) uint64 {
			if head&present == 0 {
				return absent
			}
			return next(size)
		}
		flags, width, precision := field(hasFlags, 4, defaultFlags), field(hasWidth, 2, 0), field(hasPrecision, 2, 0)
		index = int(field(hasIndex, 2, uint64(index)))
		if head&widthIsArgument != 0 {
			width = m.pointer(args, 2*int(width)+1) & 0xffff
		}
		if head&precisionIsArgument != 0 {
			precision = m.pointer(args, 2*int(precision)+1) & 0xffff
		}
		if !w.format(m.pointer(args, 2*index+1), m.pointer(args, 2*index), w.put(w.vtable, w.vtable, flags, width|precision<<16)) {
			return false
		}
		index++
	}
	return len(w.text) > maxMessage
}
