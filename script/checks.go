//go:build !js

package script

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"github.com/wasmscope/wasmscope/debugger"
)

func writeMembers() []member {
	type write = debugger.Write
	return []member{
		field("expression", "What is watched.", func(w write) any { return w.Expression }),
		field("part", "The part of it that `old` and `new` show, such as `[517]`; empty for the whole.", func(w write) any { return w.Part }),
		field("old", "The value before, on one line.", func(w write) any { return w.Old }),
		field("new", "The value after.", func(w write) any { return w.New }),
		field("by_javascript", "Whether JavaScript made the change.", func(w write) any { return w.ByJavaScript }),
	}
}

func blockMembers() []member {
	type block = *debugger.Block
	return []member{
		field("address", "Where it starts.", func(b block) any { return b.Address }),
		field("size", "In bytes.", func(b block) any { return b.Size }),
		field("allocated", "The Calls that allocated it, innermost first.", func(b block) any { return b.Allocated }),
		field("freed", "The Calls that freed it; empty if it is live.", func(b block) any { return b.Freed }),
	}
}

func allocationsMembers() []member {
	type blocks = *debugger.Allocations
	return []member{
		field("bytes", "Their total size.", func(a blocks) any { return a.Bytes }),
		field("count", "How many there are.", func(a blocks) any { return a.Count }),
		field("frames", "The Calls that allocated them, innermost first.", func(a blocks) any { return a.Frames }),
	}
}

func callMembers() []member {
	type at = debugger.Position
	return []member{
		field("function", "The qualified name, without parameters.", func(p at) any { return p.Function }),
		field("file", "The source file's path.", func(p at) any { return p.File }),
		field("line", "From 1, or 0 if unknown.", func(p at) any { return p.Line }),
	}
}

func (s *session) setChecks(watchpoints, memory starlark.Value) error {
	if watchpoints == nil && memory == nil {
		return nil
	}
	if watchpoints != nil {
		s.checks.Watch = bool(watchpoints.Truth())
	}
	if memory != nil {
		s.checks.Memory = bool(memory.Truth())
	}
	return s.bounded(nil, func(ctx context.Context) error { return s.debug.SetChecks(ctx, s.checks) })
}

func (s *session) watch(c call) (any, error) {
	spec, err := unpackBreakpoint(c, debugger.WatchLocation)
	if err != nil {
		return nil, err
	}
	add := s.debug.AddBreakpoint
	if s.current != nil && len(s.current.Frames) > 0 && !s.current.Frames[s.current.Focus].JavaScript {
		add = s.current.Frames[s.current.Focus].AddWatchpoint
	}
	added, err := s.add(add, spec)
	if errors.Is(err, debugger.ErrNotRewritten) {
		err = fmt.Errorf("cannot watch %s: call configure(watchpoints=True) before the program starts", spec.Watched())
	}
	return added, err
}

// live returns the blocks of the stopped thread's heap, or else of the first thread that has one.
func (s *session) live() (blocks []debugger.Allocations, err error) {
	threads := s.debug.Threads()
	if s.current != nil {
		threads = slices.Insert(threads, 0, s.current.Thread)
	}
	err = s.bounded(nil, func(ctx context.Context) error {
		_, blocks, err = debugger.FirstHeap(ctx, threads)
		return err
	})
	if errors.Is(err, debugger.ErrHeapNotChecked) {
		err = errors.New("no running module has a checked heap: call configure(check_memory=True) before the program starts")
	}
	return blocks, err
}

func (s *session) liveBlocks(call) (any, error) {
	blocks, err := s.live()
	return pointersTo(blocks), err
}

func (s *session) growth(c call) (any, error) {
	var since *starlark.List
	if err := c.unpack(&since); err != nil {
		return nil, err
	}
	var before []debugger.Allocations
	for item := range since.Elements() {
		wrapped, _ := item.(*object)
		if wrapped == nil || wrapped.Type() != "Allocations" {
			return nil, fmt.Errorf("since is what live_blocks() returned, and holds no %s", item.Type())
		}
		before = append(before, *wrapped.self.(*debugger.Allocations))
	}
	now, err := s.live()
	return pointersTo(debugger.Growth(before, now)), err
}

// pointersTo makes the groups objects that a script can compare.
func pointersTo(all []debugger.Allocations) (pointers []*debugger.Allocations) {
	for i := range all {
		pointers = append(pointers, &all[i])
	}
	return pointers
}
