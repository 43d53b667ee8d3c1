package crash

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// The shadow stack is the part of linear memory that holds the variables whose address is taken. It grows down,
// and nothing guards its end: a program overwrites what lies below, and traps only when it passes address 0.

// shadowFrame is what one function takes from the shadow stack.
type shadowFrame struct {
	pointer uint32 // the global that holds the stack pointer
	size    uint64 // that its prologue takes
	// moves says that it writes the pointer back, which a small function that calls no other does not.
	moves bool
	// grows says that it takes more later, with alloca or a variable-length array.
	grows bool
}

// shadowFrame reads the function's code for what it does to the stack pointer.
func (c Call) shadowFrame() (frame shadowFrame, found bool) {
	const maxPrologue = 64
	named, isNamed := c.Module.Wasm.GlobalIndex("__stack_pointer")
	var prologue *operand
	count := 0
	c.traceUntil(func(t *tracer) bool {
		top := t.peek(0)
		if taken, lowers := top.lowering(); !found && lowers && top.inputs[0].op == objfile.OpGlobalGet && count < maxPrologue {
			if global := uint32(top.inputs[0].immediate); global == named {
				frame.pointer, frame.size, prologue, found = global, taken, top, true
			}
		}
		if t.at.Op == objfile.OpGlobalSet && t.at.Index() == named && (found || isNamed) {
			_, isConstant := top.addend()
			frame.pointer, frame.moves, found = named, true, true
			_, lowers := top.lowering()
			restores := top.op == objfile.OpLocalGet || top.op == objfile.OpGlobalGet || isConstant && !lowers
			frame.grows = frame.grows || !restores && top != prologue && (len(top.inputs) == 0 || top.inputs[0] != prologue || isSub(top.op))
		}
		count++
		return false
	})
	return frame, found
}

func isSub(op objfile.Opcode) bool { return op == objfile.OpI32Sub || op == objfile.OpI64Sub }

// addend returns the constant that the operand adds to its first input.
func (o *operand) addend() (int64, bool) {
	if !isSub(o.op) && o.op != objfile.OpI32Add && o.op != objfile.OpI64Add {
		return 0, false
	}
	amount, isConstant := o.inputs[1].constant()
	if isSub(o.op) {
		amount = -amount
	}
	return amount, isConstant
}

func (o *operand) lowering() (uint64, bool) {
	amount, isConstant := o.addend()
	return uint64(-amount), isConstant && amount < 0
}

// holder is a function that has calls on the stack.
type holder struct {
	call  Call
	frame shadowFrame
	calls uint64
}

func (h *holder) bytes() uint64 { return h.frame.size * h.calls }

// holders lists the functions that use the shadow stack, those that hold most first.
func (s Stack) holders() []*holder {
	type function struct {
		wasm    *objfile.Wasm
		ordinal int
	}
	all := map[function]*holder{}
	for _, c := range s {
		if c.Module == nil {
			continue
		}
		body, _ := c.Module.Wasm.BodyAt(c.Offset)
		key := function{c.Module.Wasm, body.Ordinal}
		if all[key] == nil {
			all[key] = &holder{call: c}
			all[key].frame, _ = c.shadowFrame()
		}
		all[key].calls++
	}
	holders := slices.DeleteFunc(slices.Collect(maps.Values(all)), func(h *holder) bool { return h.frame == shadowFrame{} })
	slices.SortFunc(holders, func(a, b *holder) int {
		return cmp.Or(cmp.Compare(b.bytes(), a.bytes()), cmp.Compare(a.call.Offset, b.call.Offset))
	})
	return holders
}

// stackBounds is where the shadow stack lies.
type stackBounds struct {
	low, high uint64
	// exact is false if static data that the module does not list may lie above low.
	exact bool
}

func (c Call) stackBounds(pointer uint32) (stackBounds, bool) {
	// Emscripten knows the bounds of each thread and fiber.
	high, hasHigh := c.result("emscripten_stack_get_base")
	if low, hasLow := c.result("emscripten_stack_get_end"); hasHigh && hasLow && low < high {
		return stackBounds{low, high, true}, true
	}
	high, known := c.Module.Wasm.InitialGlobal(pointer)
	dataStart, dataEnd, placed := c.Module.Wasm.InitialData()
	if memories := c.declared().Memories; !known || !placed || len(memories) == 0 || memories[0].Shared {
		return stackBounds{}, false
	}
	const unusedStart = 1024 // The linker leaves this much free before the data, unless the stack comes first.
	if dataStart >= high || dataEnd == 0 && high%(4*unusedStart) == 0 {
		return stackBounds{0, high, true}, true
	}
	return stackBounds{max(dataEnd, unusedStart), high, false}, dataEnd < high
}

// result runs an export that takes nothing.
func (c Call) result(export string) (uint64, bool) {
	if function, found := c.exported(export); found {
		if results, err := c.sandbox().Call(function); err == nil && len(results) == 1 {
			return results[0], true
		}
	}
	return 0, false
}

