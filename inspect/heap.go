package inspect

import (
	"context"
	"errors"

	"github.com/wasmscope/wasmscope/debugger"
)

// A HeapSnapshot lists the blocks that were live at one moment, by the stack that allocated them.
type HeapSnapshot struct {
	// Number counts from 1. It is 0 if no snapshot has been taken.
	Number int
	// At is where the program was paused. It is nil if the program was running or idle.
	At     *debugger.Position
	Blocks []debugger.Allocations
}

// HeapView is what the memory checks have shown of the heap in this run of the program.
type HeapView struct {
	// Leaks are the blocks that nothing pointed to when the program exited.
	Leaks []debugger.Allocations

	// Thread is the one whose memory the snapshots are of.
	Thread *debugger.Thread
	// Previous is the snapshot before Last. Those between it and First are not kept.
	First, Previous, Last HeapSnapshot
	// Reading is set while a snapshot is taken. Err is why the last attempt failed.
	Reading bool
	Err     error
}

var errNoProgram = errors.New("no program is running")

// SnapshotHeap lists the live blocks, whether the program is paused or not. [debugger.Growth] compares
// two snapshots. Threads can have different memories, so the first snapshot fixes which thread is asked.
func (m *Model) SnapshotHeap(ctx context.Context) (view HeapView) {
	var heap *HeapView
	var threads []*debugger.Thread
	m.change(Heap, func() {
		if heap = m.heap; heap.Thread != nil && heap.Thread.State() == debugger.Ended {
			*heap = HeapView{Leaks: heap.Leaks}
		}
		heap.Reading, threads = true, m.heapThreads()
	})
	var snapshot HeapSnapshot
	var thread *debugger.Thread
	err := errNoProgram
	if len(threads) > 0 {
		thread, snapshot.Blocks, err = debugger.FirstHeap(ctx, threads)
	}
	// After a restart the model has a new view, and the result goes to the old one unseen.
	m.change(Heap, func() {
		if heap.Reading, heap.Err = false, err; err == nil {
			heap.add(thread, snapshot)
		}
		view = *heap
	})
	return view
}

// heapThreads lists the threads to ask for the heap, in order. It needs the model's mutex.
func (m *Model) heapThreads() (threads []*debugger.Thread) {
	if m.heap.Thread != nil {
		return []*debugger.Thread{m.heap.Thread}
	}
	if m.selected != nil && m.selected.stop != nil {
		threads = append(threads, m.selected.stop.Thread)
	}
	if m.session != nil {
		threads = append(threads, m.session.Threads()...)
	}
	return threads
}

func (h *HeapView) add(thread *debugger.Thread, snapshot HeapSnapshot) {
	if stop := thread.Stop(); stop != nil && stop.Focus < len(stop.Frames) {
		snapshot.At = new(stop.Frames[stop.Focus].Position)
	}
	if snapshot.Number = h.Last.Number + 1; snapshot.Number == 1 {
		h.First = snapshot
	}
	h.Thread, h.Previous, h.Last = thread, h.Last, snapshot
}

// ClearSnapshots forgets the snapshots of the heap, so that the next one is the first.
func (m *Model) ClearSnapshots() { m.change(Heap, func() { m.heap = &HeapView{Leaks: m.heap.Leaks} }) }
