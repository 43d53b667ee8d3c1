package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/instrument"
)

// Block is a block of the heap.
type Block struct {
	Address uint64 `json:"address"`
	Size    uint64 `json:"size"`
	// Allocated and Freed are the stacks that did so, innermost call first. A function's calls of itself count as one.
	Allocated []Position `json:"allocated"`
	Freed     []Position `json:"freed,omitempty"`
}

// Allocations is the blocks that one stack allocated.
type Allocations struct {
	Bytes  int64      `json:"bytes"`
	Count  int64      `json:"count"`
	Frames []Position `json:"frames"`
}

// Leaked is an event for blocks that nothing pointed to when the program exited, the largest first.
type Leaked struct{ Allocations }

func (Leaked) event() {}

// LeakError returns the failure that a program's leaks amount to, or nil if there are none.
func LeakError(leaks []Allocations) error {
	if len(leaks) == 0 {
		return nil
	}
	var bytes int64
	for _, leak := range leaks {
		bytes += leak.Bytes
	}
	return fmt.Errorf("the program leaked %d B", bytes)
}

func (p *pause) stopForFault(fault *instrument.Fault) *Stop {
	stop := &Stop{Reason: ReasonTrap, Cause: crash.Cause(fault.Cause()), Description: fault.String(), Checked: true}
	if stop.Cause == crash.StackOverflow {
		stop.Description = cmp.Or(p.crashStack().WouldOverflow(fault.Address-fault.Size), stop.Description)
	}
	if fault.Block != nil {
		stop.Block = p.thread.describeBlock(p.ctx, fault.Block)
	}
	return stop
}

func (t *Thread) describeBlock(ctx context.Context, block *instrument.Block) *Block {
	return &Block{block.Start, block.Size, t.recordedStack(ctx, block.Allocated), t.recordedStack(ctx, block.Freed)}
}

func (t *Thread) recordedStack(ctx context.Context, number uint32) (stack []Position) {
	for _, c := range t.resolve(ctx, t.engine.RecordedStack(number)) {
		for _, frame := range c.frames(ctx) {
			stack = append(stack, frame.Position)
		}
	}
	return stack
}

// allocationsOf gives each group its stack, joins those that read the same, and puts the largest first.
func (t *Thread) allocationsOf(ctx context.Context, groups []instrument.Group) []Allocations {
	all := make([]Allocations, len(groups))
	for i, group := range groups {
		all[i] = Allocations{group.Bytes, group.Count, t.recordedStack(ctx, group.Allocated)}
	}
	return joinAllocations(all)
}

func joinAllocations(all []Allocations) (joined []Allocations) {
	indices := map[string]int{}
	for _, a := range all {
		key := fmt.Sprint(a.Frames)
		if i, known := indices[key]; known {
			joined[i].Bytes, joined[i].Count = joined[i].Bytes+a.Bytes, joined[i].Count+a.Count
		} else {
			indices[key], joined = len(joined), append(joined, a)
		}
	}
	slices.SortStableFunc(joined, func(a, b Allocations) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(b.Count, a.Count))
	})
	return joined
}

// ErrHeapNotChecked is the error of [Thread.LiveBlocks] for a program that records none.
var ErrHeapNotChecked = errors.New("the heap is not checked: turn on memory checks and restart the program")

// LiveBlocks returns the blocks that have not been freed in the memories that the thread uses, by the stack that
// allocated them. The thread may be paused, idle or running.
func (t *Thread) LiveBlocks(ctx context.Context) ([]Allocations, error) {
	scripts := t.wasmScripts()
	t.session.mu.Lock()
	checked := slices.ContainsFunc(scripts, func(sc *script) bool { return sc.twin != nil && sc.twin.Manifest.Heap != nil })
	t.session.mu.Unlock()
	if !checked {
		return nil, ErrHeapNotChecked
	}
	groups, err := t.engine.LiveBlocks(ctx)
	return t.allocationsOf(ctx, groups), err
}

// FirstHeap is [Thread.LiveBlocks] for the first of some threads whose heap is checked, which it also returns.
func FirstHeap(ctx context.Context, threads []*Thread) (*Thread, []Allocations, error) {
	for _, t := range threads {
		if blocks, err := t.LiveBlocks(ctx); !errors.Is(err, ErrHeapNotChecked) {
			return t, blocks, err
		}
	}
	return nil, nil, ErrHeapNotChecked
}

// Growth returns how the live blocks of each stack changed between two moments. What shrank comes last, with
// negative figures.
func Growth(before, after []Allocations) []Allocations {
	both := slices.Clone(after)
	for _, a := range before {
		both = append(both, Allocations{-a.Bytes, -a.Count, a.Frames})
	}
	return slices.DeleteFunc(joinAllocations(both), func(a Allocations) bool { return a.Bytes == 0 && a.Count == 0 })
}

// reportLeaks acts only at the first sign of the program's exit. Each thread and each host may give another.
func (p *pause) reportLeaks(memory backend.Memory, roots []uint64) {
	t, s := p.thread, p.thread.session
	// A worker's process is only that worker.
	if t.Kind != MainThread && !slices.ContainsFunc(p.calls(), func(c *call) bool { return c.Script != nil }) && s.options.Target.Node {
		return
	}
	if s.leaksReported.Swap(true) {
		return
	}
	lost, err := memory.LostBlocks(p.ctx, append(roots, p.valuesInLocals()...))
	if err != nil {
		s.notice("cannot look for leaks: %v", err)
	}
	hasSource := slices.ContainsFunc(s.Modules(), func(m *Module) bool { return m.Problem() == nil })
	for _, leak := range t.allocationsOf(p.ctx, lost) {
		if !hasSource || !s.isLibrarysOwn(leak.Frames) {
			s.events.push(Leaked{leak})
		}
	}
}

// isLibrarysOwn reports whether a whole stack lies outside the program's own source, as when the C library makes
// room for main's arguments.
func (s *Session) isLibrarysOwn(stack []Position) bool {
	skip := step.SkipList(s.SkipList())
	own := func(at Position) bool { return at.File != "" && !skip.Skips(step.Position(at)) }
	return len(stack) > 0 && len(stack) < instrument.MaxStackDepth && !slices.ContainsFunc(stack, own)
}

// valuesInLocals returns the integers in the locals of the calls that exit() will never return to.
func (p *pause) valuesInLocals() (values []uint64) {
	for _, c := range p.calls() {
		machine := c.frames(p.ctx)[0].Machine()
		for i := uint32(0); machine != nil; i++ {
			slot, err := machine.Local(i)
			if err != nil {
				break
			}
			if slot.Lo != 0 && slot.Lo <= maxAddress {
				values = append(values, slot.Lo)
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// IsFreed makes a machine a [dwarfeval.Heap].
func (m machine) IsFreed(address uint64) bool {
	var first [1]byte
	if twin := m.call.twin(); twin == nil || !twin.Manifest.Memory || m.ReadMemory(address, first[:]) != nil || first[0] != instrument.Poison {
		return false
	}
	memory, err := m.call.checkedMemory(m.ctx)
	if err != nil {
		return false
	}
	block, _ := memory.FreedBlock(m.ctx, address) // The pause is over, and so is the value.
	return block != nil
}
