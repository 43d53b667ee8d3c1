package debugger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/layout"
)

// Write is a change of what a watchpoint is on.
type Write struct {
	Breakpoint int    `json:"-"`
	Expression string `json:"expression"`
	// Part is set where Old and New are of less than the whole: an element that a long value's text leaves out,
	// such as "[517].x", or some of its bytes.
	Part string `json:"part,omitempty"`
	Old  string `json:"old"`
	New  string `json:"new"`
	// ByJavaScript says that the change was found on the way to or from JavaScript, and not at a store.
	ByJavaScript bool `json:"byJavaScript,omitempty"`
}

func (w Write) String() string {
	what := w.Expression
	if w.Part != "" {
		what += " (" + w.Part + ")"
	}
	if w.ByJavaScript {
		return fmt.Sprintf("JavaScript changed %s from %s to %s", what, w.Old, w.New)
	}
	return fmt.Sprintf("%s changed from %s to %s", what, w.Old, w.New)
}

// judgeChanges runs the watchpoints whose bytes have changed, and returns a stop if one asks for it.
func (p *pause) judgeChanges(changes []instrument.Change) *Stop {
	s, top := p.thread.session, p.topInWasm()
	if top == nil {
		return nil
	}
	stop := &Stop{Reason: ReasonWatchpoint}
	var lines []string
	for _, change := range changes {
		h, placed := s.watchpointOf(change.ID)
		if placed == nil || !placed.counts(change) {
			continue
		}
		stops, err := h.run(p, p.frameFor(h.spec, placed))
		if !stops && err == nil {
			continue
		}
		write := placed.describe(top.frames(p.ctx)[0].Machine(), change)
		write.Breakpoint, write.Expression = h.id, h.spec.Watched()
		stop.Writes, lines = append(stop.Writes, write), append(lines, write.String())
		if !slices.Contains(stop.Breakpoints, h.id) {
			stop.Breakpoints = append(stop.Breakpoints, h.id)
		}
		if err != nil {
			lines = append(lines, fmt.Sprintf("cannot evaluate the condition %s: %v", h.spec.Condition, err))
		}
	}
	if stop.Description = strings.Join(lines, "; "); len(stop.Writes) == 0 {
		return nil
	}
	return stop
}

func (s *Session) watchpointOf(id int) (hit, *placement) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.breakpoints {
		if b.placed != nil && b.placed.watch.ID == id && !b.spec.Disabled {
			return hit{breakpoint: b, spec: b.spec}, b.placed
		}
	}
	return hit{}, nil
}

// counts reports whether a change is in the bits that are watched.
func (t target) counts(change instrument.Change) bool {
	if t.bits == nil {
		return true
	}
	first := 8 * int64(change.Address-t.address)
	return slices.ContainsFunc(t.bits, func(span layout.Span) bool {
		for bit := max(span.BitOffset, first); bit < min(span.End(), first+8*int64(len(change.New))); bit++ {
			if i := bit - first; (change.Old[i/8]^change.New[i/8])>>(i%8)&1 == 1 {
				return true
			}
		}
		return false
	})
}

// overlay is a machine in which some bytes of memory are as they were, or as a write left them.
type overlay struct {
	dwarfeval.Machine
	address uint64
	bytes   []byte
}

func (o overlay) ReadMemory(address uint64, buffer []byte) error {
	err := o.Machine.ReadMemory(address, buffer)
	if from := max(address, o.address); from < min(address+uint64(len(buffer)), o.address+uint64(len(o.bytes))) {
		copy(buffer[from-address:], o.bytes[from-o.address:])
	}
	return err
}

// shownBytes is how many bytes of a range fit on a line.
const shownBytes = 16

// describe returns the old and the new value as their type shows them, or else as bytes.
func (t target) describe(machine dwarfeval.Machine, change instrument.Change) Write {
	write := Write{ByJavaScript: change.ByJavaScript}
	before, after := overlay{machine, change.Address, change.Old}, overlay{machine, change.Address, change.New}
	if t.region != nil && !t.isPadding {
		was, is := t.region.Read(before), t.region.Read(after)
		for was != nil && is != nil {
			write.Old, write.New = was.Snapshot(dwarfeval.SnapshotOptions{}).Marked(), is.Snapshot(dwarfeval.SnapshotOptions{}).Marked()
			if write.Old != write.New {
				return write
			}
			if was.Shape() != was.Raw().Shape() {
				break // A container's own members say less than its bytes.
			}
			var name string
			was, _ = was.PartAt(change.Address)
			is, name = is.PartAt(change.Address)
			write.Part += name
		}
	}
	if t.region == nil && t.size <= shownBytes {
		was, is := make([]byte, t.size), make([]byte, t.size)
		if cmp.Or(before.ReadMemory(t.address, was), after.ReadMemory(t.address, is)) == nil {
			return Write{Old: hexText(was), New: hexText(is), ByJavaScript: change.ByJavaScript}
		}
	}
	write.Old, write.New = hexText(change.Old), hexText(change.New)
	if offset := change.Address - t.address; len(change.New) == 1 {
		write.Part = fmt.Sprintf("byte %d", offset)
	} else {
		write.Part = fmt.Sprintf("bytes %d to %d", offset, offset+uint64(len(change.New))-1)
	}
	return write
}

func hexText(bytes []byte) string {
	if len(bytes) > shownBytes {
		return fmt.Sprintf("% x …", bytes[:shownBytes])
	}
	return fmt.Sprintf("% x", bytes)
}
