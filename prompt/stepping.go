//go:build !js

package prompt

import (
	"context"
	"errors"
	"strconv"

	"github.com/wasmscope/wasmscope/debugger"
)

func (p *prompt) resume(ctx context.Context, _ string) error {
	switch {
	case p.program == nil:
		return errNotRunning
	case !p.program.started:
		return p.beginAndFollow(ctx, false)
	}
	if err := p.model.Continue(p.life); err != nil {
		return err
	}
	return p.follow(ctx)
}

func (p *prompt) runTo(ctx context.Context, location string) error {
	if location == "" {
		return errUsage
	}
	if _, _, err := p.selected(); err != nil {
		return err
	}
	location, err := p.expand(location)
	if err == nil {
		err = p.model.RunTo(p.life, location)
	}
	if err != nil {
		return err
	}
	return p.follow(ctx)
}

// step steps the selected thread. It reports whether the step ended as such, and not for some other reason.
func (p *prompt) step(ctx context.Context, kind debugger.StepKind) (stop *debugger.Stop, arrived bool, err error) {
	from, _, err := p.selected()
	if err == nil {
		err = p.model.Step(p.life, kind)
	}
	if err != nil {
		return nil, false, err
	}
	stop, err = p.await(ctx, from.Thread)
	return stop, err == nil && ctx.Err() == nil && stop != nil && stop.Reason == debugger.ReasonStep && stop.Thread == from.Thread, err
}

// stepping returns the command that takes a number of steps of one kind.
func stepping(kind debugger.StepKind) func(*prompt, context.Context, string) error {
	return func(p *prompt, ctx context.Context, argument string) error {
		count, err := countOf(argument)
		for goesOn := err == nil; goesOn && count > 0; count-- {
			var stop *debugger.Stop
			stop, goesOn, err = p.step(ctx, kind)
			if err = errors.Join(err, p.showStop(stop)); err == nil && goesOn && kind == debugger.StepInstruction && !stop.Frames[0].JavaScript {
				err = p.examineCode("", 1)
			}
		}
		return err
	}
}

// finish steps out until the selected frame has gone.
func (p *prompt) finish(ctx context.Context, _ string) error {
	from, index, err := p.selected()
	if err != nil {
		return err
	}
	for depth := len(from.Frames) - index; ; {
		if stop, arrived, err := p.step(ctx, debugger.StepOut); !arrived || len(stop.Frames) < depth || index == 0 {
			return errors.Join(err, p.showStop(stop))
		}
	}
}

// countOf reads a positive number, which is 1 if it is left out.
func countOf(text string) (int, error) {
	if text == "" {
		return 1, nil
	}
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return n, nil
	}
	return 0, errUsage
}
