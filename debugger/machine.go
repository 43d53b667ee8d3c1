package debugger

import (
	"context"
	_ "embed" // for the frame's script
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

const (
	// slotsPerRead is how many locals, globals or operands one round trip fetches. Unoptimised code can have
	// tens of thousands of locals, of which debug information names the first few.
	slotsPerRead = 128
	// A frame lies just above the stack pointer, or just below in a function that calls no other.
	stackBelow, stackAbove = 1 << 10, 3 << 10
)

// frameScript is the JavaScript that reads and writes a paused frame.
//
//go:embed frame.js
var frameScript string

type slotKind string

const (
	localSlots   slotKind = "locals"
	globalSlots  slotKind = "globals"
	operandSlots slotKind = "stack"
)

type slotRun struct {
	kind  slotKind
	first uint32
}

// machine reads one paused WebAssembly frame. Frames do not share one, because two instances of a module
// can be on one stack with different memories.
type machine struct {
	call         *callFrame
	stackPointer uint32 // the index of that global
	memory       PageCache

	mu     sync.Mutex
	writes int64 // the session's count when the caches were filled
	slots  map[slotRun][]string
}

func newMachine(call *callFrame, stackPointer uint32) *machine {
	m := &machine{call: call, stackPointer: stackPointer}
	m.memory.Fetch = func(address uint64, size int) (data []byte, err error) {
		err = m.run(&data, "read", address, size)
		return data, err
	}
	return m
}

// run calls one of frameScript's operations on the scope objects that came with the pause. Evaluating in the
// frame would make V8 collect its locals again each time, which in a large function takes tens of milliseconds.
func (m *machine) run(into any, operation string, values ...any) error {
	c := m.call
	arguments := []cdp.Params{{}, {}, {"value": operation}, {"value": values}}
	for i, kind := range []string{"local", "wasm-expression-stack"} {
		if found := c.scope(kind); found != nil {
			arguments[i]["objectId"] = found.Object.ObjectID
		}
	}
	module := c.scope("module")
	if module == nil {
		return errors.New("V8 shows nothing of this frame")
	}
	return c.pause.evaluate(c.pause.ctx, "Runtime.callFunctionOn", cdp.Params{
		"objectId": module.Object.ObjectID, "functionDeclaration": c.pause.thread.session.own(frameScript), "arguments": arguments,
	}, into)
}

// refresh makes the first round trip, which fetches all that most frames need. It is made again after a write.
func (m *machine) refresh() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.call.pause
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	writes := p.thread.session.writes.Load()
	if m.slots != nil && writes == m.writes {
		return nil
	}
	var reply struct {
		Locals, Globals, Stack []string
		At                     uint64
		Memory                 []byte
	}
	if err := m.run(&reply, "first", slotsPerRead, m.stackPointer, stackBelow, stackAbove, pageSize); err != nil {
		return err
	}
	m.writes = writes
	m.slots = map[slotRun][]string{{localSlots, 0}: reply.Locals, {globalSlots, 0}: reply.Globals, {operandSlots, 0}: reply.Stack}
	m.memory.Clear()
	m.memory.prefill(reply.At, reply.Memory)
	return nil
}

func (m *machine) slot(kind slotKind, index uint32) (dwarfeval.Slot, error) {
	if kind != globalSlots && m.call.scope("local") == nil {
		return dwarfeval.Slot{}, errors.New("V8 optimised this call before the debugger attached, so it has no locals")
	}
	if err := m.refresh(); err != nil {
		return dwarfeval.Slot{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	key := slotRun{kind, index - index%slotsPerRead}
	run, known := m.slots[key]
	if !known {
		if err := m.run(&run, "slots", kind, key.first, slotsPerRead); err != nil {
			return dwarfeval.Slot{}, err
		}
		m.slots[key] = run
	}
	if int(index-key.first) >= len(run) {
		return dwarfeval.Slot{}, fmt.Errorf("the frame has no %s[%d]", kind, index)
	}
	valueType, value, _ := strings.Cut(run[index-key.first], ":")
	return ParseSlot(valueType, value)
}

func (m *machine) Local(i uint32) (dwarfeval.Slot, error)   { return m.slot(localSlots, i) }
func (m *machine) Global(i uint32) (dwarfeval.Slot, error)  { return m.slot(globalSlots, i) }
func (m *machine) Operand(i uint32) (dwarfeval.Slot, error) { return m.slot(operandSlots, i) }

func (m *machine) ReadMemory(address uint64, buffer []byte) error {
	if err := m.refresh(); err != nil {
		return err
	}
	return m.memory.ReadMemory(address, buffer)
}

// maxWriteChunk keeps a command well under the size that Chrome's socket accepts.
const maxWriteChunk = 256 << 10

func (m *machine) WriteMemory(address uint64, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	if address > maxAddress {
		return outOfBounds(address, len(data))
	}
	defer m.call.pause.thread.session.writes.Add(1)
	for done := 0; done < len(data); done += maxWriteChunk {
		chunk := data[done:min(len(data), done+maxWriteChunk)]
		var fits bool
		if err := m.run(&fits, "write", address+uint64(done), chunk, address+uint64(len(data))); err != nil {
			return err
		}
		if !fits {
			return outOfBounds(address, len(data))
		}
	}
	return nil
}

// ParseSlot reads a WebAssembly value as V8 prints it: a number for "i32", "i64", "f32" and "f64", and
// "i32x4 0x1 0x2 0x3 0x4" for "v128". Any other type is a reference, which has no bits.
func ParseSlot(valueType, value string) (dwarfeval.Slot, error) {
	switch valueType {
	case "i32":
		n, err := strconv.ParseInt(value, 10, 64)
		return dwarfeval.Slot{Size: 4, Lo: uint64(uint32(n))}, err
	case "i64":
		n, err := strconv.ParseInt(strings.TrimSuffix(value, "n"), 10, 64)
		return dwarfeval.Slot{Size: 8, Lo: uint64(n)}, err
	case "f32":
		x, err := strconv.ParseFloat(value, 32)
		return dwarfeval.Slot{Size: 4, Lo: uint64(math.Float32bits(float32(x)))}, err
	case "f64":
		x, err := strconv.ParseFloat(value, 64)
		return dwarfeval.Slot{Size: 8, Lo: math.Float64bits(x)}, err
	case "v128":
		lanes := strings.Split(value, " 0x") // after "i32x4"
		if len(lanes) != 5 {
			return dwarfeval.Slot{}, fmt.Errorf("%q is not four lanes", value)
		}
		lo, loErr := strconv.ParseUint(fmt.Sprintf("%08s%08s", lanes[2], lanes[1]), 16, 64)
		hi, hiErr := strconv.ParseUint(fmt.Sprintf("%08s%08s", lanes[4], lanes[3]), 16, 64)
		return dwarfeval.Slot{Size: 16, Lo: lo, Hi: hi}, errors.Join(loErr, hiErr)
	}
	return dwarfeval.Slot{}, nil
}
