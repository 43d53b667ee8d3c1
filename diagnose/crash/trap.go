package crash

import (
	"fmt"
	"sort"
	"strings"

	"github.com/wasmscope/wasmscope/diagnose/sandbox"
	"github.com/wasmscope/wasmscope/objfile"
)

// engineWords is V8's message without the error's class.
func engineWords(thrown Thrown) string { return strings.TrimPrefix(thrown.Text, thrown.Class+": ") }

// outOfBounds gives the address of an access outside memory.
func (s Stack) outOfBounds(thrown Thrown) (Crash, bool) {
	if !strings.Contains(thrown.Text, "memory access out of bounds") || s[0].Module == nil || len(s[0].declared().Memories) != 1 {
		return Crash{}, false
	}
	size, known := s[0].memorySize()
	if !known {
		return Crash{}, false
	}
	text := fmt.Sprintf("memory ends at %#x (%s)", size, byteCount(size))
	for _, a := range s[0].trace().accesses() {
		if a.address > size || a.size > size-a.address {
			text = fmt.Sprintf("a %s of %s at %#x, but %s", a.verb, byteCount(a.size), a.address, text)
			break
		}
	}
	return Crash{Description: engineWords(thrown) + ": " + text}, true
}

type access struct {
	verb          string
	address, size uint64
}

// accesses lists the memory that the current instruction touches, as far as its operands are known.
func (t *tracer) accesses() (known []access) {
	add := func(verb string, depth int, offset, size uint64) {
		if address, ok := t.operand(depth); ok {
			known = append(known, access{verb, address + offset, size})
		}
	}
	if size, writes := t.at.Op.Access(); size > 0 {
		pops, _, _ := t.at.Op.StackEffect()
		offset, _ := t.at.Immediate(objfile.ImmOffset)
		add(map[bool]string{false: "read", true: "write"}[writes], pops-1, offset, uint64(size))
	} else if size, ok := t.operand(0); ok && (t.at.Op == objfile.OpMemoryCopy || t.at.Op == objfile.OpMemoryFill) {
		if add("write", 2, 0, size); t.at.Op == objfile.OpMemoryCopy {
			add("read", 1, 0, size)
		}
	}
	return known
}

// memorySize finds the end of memory as the first page that cannot be read.
func (c Call) memorySize() (uint64, bool) {
	const wasmPage, mostPages = 64 << 10, 1 << 18
	unreadable := func(page int) bool { return c.Machine.ReadMemory(uint64(page)*wasmPage, make([]byte, 1)) != nil }
	pages := sort.Search(mostPages, unreadable)
	return uint64(pages) * wasmPage, pages > 0 && !unreadable(pages-1) // Every read fails once the pause is over.
}

func byteCount(n uint64) string {
	const kibibyte, mebibyte = 1 << 10, 1 << 20
	switch {
	case n == 1:
		return "1 byte"
	case n >= mebibyte && n%mebibyte == 0:
		return fmt.Sprintf("%d bytes, %d MiB", n, n/mebibyte)
	case n >= 16*kibibyte && n%kibibyte == 0:
		return fmt.Sprintf("%d bytes, %d KiB", n, n/kibibyte)
	}
	return fmt.Sprintf("%d bytes", n)
}

// badCall explains a call through a function pointer, or of a stub that the linker put in a function's place.
func (s Stack) badCall(thrown Thrown) (Crash, bool) {
	t := s[0].trace()
	if t.at.Op == objfile.OpUnreachable {
		return s[0].linkerStub()
	}
	wanted, isCall := t.signature()
	if !isCall || t.at.Op == objfile.OpCall {
		return Crash{}, false
	}
	pointer, known := t.operand(0)
	if table, _ := t.at.Immediate(objfile.ImmTable); !known || table != 0 {
		return Crash{BadCall, engineWords(thrown)}, true
	}
	function, found := s[0].sandbox().Function(pointer)
	actual, _ := s[0].Module.Wasm.Signature(function)
	text := fmt.Sprintf("call through the function pointer %#x as %s: %s", pointer, signatureText(wanted), engineWords(thrown))
	if found && !sandbox.SameSignature(actual, wanted) {
		text = fmt.Sprintf("function signature mismatch: %s is %s, but was called through a pointer as %s",
			s[0].functionName(function), signatureText(actual), signatureText(wanted))
	} else if !found && pointer == 0 {
		text = "call through a null function pointer"
	}
	return Crash{BadCall, text}, true
}

// functionName prefers the source's name for a function.
func (c Call) functionName(function uint32) string {
	if body, defined := c.Module.Wasm.BodyOf(function); defined {
		if frames := c.Module.Frames(c.Module.Wasm.Decode(body).End()); len(frames) > 0 && frames[len(frames)-1].Function != "" {
			return frames[len(frames)-1].Function
		}
	}
	if name := c.calleeName(function); name != "" {
		return name
	}
	return fmt.Sprintf("function %d", function)
}

func (c Call) linkerStub() (Crash, bool) {
	wanted, function := c.signatureOf()
	stub := c.Module.SymbolName(function)
	if name, is := strings.CutPrefix(stub, "undefined_weak:"); is {
		return Crash{BadCall, fmt.Sprintf("call of the weak function %s, which nothing defines", name)}, true
	}
	name, is := strings.CutPrefix(stub, "signature_mismatch:")
	if !is {
		if name, is = strings.CutSuffix(stub, "_bitcast_invalid"); !is {
			return Crash{}, false
		}
		name = strings.TrimPrefix(name, ".L")
	}
	defined := "defined otherwise"
	for index, other := range c.Module.Wasm.Names().Functions() {
		if actual, _ := c.Module.Wasm.Signature(index); other == name {
			defined = signatureText(actual)
		}
	}
	return Crash{BadCall, fmt.Sprintf("function signature mismatch: %s is %s, but was called as %s", name, defined, signatureText(wanted))}, true
}

func signatureText(signature objfile.Signature) string {
	list := func(types []objfile.ValueType) string {
		var names []string
		for _, t := range types {
			names = append(names, t.String())
		}
		return strings.Join(names, ", ")
	}
	if len(signature.Results) == 1 {
		return fmt.Sprintf("(%s) -> %s", list(signature.Params), signature.Results[0])
	}
	return fmt.Sprintf("(%s) -> (%s)", list(signature.Params), list(signature.Results))
}
