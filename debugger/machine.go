package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

const (
	// slotsPerRead is how many locals, globals or operands one round trip fetches. Unoptimised code can have
	// tens of thousands of locals, of which debug information names the first few.
	slotsPerRead = 128
	// A frame lies just above the stack pointer, or just below in a function that calls no other.
	stackBelow, stackAbove = 1 << 10, 3 << 10
	// sharedLifetime is how long a value that is being shown may use what was read of shared memory.
	sharedLifetime = 50 * time.Millisecond
)

type slotRun struct {
	kind  backend.SlotKind
	first uint32
}

// readCache holds what has been read of one paused call.
type readCache struct {
	call         *call
	stackPointer uint32 // the index of that global

	mu      sync.Mutex
	current *reading // nil before the first read
}

// reading is what has been read of a call since the program was last written to.
type reading struct {
	writes int64 // the session's count of writes when the reading began
	shared bool  // other threads can write to the memory at any time
	memory PageCache

	// The cache's mutex guards the rest.
	slots map[slotRun][]backend.Slot
	moves int64     // the session's count of moves when the cached memory was last cleared
	since time.Time // when that was
}

func newReadCache(c *call) *readCache {
	cache := &readCache{call: c} // The linker puts the stack pointer first, unless it is imported.
	if c.module.wasm != nil {
		cache.stackPointer, _ = c.module.wasm.GlobalIndex("__stack_pointer")
	}
	return cache
}

// expireShared makes the next read of shared memory go to the program.
func (c *readCache) expireShared() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != nil {
		c.current.since = time.Time{}
	}
}

// fresh returns the current reading, or nil if a write has put it out of date. It clears shared memory that may have changed.
func (c *readCache) fresh() *reading {
	s := c.call.thread.session
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.current
	if r == nil || r.writes != s.writes.Load() {
		return nil
	}
	if moves := s.moves.Load(); r.shared && (r.moves != moves || time.Since(r.since) > sharedLifetime) {
		r.memory.Clear()
		r.moves, r.since = moves, time.Now()
	}
	return r
}

// machine implements [dwarfeval.Machine] for a paused call. It fails once the stop's life or the reader's context ends.
type machine struct {
	*readCache
	life, ctx context.Context
}

// check says why the program can no longer be read.
func (m machine) check() error { return cmp.Or(context.Cause(m.life), context.Cause(m.ctx)) }

// reading returns the current reading. A new one begins with a round trip that fetches all that most frames need.
func (m machine) reading() (*reading, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	if r := m.fresh(); r != nil {
		return r, nil
	}
	s := m.call.thread.session
	r := &reading{writes: s.writes.Load(), moves: s.moves.Load()}
	glance, err := m.call.Frame.Glance(m.ctx, backend.GlanceRequest{
		Slots: slotsPerRead, StackPointer: m.stackPointer, Below: stackBelow, Above: stackAbove, PageSize: pageSize,
	})
	if err != nil {
		return nil, err
	}
	r.shared, r.since = glance.Shared, time.Now()
	r.slots = map[slotRun][]backend.Slot{{backend.Locals, 0}: glance.Locals, {backend.Globals, 0}: glance.Globals, {backend.Operands, 0}: glance.Stack}
	r.memory.prefill(glance.At, glance.Memory)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.current = r
	return r, nil
}

func (m machine) slot(kind backend.SlotKind, index uint32) (dwarfeval.Slot, error) {
	if kind != backend.Globals && !m.call.Frame.HasLocals() {
		return dwarfeval.Slot{}, errors.New("V8 optimised this call before the debugger attached, so it has no locals")
	}
	r, err := m.reading()
	if err != nil {
		return dwarfeval.Slot{}, err
	}
	key := slotRun{kind, index - index%slotsPerRead}
	m.mu.Lock()
	run, known := r.slots[key]
	m.mu.Unlock()
	if !known {
		if run, err = m.call.Frame.Slots(m.ctx, kind, key.first, slotsPerRead); err != nil {
			return dwarfeval.Slot{}, err
		}
		m.mu.Lock()
		r.slots[key] = run
		m.mu.Unlock()
	}
	if kind == backend.Locals && key.first == 0 && len(run) == 0 {
		return dwarfeval.Slot{}, errors.New("V8 shows no locals here; to have them at an access out of bounds, start Node with --disable-wasm-trap-handler")
	}
	if int(index-key.first) >= len(run) {
		return dwarfeval.Slot{}, fmt.Errorf("the frame has no %s[%d]", kind, index)
	}
	return slotOf(run[index-key.first])
}

func slotOf(text backend.Slot) (dwarfeval.Slot, error) {
	valueType, value, _ := strings.Cut(string(text), ":")
	return ParseSlot(valueType, value)
}

func (m machine) Local(i uint32) (dwarfeval.Slot, error)   { return m.slot(backend.Locals, i) }
func (m machine) Global(i uint32) (dwarfeval.Slot, error)  { return m.slot(backend.Globals, i) }
func (m machine) Operand(i uint32) (dwarfeval.Slot, error) { return m.slot(backend.Operands, i) }

func (m machine) ReadMemory(address uint64, buffer []byte) error {
	r, err := m.reading()
	if err != nil {
		return err
	}
	return r.memory.read(address, buffer, func(address uint64, size int) ([]byte, error) {
		return m.call.Frame.Read(m.ctx, address, size)
	})
}

func (m machine) WriteMemory(address uint64, data []byte) error {
	if err := m.check(); err != nil || len(data) == 0 {
		return err
	}
	if address > maxAddress {
		return outOfBounds(address, len(data))
	}
	defer m.call.thread.session.writes.Add(1)
	fits, err := m.call.Frame.Write(m.ctx, address, data)
	if err == nil && !fits {
		return outOfBounds(address, len(data))
	}
	return err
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
