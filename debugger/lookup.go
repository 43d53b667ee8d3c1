package debugger

import "context"

// Resolve returns the places that a breakpoint would have in the module, which need not be running. The note is
// that of [Breakpoint].
func (m *Module) Resolve(spec BreakpointSpec) (places []Place, note string, err error) {
	bound, err := guarded(func() (*binding, error) { return m.code.Load().bind(m, spec), nil })
	if err != nil {
		return nil, "", err
	}
	return bound.places, bound.note, bound.err
}

// Source finds one of the module's source files. The error says where it was sought.
func (m *Module) Source(ctx context.Context, file string) (Source, error) {
	return m.code.Load().source(ctx, file)
}
