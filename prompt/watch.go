//go:build !js

package prompt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
)

func (p *prompt) watch(ctx context.Context, text string) error {
	// A watchpoint always stays with its bytes, which is what gdb's option asks for.
	if option, rest := cutWord(text); option == "-l" || option == "-location" {
		text = rest
	}
	if text == "" {
		return errUsage
	}
	spec, err := debugger.ParseBreakpoint(debugger.WatchLocation(text))
	if err != nil {
		return err
	}
	id, err := p.model.AppendBreakpoint(p.life, spec)
	if err != nil {
		return err
	}
	list := p.model.Breakpoints()
	added := list[slices.IndexFunc(list, func(b inspect.Breakpoint) bool { return b.ID == id })]
	frame, notPaused := p.frame()
	switch {
	case added.Watching != nil:
		p.print("Watchpoint %d on %s: %s", id, added.Watched(), p.whereIs(added))
		return nil
	case p.model.Checks().Lacking.Watch:
		return p.restartFor(ctx, added)
	case notPaused == nil && !frame.JavaScript:
		return errors.Join(fmt.Errorf("cannot watch %s: %s", added.Watched(), added.Problem), p.model.RemoveBreakpoint(p.life, id))
	}
	p.print("Watchpoint %d on %s starts with the program if that is a global, or else at the first stop where it is in scope.", id, added.Watched())
	return nil
}

// restartFor offers to load the program again, so that a watchpoint can work.
func (p *prompt) restartFor(ctx context.Context, watchpoint inspect.Breakpoint) error {
	if err := p.model.PrepareRestart(p.life); err != nil {
		return err
	}
	// A tab that is the user's own is never reloaded without their word.
	if p.terminal == nil && p.Launch.Attach != "" || !p.confirm("The program was loaded without watchpoints. Restart it with this one?") {
		p.print("Watchpoint %d on %s waits for a restart.", watchpoint.ID, watchpoint.Watched())
		return nil
	}
	p.print("Watchpoint %d on %s", watchpoint.ID, watchpoint.Watched())
	// What is not a global has an address only at a stop in its function.
	if stop, index, err := p.selected(); err == nil && watchpoint.In != "" && (index > 0 || len(stop.Breakpoints) == 0) {
		if err := p.temporaryBreak(ctx, ""); err != nil {
			return err
		}
	}
	return p.restart(ctx, "")
}
