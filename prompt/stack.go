//go:build !js

package prompt

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/view"
)

// defaultFrames is how much of a runaway recursion is printed unless more is asked for.
const defaultFrames = 100

func (p *prompt) backtrace(ctx context.Context, argument string) error {
	stop, selected, err := p.selected()
	if err != nil {
		return err
	}
	full, count := false, defaultFrames
	for word := range strings.FieldsSeq(argument) {
		if strings.TrimPrefix(word, "-") == "full" {
			full = true
		} else if count, err = strconv.Atoi(word); err != nil || count == 0 {
			return errUsage
		}
	}
	from, to := 0, min(count, len(stop.Frames))
	if count < 0 {
		from, to = max(0, len(stop.Frames)+count), len(stop.Frames)
	}
	for i := from; i < to && err == nil && ctx.Err() == nil; i++ {
		frame := stop.Frames[i].WithContext(ctx)
		if err = p.out.Frame(i, view.Frame(frame.Position), i == selected); err == nil && full {
			values, _ := variablesOf(frame, dwarfeval.Argument, dwarfeval.Local) // A frame without source has none.
			err = p.out.Values(values)
		}
	}
	if rest := len(stop.Frames) - to; rest > 0 {
		p.print("  … %s; bt -10 shows the outermost", view.Count(rest, "more frame"))
	}
	return err
}

func (p *prompt) selectFrame(_ context.Context, argument string) error {
	stop, index, err := p.selected()
	if err != nil {
		return err
	}
	if argument != "" {
		if index, err = strconv.Atoi(strings.TrimPrefix(argument, "#")); err != nil {
			return errUsage
		}
	}
	if !p.model.SelectFrame(p.life, index) {
		return fmt.Errorf("there is no frame %d: they go from 0 to %d", index, len(stop.Frames)-1)
	}
	return p.showFrame(stop, index, true)
}

// moving returns the command that moves the selection outwards, for a direction of 1, or inwards, for -1.
func moving(direction int, end string) func(*prompt, context.Context, string) error {
	return func(p *prompt, ctx context.Context, argument string) error {
		stop, index, err := p.selected()
		if err != nil {
			return err
		}
		count, err := countOf(argument)
		if err != nil {
			return err
		}
		next := max(0, min(index+direction*min(count, len(stop.Frames)), len(stop.Frames)-1))
		if next == index {
			return fmt.Errorf("this is the %s frame", end)
		}
		return p.selectFrame(ctx, strconv.Itoa(next))
	}
}

// awaitThreads returns once every thread that follows a stop has paused too.
func (p *prompt) awaitThreads(ctx context.Context) error {
	if p.program == nil {
		return errNotRunning
	}
	p.program.session.AwaitHeld(ctx)
	return nil
}

func (p *prompt) listThreads(ctx context.Context, _ string) error {
	if err := p.awaitThreads(ctx); err != nil {
		return err
	}
	rows := [][]string{{"  Id", "Name", "Where"}}
	for _, thread := range p.model.Threads() {
		mark, where := "  ", "not paused: idle, or in a step that has yet to end"
		if thread.Selected {
			mark = "* "
		}
		if stop := thread.Stop; stop != nil && len(stop.Frames) > 0 {
			where = view.Frame(stop.Frames[stop.Focus].Position).Brief().String()
		} else if thread.State == debugger.Running {
			where = "running"
		}
		rows = append(rows, []string{mark + strconv.Itoa(thread.ID), thread.Name, where})
	}
	return p.out.Table(rows)
}

func (p *prompt) thread(ctx context.Context, argument string) error {
	if err := p.awaitThreads(ctx); err != nil {
		return err
	}
	if words := strings.Fields(argument); len(words) > 2 && words[0] == "apply" && words[1] == "all" {
		_, line, _ := strings.Cut(argument, "all")
		return p.applyToThreads(ctx, strings.TrimSpace(line))
	}
	if argument != "" {
		id, err := strconv.Atoi(argument)
		if err != nil {
			return errUsage
		}
		if !p.model.SelectThread(p.life, id) {
			return fmt.Errorf("no thread %d is paused: info threads lists them", id)
		}
	}
	stop, index, err := p.selected()
	if err != nil {
		return err
	}
	p.print("Thread %d, %s", stop.Thread.ID, stop.Thread.Name)
	return p.showFrame(stop, index, true)
}

func (p *prompt) applyToThreads(ctx context.Context, line string) error {
	if c, _, err := findCommand(commands, "", line); err != nil {
		return err
	} else if c.group != stackGroup && c.group != dataGroup {
		return errors.New("only a command that looks at the program can be applied to all threads")
	}
	if before, index := p.model.Selected(); before != nil {
		defer p.model.SelectStop(p.life, before, index)
	}
	var failures []error
	for _, thread := range p.model.Threads() {
		if p.model.SelectThread(p.life, thread.ID) {
			p.print("Thread %d, %s", thread.ID, thread.Name)
			if err := p.dispatch(ctx, line); err != nil {
				failures = append(failures, fmt.Errorf("thread %d: %w", thread.ID, err))
			}
		}
	}
	p.again = ""
	return errors.Join(failures...)
}
