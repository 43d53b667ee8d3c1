//go:build !js

package dap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/view"
)

// A run is a program that has been launched or attached to. The reading lane uses only its target and session.
type run struct {
	target  *launch.Target
	session *debugger.Session
	ctx     context.Context // ends with the run
	end     context.CancelCauseFunc
	events  chan runEvent

	// told has the threads that the editor knows of, each with the stop at which the editor believes it to be.
	told    map[*debugger.Thread]*debugger.Stop
	stops   int
	timeout time.Duration
	loading []func() // each ends the progress of a module that is being read
}

// A runEvent is one of the session's events, or else why there are no more.
type runEvent struct {
	debugger.Event
	err error
}

func (a *adapter) launch(ctx context.Context, c config) (any, error) {
	if c.Target == "" {
		return nil, errors.New(`the launch configuration needs a "target": x.wasm, page.html, app.js or an http(s) URL`)
	}
	return nil, a.beginFirstRun(ctx, &c)
}

func (a *adapter) attach(ctx context.Context, c config) (any, error) {
	if c.Address == "" {
		return nil, errors.New(`the attach configuration needs an "address", such as "127.0.0.1:9222"`)
	}
	return nil, a.beginFirstRun(ctx, &c)
}

func (a *adapter) beginFirstRun(ctx context.Context, c *config) error {
	if a.config != nil {
		return errors.New("this adapter already has its program: restart that, or start another adapter")
	}
	return a.beginRun(ctx, c)
}

// beginRun gets a program ready. It is started once the editor has sent its breakpoints too.
func (a *adapter) beginRun(ctx context.Context, c *config) error {
	defer a.showProgress("Starting " + view.FileName(cmp.Or(c.Target, c.Address)))()
	specs, err := c.breakpoints()
	if err != nil {
		return err
	}
	r, err := a.openRun(ctx, c)
	if err != nil {
		return inConfigWords(err)
	}
	a.config = c
	a.run.Store(r)
	if err := a.prepare(ctx, r, specs); err != nil {
		a.endRun()
		return err
	}
	a.startIfReady()
	return nil
}

func (a *adapter) openRun(ctx context.Context, c *config) (r *run, err error) {
	r = &run{events: make(chan runEvent), told: map[*debugger.Thread]*debugger.Stop{}}
	if r.timeout, err = time.ParseDuration(cmp.Or(c.Timeout, "0")); err != nil {
		return nil, fmt.Errorf(`"timeout" takes a time such as "30s", not %q`, c.Timeout)
	}
	if err := os.Chdir(cmp.Or(c.Cwd, ".")); err != nil {
		return nil, fmt.Errorf(`cannot use "cwd": %w`, err)
	}
	options := c.launchOptions()
	if c.Stdin != "" {
		input, err := os.ReadFile(c.Stdin)
		if err != nil {
			return nil, fmt.Errorf(`cannot use "stdin": %w`, err)
		}
		options.Stdin = bytes.NewReader(input)
	}
	search, err := c.symbolOptions(ctx, func(err error) { a.say(err.Error()) })
	if err != nil {
		return nil, err
	}
	if r.target, err = launch.Start(ctx, options); err != nil {
		return nil, err
	}
	if r.session, err = r.target.Debug(ctx, search); err != nil {
		r.target.Close()
		return nil, err
	}
	r.ctx, r.end = context.WithCancelCause(context.Background())
	go r.forwardEvents()
	return r, nil
}

func (r *run) forwardEvents() {
	for {
		event, err := r.session.Next(r.ctx)
		if r.send(runEvent{event, err}); err != nil {
			return
		}
	}
}

func (r *run) send(e runEvent) {
	select {
	case r.events <- e:
	case <-r.ctx.Done():
	}
}

// prepare gives a new session its settings and breakpoints.
func (a *adapter) prepare(ctx context.Context, r *run, configured []debugger.BreakpointSpec) error {
	c := a.config
	if c.NoDebug {
		return r.session.SetStopAtTraps(ctx, false)
	}
	r.session.SetStopAll(c.StopAll)
	if c.Traps != nil {
		if err := r.session.SetStopAtTraps(ctx, *c.Traps); err != nil {
			return err
		}
	}
	if err := r.session.SetChecks(ctx, debugger.Checks{Watch: c.Watchpoints, Memory: c.CheckMemory}); err != nil {
		return err
	}
	return a.armAll(ctx, configured)
}

func (a *adapter) configurationDone(context.Context, none) (any, error) {
	if !a.configured {
		a.configured = true
		a.startIfReady()
	}
	return nil, nil
}

// startIfReady lets the program run once the present request is answered. Starting lasts as long as the page's
// server takes, so it must not hold up the control lane.
func (a *adapter) startIfReady() {
	r := a.run.Load()
	if r == nil || !a.configured {
		return
	}
	a.afterAnswer = append(a.afterAnswer, func() {
		if r.timeout > 0 {
			time.AfterFunc(r.timeout, func() { r.send(runEvent{err: fmt.Errorf("timed out after %v", r.timeout)}) })
		}
		go func() {
			if err := r.session.Start(r.ctx); err != nil {
				r.send(runEvent{err: err})
			}
		}()
	})
}

// restartArguments has the configuration as it is now, if the editor sends that.
type restartArguments struct {
	Arguments *config `json:"arguments"`
}

// restart loads the page again where it can, which is quicker and keeps the browser's window.
func (a *adapter) restart(ctx context.Context, arguments restartArguments) (any, error) {
	if a.config == nil {
		return nil, errors.New("there is no program to restart")
	}
	c := a.config
	if given := arguments.Arguments; given != nil && given.Target+given.Address != "" {
		c = given
	}
	a.breakpoints.forgetEdits()
	if r := a.run.Load(); r != nil && c.canReload(a.config, r.session.Target()) {
		r.stops = 0
		return nil, r.session.Restart(ctx)
	}
	a.endRun()
	err := a.beginRun(ctx, c)
	if err != nil {
		a.afterAnswer = append(a.afterAnswer, a.finish)
	}
	return nil, err
}

// canReload reports whether loading the page again is as good as a new launch. It is not for Node, which has no
// page, nor if the program's input may have been edited or its time has begun to run.
func (c *config) canReload(running *config, target debugger.Target) bool {
	return reflect.DeepEqual(c, running) && c.Stdin+c.Timeout == "" && (!target.Node || !target.Launched)
}

// endRun ends what was launched, and lets what was attached to run on.
func (a *adapter) endRun() {
	r := a.run.Swap(nil)
	if r == nil {
		return
	}
	r.end(nil)
	// The browser goes first, or else the program would run on for a moment when it is detached from.
	r.target.Close()
	r.session.Close()
	r.endProgress()
	a.reportThreads(r, nil)
	a.reportModules(nil)
	a.breakpoints.disarm()
}

// finish tells the editor that there is nothing more to debug.
func (a *adapter) finish() {
	a.endRun()
	a.event("terminated", nil)
}

func (a *adapter) terminate(context.Context, none) (any, error) {
	a.afterAnswer = append(a.afterAnswer, a.finish)
	return nil, nil
}

func (a *adapter) disconnect(context.Context, none) (any, error) {
	a.endRun() // Editors kill the adapter as soon as they have the answer.
	a.afterAnswer = append(a.afterAnswer, func() { a.leave(errLeft) })
	return nil, nil
}