func (s Stack) shadowStackOverflow(thrown Thrown) (Crash, bool) {
	i, _ := s.firstWasm()
	top := s[i]
	if top.Module == nil {
		return Crash{}, false
	}
	global, _ := top.Module.Wasm.GlobalIndex("__stack_pointer") // Without names it is the first.
	slot, err := top.Machine.Global(global)
	bounds, bounded := top.stackBounds(global)
	if err != nil || slot.Size == 0 {
		return Crash{}, false
	}
	pointer := slot.Lo
	if own, _ := top.shadowFrame(); !own.moves && i == 0 {
		pointer -= own.size
	}
	// A pointer that has passed address 0 is far beyond the end of memory.
	m := top.memory()
	if m.bytes(pointer, 1); m.err != nil && m.signed(pointer) < 0 && strings.Contains(thrown.Text, "out of bounds") {
		if holders := s.holders(); len(holders) > 0 && bounded {
			return Crash{StackOverflow, describeOverflow(top, bounds, bounds.high-uint64(m.signed(pointer)), holders)}, true
		} else if len(holders) > 0 {
			return Crash{StackOverflow, "stack overflow: " + holders[0].String() + "; " + top.stackFlag()}, true
		}
	}
	if !bounded || pointer >= bounds.low {
		return Crash{}, false
	}
	// A program may run on a stack of its own making, so the calls must account for the distance.
	holders, used := s.holders(), bounds.high-pointer
	if held(holders) < used/2 {
		return Crash{}, false
	}
	return Crash{StackOverflow, describeOverflow(top, bounds, used, holders) + ". It overwrote the data below it, and then: " + engineWords(thrown)}, true
}

func held(holders []*holder) (total uint64) {
	for _, h := range holders {
		total += h.bytes()
	}
	return total
}

func (h *holder) String() string {
	_, function := h.call.signatureOf()
	name := h.call.functionName(function)
	if h.calls == 1 {
		return fmt.Sprintf("%s holds %d bytes", name, h.frame.size)
	}
	return fmt.Sprintf("%s holds %d bytes in each of %d calls", name, h.frame.size, h.calls)
}

func describeOverflow(top Call, bounds stackBounds, used uint64, holders []*holder) string {
	size := byteCount(bounds.high - bounds.low)
	if !bounds.exact {
		size = "at most " + size
	}
	text := fmt.Sprintf("stack overflow: the stack (%s) is used up; ", size)
	if held(holders) >= used/2 {
		return text + holders[0].String() + "; " + top.stackFlag()
	}
	var growing []string
	for _, h := range holders {
		if _, function := h.call.signatureOf(); h.frame.grows {
			growing = append(growing, h.call.functionName(function))
		}
	}
	if len(growing) > 0 {
		return text + fmt.Sprintf("%s takes room with alloca or a variable-length array; %s", strings.Join(growing, " or "), top.stackFlag())
	}
	return text + fmt.Sprintf("the calls on it hold only %d bytes, so the rest was leaked, as when an exception leaves WebAssembly "+
		"and nothing restores __stack_pointer. It would only last longer if you %s", held(holders), top.stackFlag())
}

// stackFlag says how the module's toolchain makes a larger stack.
func (c Call) stackFlag() string {
	flag := "-Wl,-z,stack-size=BYTES"
	var language string
	for _, producer := range c.Module.Wasm.Producers() {
		if producer.Field == "language" && (producer.Name == "Rust" || producer.Name == "Zig") {
			language = producer.Name
		}
	}
	_, isEmscripten := c.exported("emscripten_stack_get_current")
	frames := c.frames()
	switch {
	case isEmscripten && c.declared().Memories[0].Shared:
		flag = "-sSTACK_SIZE=BYTES, or -sDEFAULT_PTHREAD_STACK_SIZE=BYTES for a thread"
	case isEmscripten:
		flag = "-sSTACK_SIZE=BYTES"
	case language == "Rust":
		flag = "-C link-arg=-zstack-size=BYTES"
	case language == "Zig" || len(frames) > 0 && strings.HasSuffix(frames[0].File, ".zig"):
		flag = "--stack BYTES"
	}
	return "enlarge it with " + flag
}

// asyncifyOverflow explains the trap of the functions that Asyncify adds, each of which checks that the calls
// it saved fitted their buffer. A global points to the position in that buffer, and then to its end.
func (s Stack) asyncifyOverflow(Thrown) (Crash, bool) {
	if s[0].Module == nil {
		return Crash{}, false
	}
	_, function := s[0].signatureOf()
	isCheck := slices.ContainsFunc([]string{"start_unwind", "stop_unwind", "start_rewind", "stop_rewind"}, func(name string) bool {
		index, found := s[0].exported("asyncify_" + name)
		return found && index == function
	})
	if !isCheck {
		return Crash{}, false
	}
	read := s[0].traceUntil(func(t *tracer) bool { return t.at.Op == objfile.OpGlobalGet }).at
	data, err := s[0].Machine.Global(read.Index())
	m := s[0].memory()
	position, end := m.pointer(data.Lo, 0), m.pointer(data.Lo, 1)
	if err != nil || m.err != nil || position <= end {
		return Crash{}, false
	}
	return Crash{StackOverflow, fmt.Sprintf("Asyncify's stack overflowed: the calls that it saves need %s more than it has; "+
		"enlarge it with -sASYNCIFY_STACK_SIZE=BYTES", byteCount(position-end))}, true
}
