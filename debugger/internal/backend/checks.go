package backend

import (
	"context"

	"github.com/wasmscope/wasmscope/instrument"
)

// With [Settings.Checks], a module's twin runs in its place. The backend hides that: every script, offset and
// stack that it speaks of is the module's own.

// Twin is a module with checks, ready to be sent.
type Twin struct {
	*instrument.Twin
	ID      int
	Payload []byte // what the agent receives
	Size    int64  // of the module that the agent makes of that
}

type (
	// Instantiating says that a script is about to get an instance. The thread waits until Use has been called,
	// with a twin or with nil.
	Instantiating struct {
		Script  Script
		Exports []string // the instance's, as a check on the script
		Use     func(*Twin)
	}
	// Unchecked says that a twin could not run, and that its module runs as it is.
	Unchecked struct{ Reason string }
)

func (Instantiating) event() {}
func (Unchecked) event()     {}

// Findings is what the checks have found, at a pause in the instruction that they concern. A write has been
// made by then, and a faulty access has not.
type Findings struct {
	Changes []instrument.Change
	Faults  []*instrument.Fault
	// Exiting is the memory of a program that is about to end, and Roots are addresses in it that its host holds.
	Exiting Memory
	Roots   []uint64
}

// Watch is a range of bytes to watch.
type Watch struct {
	ID          int
	Start, Size uint64
	// Twin picks the memory of each instance of a module, in every thread, unless Memory picks one.
	Twin   int
	Memory Memory
	// Filter, if set, is a JavaScript function of the list of memories. A change after which it is false is not reported.
	Filter string
}

// Memory is a linear memory whose instances in one thread have checks. Its methods need that thread to be paused.
type Memory interface {
	// FreedBlock returns the freed block that holds an address, or nil.
	FreedBlock(ctx context.Context, address uint64) (*instrument.Block, error)
	// LostBlocks returns the blocks to which neither memory nor roots lead.
	LostBlocks(ctx context.Context, roots []uint64) ([]instrument.Group, error)
}

// CheckedThread is the part of a [Thread] that concerns checks.
type CheckedThread interface {
	// SetWatches replaces the thread's watches, in instances to come too.
	SetWatches([]Watch) Reply
	// LiveBlocks returns the blocks of the thread's memories that have not been freed.
	LiveBlocks(ctx context.Context) ([]instrument.Group, error)
	// RecordedStack returns the calls, without frames, for a number in a block or a group.
	RecordedStack(number uint32) []Call
}
