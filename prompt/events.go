//go:build !js

package prompt

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

const (
	// idleTime is how long a program that seems idle still gets to pause, as it does when a timer fires.
	idleTime = 500 * time.Millisecond
	// stepPatience is how long a step is waited for once another thread has stopped, on which it may be waiting.
	stepPatience = time.Second
)

var errTimeout = errors.New("timed out")

// follow waits for the program to stop or end, and prints that.
func (p *prompt) follow(ctx context.Context) error {
	stop, err := p.await(ctx, nil)
	return errors.Join(err, p.showStop(stop))
}

// await prints what the program does until it stops, and selects that stop. It returns nil if the program has ended
// or is idle. A thread that is being stepped is preferred to others.
func (p *prompt) await(ctx context.Context, stepping *debugger.Thread) (*debugger.Stop, error) {
	if p.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.Timeout, errTimeout)
		defer cancel()
	}
	stop, err := p.nextStop(ctx, true)
	if stop != nil && stepping != nil && stop.Thread != stepping {
		stop, err = p.awaitStep(ctx, stepping, stop)
	}
	switch {
	case p.life.Err() != nil:
		return nil, context.Cause(p.life)
	case errors.Is(err, errInterrupted):
		p.queued = nil
		stop, err = p.pause()
	case errors.Is(err, errTimeout):
		stop, err = p.pause()
		err = errors.Join(fmt.Errorf("the program did not stop within %v: raise --timeout if it needs longer", p.Timeout), err)
	}
	if stop == nil {
		p.model.Deselect()
	} else {
		p.model.SelectStop(p.life, stop, stop.Focus)
	}
	return stop, err
}

// awaitStep gives a step time to end after another thread has stopped. The stops that it passes over are printed.
func (p *prompt) awaitStep(ctx context.Context, stepping *debugger.Thread, other *debugger.Stop) (*debugger.Stop, error) {
	ctx, cancel := context.WithTimeout(ctx, stepPatience)
	defer cancel()
	for other.Thread != stepping {
		next, err := p.nextStop(ctx, false)
		if next == nil && p.program != nil {
			p.say("The step of thread %d has not ended, and another thread has stopped.", stepping.ID)
			return other, nil
		} else if next == nil {
			return nil, err
		}
		p.mention(other)
		other = next
	}
	return other, nil
}

// mention prints a stop that is not selected.
func (p *prompt) mention(stop *debugger.Stop) {
	_ = p.out.Heading(p.describe(stop))
	p.print("It stays paused there; thread %d selects it.", stop.Thread.ID)
}

// catchUp prints what has happened during a call of one of the program's functions, such as its output.
func (p *prompt) catchUp() {
	for p.program != nil {
		switch event := p.program.session.Poll().(type) {
		case nil:
			return
		case debugger.Stopped:
			p.mention(event.Stop)
		default:
			p.handle(event)
		}
	}
}

func (p *prompt) pause() (*debugger.Stop, error) {
	session := p.program.session
	if err := session.Pause(p.life); err != nil {
		return nil, err
	}
	session.AwaitHeld(p.life)
	ctx, cancel := context.WithTimeout(p.life, idleTime)
	defer cancel()
	p.program.latePause = false
	stop, err := p.nextStop(ctx, false)
	if errors.Is(err, context.DeadlineExceeded) {
		p.program.latePause = true
		p.print("The program is idle, so there is nothing to pause. Breakpoints can be set; continue waits for them.")
		return nil, nil
	}
	return stop, err
}

// nextStop handles events up to the next stop. It returns nil once the program has ended.
func (p *prompt) nextStop(ctx context.Context, takesInput bool) (*debugger.Stop, error) {
	for p.program != nil {
		event, err := p.nextEvent(ctx, takesInput)
		if err != nil && (ctx.Err() != nil || errors.Is(err, errInterrupted)) {
			return nil, err
		} else if err != nil {
			return nil, p.lost(err)
		}
		stopped, isStop := event.(debugger.Stopped)
		if !isStop {
			p.handle(event)
			continue
		}
		unwanted := p.program.latePause && stopped.Reason == debugger.ReasonPause
		if p.program.latePause = false; unwanted {
			_ = stopped.Resume(p.life) // It fails if the page has moved on.
		} else if stopped.Thread.Stop() == stopped.Stop {
			return stopped.Stop, nil
		}
	}
	return nil, nil
}

