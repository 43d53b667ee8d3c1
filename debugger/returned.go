package debugger

import (
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// Returned is the value of a call that a step has left or passed over.
type Returned struct {
	Function string

	call    step.Return
	machine dwarfeval.Machine
}

// Value returns the value as it was when the call returned, under a name such as "area() returned".
func (r Returned) Value() *dwarfeval.Value {
	return r.call.Result.Value(r.call.Slot, r.machine).Named(r.Function + "() returned")
}

// returns collects the values that calls return during one step.
type returns struct {
	step *step.Step
	list []Returned
}

// returning is a journey that collects values.
type returning interface{ values() *returns }

func (r *returns) values() *returns { return r }

// note reads the value that a call has returned at a pause, if one has, and returns its place in the list or -1.
func (r *returns) note(p *pause) int {
	// Beside DevTools, a pause that is not a step's may come after DevTools has resumed, and so in some later call.
	if p.topInWasm() == nil || p.withdrawn || p.Findings != nil || p.thread.session.options.Guest && !p.Stepped {
		return -1
	}
	seen := p.forStep()
	found, _ := guarded(func() (*step.Return, error) { return r.step.Returned(seen), nil })
	if found == nil {
		return -1
	}
	// A call in a loop counts once, with its last value.
	r.list = slices.DeleteFunc(r.list, func(old Returned) bool { return old.call.Site == found.Site })
	r.list = append(r.list, Returned{found.Result.Callee.Function, *found, seen.Top})
	return len(r.list) - 1
}

// collectReturns wraps the judging of a pause on a journey. It gives the values to a stop in the frame that the step is in.
func (p *pause) collectReturns(current journey, decide func() verdict) verdict {
	collector, collects := current.(returning)
	if !collects {
		return decide()
	}
	r := collector.values()
	noted := r.note(p)
	v := decide()
	switch {
	case v.stop != nil && (v.stop.Reason == ReasonStep || v.stop.Reason == ReasonBreakpoint) && len(p.calls()) <= r.step.Depth():
		v.stop.Returned = slices.Clone(r.list)
	case v.skipsCalls:
		r.list = nil // They may be made again unseen.
	case noted >= 0:
		r.list[noted].keep()
	}
	return v
}

// keep reads the value now, since the rest of the line may change or free what it refers to.
func (r *Returned) keep() {
	live, _ := r.machine.(machine)
	_, _ = guarded(func() (dwarfeval.Snapshot, error) {
		return r.Value().Snapshot(dwarfeval.SnapshotOptions{Depth: 1, Children: keptChildren}), nil
	})
	kept := keptMachine{}
	live.mu.Lock()
	defer live.mu.Unlock()
	if live.current != nil {
		kept = keptMachine{&live.current.memory, live.current.slots[slotRun{backend.Globals, 0}]}
	}
	r.machine = kept
}

// keptChildren is how many members or elements of a value are read before the program goes on.
const keptChildren = 100

var errNotKept = errors.New("this part was not read before the program went on")

// keptMachine answers from what was read at a pause that is over.
type keptMachine struct {
	memory  *PageCache // nil if nothing was read
	globals []backend.Slot
}

func (keptMachine) Local(uint32) (dwarfeval.Slot, error)   { return dwarfeval.Slot{}, errNotKept }
func (keptMachine) Operand(uint32) (dwarfeval.Slot, error) { return dwarfeval.Slot{}, errNotKept }

func (m keptMachine) Global(index uint32) (dwarfeval.Slot, error) {
	if int(index) >= len(m.globals) {
		return dwarfeval.Slot{}, errNotKept
	}
	return slotOf(m.globals[index])
}

func (m keptMachine) ReadMemory(address uint64, buffer []byte) error {
	if m.memory == nil {
		return errNotKept
	}
	return m.memory.read(address, buffer, func(uint64, int) ([]byte, error) { return nil, errNotKept })
}

func (keptMachine) WriteMemory(uint64, []byte) error {
	return errors.New("it is a copy of what the call returned: change the variable that it went to")
}
