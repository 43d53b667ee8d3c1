package inspect

import (
	"context"

	"github.com/wasmscope/wasmscope/debugger"
)

// Checks says what modules are rewritten for as they load.
type Checks struct {
	// Chosen is what the user has turned on. It is saved with the breakpoints.
	Chosen debugger.Checks
	// Running is what the loaded modules were rewritten for.
	Running debugger.Checks
	// Lacking is what has been asked for since they loaded, and so needs a restart. A watchpoint asks for Watch.
	Lacking debugger.Checks
}

// Checks returns the state of watchpoints and memory checks.
func (m *Model) Checks() (checks Checks) {
	m.read(func() { checks = m.checks() })
	return checks
}

func (m *Model) checks() Checks {
	checks := Checks{Chosen: m.setup.checks}
	if m.session != nil {
		_, checks.Running = m.session.Checks()
		checks.Lacking = m.session.LackingChecks()
	}
	return checks
}

// SetChecks chooses what modules are rewritten for from the next start on, in this session and later ones.
func (m *Model) SetChecks(ctx context.Context, checks debugger.Checks) error {
	m.read(func() { m.chooseChecks(checks) })
	return m.arm(ctx)
}

// chooseChecks saves only the switches that change, so that another window's choices stay. It needs the model's mutex.
func (m *Model) chooseChecks(checks debugger.Checks) {
	if old := m.setup.checks; old != checks {
		m.setup.checks = checks
		m.save(edit{Add: Saved{Checks: without(checks, old)}, Remove: Saved{Checks: without(old, checks)}})
	}
}

// PrepareRestart is due before the user restarts to get the checks that are lacking. It makes them the
// user's choice, so that watchpoints work at once the next time, even if there are none in between.
func (m *Model) PrepareRestart(ctx context.Context) error {
	checks := m.Checks()
	return m.SetChecks(ctx, union(checks.Chosen, checks.Lacking))
}

// giveChecks hands the user's choice to the session, unless the session has it already.
func (m *Model) giveChecks(ctx context.Context, session *debugger.Session) error {
	var chosen, given debugger.Checks
	m.read(func() { chosen, given, m.setup.givenChecks = m.setup.checks, m.setup.givenChecks, m.setup.checks })
	if chosen == given {
		return nil
	}
	return session.SetChecks(ctx, chosen)
}

func union(a, b debugger.Checks) debugger.Checks {
	return debugger.Checks{Watch: a.Watch || b.Watch, Memory: a.Memory || b.Memory}
}

func without(a, b debugger.Checks) debugger.Checks {
	return debugger.Checks{Watch: a.Watch && !b.Watch, Memory: a.Memory && !b.Memory}
}
