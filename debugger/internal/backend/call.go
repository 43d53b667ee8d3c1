package backend

import (
	"context"
	"errors"
	"time"
)

// ErrTooLong is the error of a function that was ended at its time limit.
var ErrTooLong = errors.New("it ran for too long")

// Threw is the error of a function that trapped or threw. It holds the exception's text.
type Threw string

func (t Threw) Error() string { return string(t) }

// StackControl says how an instance's stack pointer can be set. An engine cannot write a global by itself.
type StackControl struct {
	Export string `json:"export,omitempty"` // the name of that global
	// Setter is the index of a function that stores its argument there, or -1.
	Setter int64 `json:"setter"`
	Is64   bool  `json:"is64"`
}

// Caller is a [Frame] in whose instance functions can be called. No breakpoint or watchpoint stops them.
type Caller interface {
	// ChecksMemory reports whether the instance runs with memory checks. Its stack pointer can then be set.
	ChecksMemory(ctx context.Context) (bool, error)
	// BeginCalls keeps a copy of the memory, unless it is shared.
	BeginCalls(ctx context.Context, stack StackControl) error
	// CallFunction sets the stack pointer, if it can and top is not 0, and calls the function with an index.
	// Integers have their own types here, and so have floats, though they are written as their bits.
	CallFunction(ctx context.Context, index uint32, args []Slot, results []string, top uint64, limit time.Duration) ([]Slot, error)
	// EndCalls sets the stack pointer back, and with undo the memory too.
	EndCalls(ctx context.Context, top uint64, undo bool) error
	// GrowMemory is memory.grow, and gives -1 if there is no room.
	GrowMemory(ctx context.Context, pages uint64) (int64, error)
}