// nextEvent waits for an event. Meanwhile it can pass on lines that the program wants from the terminal.
func (p *prompt) nextEvent(ctx context.Context, takesInput bool) (debugger.Event, error) {
	session, k := p.program.session, p.program.keyboard
	for takesInput && ctx.Err() == nil {
		if event := session.Poll(); event != nil {
			return event, nil
		}
		if k.wanted.Err() != nil {
			if err := p.typeLine(k); err != nil {
				return nil, err
			}
		}
		listening, cancel := context.WithCancel(ctx)
		forget := context.AfterFunc(k.wanted, cancel)
		event, err := session.Next(listening)
		ended := listening.Err() == nil
		forget()
		cancel()
		if event != nil || ended {
			return event, err
		}
	}
	return session.Next(ctx)
}

// lost follows the end of a session whose program did not say that it exited.
func (p *prompt) lost(why error) error {
	p.endProgram()
	if errors.Is(why, debugger.ErrFinished) || errors.Is(why, debugger.ErrTabClosed) {
		p.print("The program has ended: %v.", why)
		return nil
	}
	return why
}

func (p *prompt) handle(event debugger.Event) {
	_ = p.out.Event(event)
	switch event := event.(type) {
	case debugger.Resumed:
		return // The prompt chooses the selection itself.
	case debugger.Exited:
		p.exited(event)
		return
	case debugger.Uncaught:
		p.failed = p.failed || event.Trap
	case debugger.Leaked:
		p.failed = true
	case debugger.Notice:
		p.sayOnce(event.Text)
	case debugger.Navigated:
		p.sources.forget()
	case debugger.ModulesChanged:
		p.checkModules()
	case debugger.BreakpointChanged:
		p.checkBreakpoints()
	case debugger.WatchpointEnded:
		for _, id := range p.model.BreakpointIDs(event.Breakpoint) {
			p.print("Deleted %d: %s", id, event.Text)
			_ = p.model.RemoveBreakpoint(p.life, id) // It fails if the program has gone too.
		}
	}
	p.model.Handle(p.life, event)
}

func (p *prompt) exited(e debugger.Exited) {
	p.checkBreakpoints()
	p.endProgram()
	if p.failed = p.failed || e.Code != 0 || e.Failure != ""; e.Failure != "" {
		p.print("The program failed: %s", e.Failure)
	} else {
		p.print("The program exited with status %d.", e.Code)
	}
}

func (p *prompt) checkModules() {
	for _, module := range p.program.session.Modules() {
		if loaded, err := module.Symbols(); err != nil {
			p.sayOnce(err.Error())
		} else if loaded.Refused != nil {
			p.sayOnce(fmt.Sprintf("%s: %v", loaded.Name(), loaded.Refused))
		}
	}
}

// sayOnce says something once in each run of the program.
func (p *prompt) sayOnce(text string) {
	if !p.program.said[text] {
		p.program.said[text] = true
		p.say("%s", text)
	}
}

// describe gives a stop as it is printed, with the prompt's numbers for its breakpoints.
func (p *prompt) describe(stop *debugger.Stop) view.Stop {
	shown := view.Stop{Title: view.StopTitle(stop, p.model.BreakpointIDs(stop.Breakpoints...)), Focus: stop.Focus}
	if stop.Thread.Kind != debugger.MainThread {
		shown.Thread = stop.Thread.Name
	}
	for _, frame := range stop.Frames {
		shown.Frames = append(shown.Frames, view.Frame(frame.Position))
	}
	return shown
}
