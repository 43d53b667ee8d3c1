package instrument

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// Poison is the byte that fills freed blocks and the margins around live ones. An access that meets it asks the
// agent, which knows whether the byte is poison or the program's own data. So there is no shadow memory to share
// among threads and side modules. No UTF-8 text holds this byte, and few numbers have it as their highest.
const Poison = 0xf7

// shortestMargin is the fewest bytes of poison that the agent puts beside a block.
const shortestMargin = 16

// nullPage is how far linkers keep data from address 0, unless told otherwise.
const nullPage = 1024

// The flags that hookAccess and hookRange take.
const (
	accessWrites = 1 << iota
	accessScansWords
)

// memoryChecker adds the code for memory checks.
type memoryChecker struct {
	*rewriter
	origins   origins
	stack     stackChecker
	contexts  contexts
	allocator *allocator // nil if the module has none
	nullEnd   uint64
	// The addresses below nullEnd hold poison too, which spares each access a second test. But Emscripten's debug
	// builds keep their own markers there, and a side module cannot know whether its main module does.
	poisonsNull bool

	access, accessRange, exit uint32 // functions
}

func newMemoryChecker(r *rewriter) *memoryChecker {
	m := &memoryChecker{rewriter: r, contexts: newContexts(r)}
	m.access, m.exit = r.addRelay(hookAccess, 4), r.addRelay(hookExit, 0)
	m.stack = newStackChecker(r)
	m.origins.stackPointer, m.origins.hasStackPointer = m.stack.pointer, m.stack.found
	// Without a stack in memory this is not a C-like program, and low addresses may be in use.
	if m.stack.found {
		m.nullEnd = nullPage
		if start, end, _ := r.wasm.InitialData(); end > 0 {
			m.nullEnd = min(start, nullPage)
		}
	} else {
		r.unchecked = append(r.unchecked, "null and the stack are not checked: the module has no stack pointer that can be found")
	}
	m.poisonsNull = !m.stack.hasEnd && !r.wasm.IsRelocatable() && !r.hasExport("emscripten_stack_get_end")
	m.accessRange, m.allocator = m.addRangeCheck(), findAllocator(m)
	return m
}

// addRangeCheck adds a function of an address, a length and flags. It looks at a short range itself, since most
// copies are short and calling the agent costs more than they do.
func (m *memoryChecker) addRangeCheck() uint32 {
	const address, length, flags, at = 0, 1, 2, 3
	const shortRange = 512
	code := m.newCode()
	code.get(length).size(1).math(subtract).tee(at).size(shortRange).math(below)
	code.get(address).size(m.nullEnd).math(notBelow).op(objfile.OpI32And).when()
	// The loop goes backwards from the last byte, and ends at the first.
	code.op(objfile.OpLoop).number(noResult)
	code.get(address).get(at).math(add).loadByte(0).i32(Poison).op(opI32Eq).op(objfile.OpBrIf).number(1)
	code.get(at).size(shortestMargin).math(subtract).tee(at).size(shortRange).math(below).op(objfile.OpBrIf).number(0).end()
	code.get(address).loadByte(0).i32(Poison).op(opI32Eq).op(objfile.OpBrIf).number(0)
	code.op(objfile.OpReturn).end()
	code.get(address).get(length).get(flags).call(m.addRelay(hookRange, 3))
	return m.addFunction(types{m.address, m.address, m.address}, nil, types{m.address}, code)
}

func (m *memoryChecker) enter(b *bodyWriter, body objfile.Body) {
	m.origins.reset(b, body)
	if m.allocator != nil {
		m.allocator.enter(b)
	}
	m.contexts.enter(b)
	m.origins.scansWords = m.origins.scansWords || slices.Contains(vectorScanners, m.functionName(b.function))
}

// vectorScanners are the functions of C libraries that may read a whole aligned vector to look at part of it.
var vectorScanners = strings.Fields("strlen strnlen memchr memrchr __memrchr strchrnul __strchrnul strspn strcspn strcmp memcmp")

// needsCheck reports whether the current instruction's address could be wrong.
func (m *memoryChecker) needsCheck(b *bodyWriter, a *access, offset uint64) bool {
	address := m.origins.operand(len(a.operands) - 1)
	if address.kind == fromConstant {
		if a.writes && m.allocator != nil {
			m.allocator.noteStaticWrite(b.function, address.value+offset)
		}
		return address.value+offset < m.nullEnd
	}
	return !address.inFrame()
}

// checkAccess looks at the last byte of an access, which is the first to leave a block.
func (m *memoryChecker) checkAccess(b *bodyWriter, a *access, address uint32, offset uint64) {
	if a.atomic {
		// A misaligned one traps as such, which the check must not forestall with a trap of its own.
		b.get(address).size(offset).math(add).size(a.size - 1).math(and).math(isZero).when()
		defer b.end()
	}
	b.get(address).loadByte(offset + a.size - 1).i32(Poison).op(opI32Eq)
	if offset < m.nullEnd && !m.poisonsNull {
		b.get(address).size(m.nullEnd - offset).math(below).op(opI32Or)
	}
	var flags uint64
	if a.writes {
		flags = accessWrites
	} else if m.origins.scansWords {
		flags = accessScansWords
	}
	b.when().get(address).size(offset).size(a.size).size(flags).callAndLand(m.access).end()
}

// checkRange takes an address and a length off the stack.
func (m *memoryChecker) checkRange(b *bodyWriter, writes bool) {
	var flags uint64
	if writes {
		flags = accessWrites
	}
	b.size(flags).callAndLand(m.accessRange)
}

func (m *memoryChecker) beforeCall(b *bodyWriter, toImport bool) {
	if toImport && m.endsProgram(b.in.Index()) {
		b.callAndLand(m.exit)
	}
	if m.allocator != nil && b.in.Op == objfile.OpCall {
		m.allocator.noteCall(b.function, b.in.Index())
	}
	m.contexts.beforeCall(b)
}

func (m *memoryChecker) afterCall(b *bodyWriter) { m.contexts.afterCall(b) }

func (m *memoryChecker) endsProgram(imported uint32) bool {
	name := m.functionName(imported)
	for _, i := range m.iface.Imports {
		if i.Kind == objfile.ExternFunction && i.Index == imported && name == "" {
			name = i.Name
		}
	}
	return name == "exit" || strings.HasSuffix(name, "proc_exit")
}

func (m *memoryChecker) finish(manifest *Manifest) {
	manifest.NullEnd, manifest.PoisonsNull = m.nullEnd, m.poisonsNull
	m.stack.finish(manifest, m.allocator != nil && m.allocator.family.hasOtherEntries)
	if m.allocator != nil {
		m.allocator.finish(manifest)
	}
	for i, export := range m.iface.Exports {
		signature, _ := m.wasm.Signature(export.Index)
		switch {
		case export.Kind != objfile.ExternFunction:
		case export.Name == "_start" && len(signature.Params)+len(signature.Results) == 0:
			// A WASI program that succeeds just returns.
			m.exports[i].Index = m.addFunction(nil, nil, nil, m.newCode().call(export.Index).call(m.exit))
		case export.Name == "main" || export.Name == "__main_argc_argv":
			manifest.HasMain = true
		}
	}
}
