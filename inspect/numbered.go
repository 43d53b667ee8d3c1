package inspect

import (
	"context"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
)

// AppendBreakpoint is [Model.AddBreakpoint] for a face that shows breakpoints by number, and not beside their
// lines. There a place can have several, each with its own condition.
func (m *Model) AppendBreakpoint(ctx context.Context, spec debugger.BreakpointSpec) (id int, err error) {
	frame, err := m.checkNew(&spec)
	if err != nil {
		return 0, err
	}
	id, err = m.putBreakpoint(ctx, 0, spec, frame)
	// Its statement is noted now, since the very next command may start another build.
	m.followLoaded(ctx, true)
	return id, err
}

// BreakpointIDs returns the model's IDs of breakpoints that a stop or an event names by the session's.
func (m *Model) BreakpointIDs(sessionIDs ...int) (ids []int) {
	m.read(func() {
		for _, e := range m.setup.entries {
			if slices.Contains(sessionIDs, e.sessionID) {
				ids = append(ids, e.id)
			}
		}
	})
	return ids
}
