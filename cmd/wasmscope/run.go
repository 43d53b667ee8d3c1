//go:build !js

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/view"
)

const (
	defaultRunTimeout = 30 * time.Second
	// anyType is what --break-throw stands for without a value.
	anyType = "any"
)

var errRunTimeout = errors.New("timed out")

func init() { commands = append(commands, newRunCommand) }

// runner is one use of the run command.
type runner struct {
	target   targetFlags
	module   moduleFlags
	breaks   []string
	watches  []string
	throws   []string
	prints   []string
	locals   string
	byteMaps string
	maxStops int
	timeout  time.Duration
	asJSON   bool
	stopAll  bool
	traps    bool
	checks   debugger.Checks

	cmd     *cobra.Command
	session *debugger.Session
	out     runOutput
	stops   int
	trap    error
	leaks   []debugger.Allocations
	said    map[string]bool
}

func newRunCommand() *cobra.Command {
	r := &runner{said: map[string]bool{}}
	cmd := &cobra.Command{
		Use:   "run TARGET [-- ARG...]",
		Short: "Run to each breakpoint, print the stop, and continue",
		Long: "Run a program to each breakpoint or trap, print the stop, and continue.\n\n" + targetHelp + `

A breakpoint is LOCATION [hits COUNT] [if CONDITION] [log MESSAGE]. LOCATION is file.c:12, file.c:12:5,
a function's name, a 0x offset, or throw [TYPE] for C++ exceptions. COUNT is 5, >=5, <=5 or %5. With log
it prints MESSAGE, with each {expression} filled in, and does not stop.

A watchpoint is EXPR with the same three parts. EXPR is anything with an address, padding(EXPR), or the bytes
FROM..TO or FROM..+SIZE. A global is watched from the start, and anything else from the first stop at which it
can be read. With --watch or --check-memory, modules are rewritten as they load; no rebuild is needed.`,
		Example: `  wasmscope run app.wasm --break main.c:12
  wasmscope run app.wasm --break 'insert if key > 90' --print 'node->left' --max-stops 1
  wasmscope run app.wasm --watch player.health
  wasmscope run app.js --check-memory
  wasmscope run index.html --break 'draw log frame {n}' --timeout 5s
  wasmscope run --attach 127.0.0.1:9222 --tab game --break update --json`,
		RunE: r.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&r.breaks, "break", "b", nil, "stop at `LOCATION` (repeatable)")
	flags.StringArrayVarP(&r.prints, "print", "p", nil, "show `EXPR` at each stop, in place of the arguments and locals (repeatable)")
	flags.StringArrayVarP(&r.watches, "watch", "w", nil, "stop just after each write that changes `EXPR` (repeatable)")
	flags.StringArrayVar(&r.throws, "break-throw", nil, "stop at every C++ throw, or at those of a `TYPE` and the types derived from it (repeatable)")
	flags.Lookup("break-throw").NoOptDefVal = anyType
	flags.StringVar(&r.locals, "locals", "top", "show the variables of `WHICH` frames: top, or all that are in your own source")
	flags.StringVar(&r.byteMaps, "byte-maps", string(view.SomeByteMaps), "draw the bytes of `WHICH` structs: all, none, or auto for by-value arguments and --print")
	flags.IntVar(&r.maxStops, "max-stops", 0, "end successfully after `N` stops")
	flags.DurationVar(&r.timeout, "timeout", defaultRunTimeout, "end after this long; 0 for never")
	flags.BoolVar(&r.asJSON, "json", false, "print one JSON object a line")
	flags.BoolVar(&r.stopAll, "stop-all", false, "pause all threads while one has stopped")
	registerChecks(cmd, &r.checks, &r.traps)
	r.target.register(cmd)
	r.module.register(cmd)
	return cmd
}

func (r *runner) run(cmd *cobra.Command, args []string) error {
	r.cmd, r.out = cmd, newRunOutput(cmd, r.asJSON)
	before, programArgs := splitAtDash(cmd, args)
	options, err := r.target.optionsFor(r.takeThrownTypes(before), programArgs)
	if err != nil {
		return err
	}
	specs, err := r.breakpointSpecs()
	if err != nil {
		return err
	}
	search, err := r.module.liveOptions(cmd)
	if err != nil {
		return err
	}
	options.Stdin = cmd.InOrStdin()
	target, err := launch.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer target.Close()

	// The clock starts once the browser is up, so that a short timeout means the same on a slow machine.
	ctx := cmd.Context()
	if r.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.timeout, errRunTimeout)
		defer cancel()
	}
	if r.session, err = target.Debug(ctx, search); errors.Is(err, errRunTimeout) {
		return fmt.Errorf("cannot attach within %v: %w", r.timeout, debugger.ErrBusy)
	} else if err != nil {
		return err
	}
	defer r.session.Close()
	defer context.AfterFunc(cmd.Context(), r.session.Close)()

	if err = r.start(ctx, specs); err == nil {
		err = r.follow(ctx)
	}
	return errors.Join(r.conclude(err), debugger.LeakError(r.leaks))
}

// takeThrownTypes lets a type follow --break-throw after a space, where the flag parser leaves it among the
// arguments. A target's name has a dot or a slash, and a type's has neither.
func (r *runner) takeThrownTypes(args []string) (rest []string) {
	for _, arg := range args {
		if i := slices.Index(r.throws, anyType); i >= 0 && !strings.ContainsAny(arg, `./\`) {
			r.throws[i] = arg
		} else {
			rest = append(rest, arg)
		}
	}
	return rest
}

func (r *runner) breakpointSpecs() ([]debugger.BreakpointSpec, error) {
	if r.maxStops < 0 || r.timeout < 0 {
		return nil, usagef("--max-stops and --timeout cannot be negative")
	}
	if r.locals != "top" && r.locals != "all" {
		return nil, usagef("--locals takes top or all, not %q", r.locals)
	}
	if !slices.Contains([]view.ByteMaps{view.SomeByteMaps, view.AllByteMaps, view.NoByteMaps}, view.ByteMaps(r.byteMaps)) {
		return nil, usagef("--byte-maps takes auto, all or none, not %q", r.byteMaps)
	}
	texts := slices.Clone(r.breaks)
	for _, watched := range r.watches {
		if strings.TrimSpace(watched) == "" {
			return nil, usagef("--watch needs an expression")
		}
		texts = append(texts, debugger.WatchLocation(watched))
	}
	for _, thrown := range r.throws {
		if thrown == anyType {
			thrown = ""
		}
		texts = append(texts, debugger.ThrowLocation+" "+thrown)
	}
	specs := make([]debugger.BreakpointSpec, len(texts))
	for i, text := range texts {
		var err error
		if specs[i], err = debugger.ParseBreakpoint(text); err != nil {
			return nil, usageError{err}
		}
	}
	return specs, nil
}

func (r *runner) start(ctx context.Context, specs []debugger.BreakpointSpec) error {
	r.session.SetStopAll(r.stopAll)
	if err := applyChecks(ctx, r.session, r.checks, r.traps); err != nil {
		return err
	}
	for _, spec := range specs {
		if _, err := r.session.AddBreakpoint(ctx, spec); err != nil {
			return err
		}
	}
	return r.session.Start(ctx)
}

// follow handles events until one ends the run.
func (r *runner) follow(ctx context.Context) error {
	for {
		event, err := r.session.Next(ctx)
		if err != nil {
			return err
		}
		if done, err := r.handle(ctx, event); done || err != nil {
			return err
		}
	}
}

func (r *runner) handle(ctx context.Context, event debugger.Event) (done bool, err error) {
	switch event := event.(type) {
	case debugger.Stopped:
		return r.stopped(ctx, event.Stop)
	case debugger.Output:
		return false, r.out.output(event)
	case debugger.Logged:
		return false, r.out.logged(event)
	case debugger.Uncaught:
		if event.Trap {
			r.trap = errors.New("the program trapped: " + event.Text)
		}
		return event.Trap && !r.session.Target().Hosted, r.out.uncaught(event)
	case debugger.Exited:
		if err := r.out.exited(event); err != nil || event.Code == 0 && event.Failure == "" {
			return true, err
		}
		return true, event
	case debugger.Leaked:
		r.leaks = append(r.leaks, event.Allocations)
		return false, r.out.leaked(event)
	case debugger.WatchpointEnded:
		say(r.cmd, "%s", event.Text)
	case debugger.Notice:
		r.sayOnce("%s", event.Text)
	case debugger.ModulesChanged:
		return false, r.modulesChanged()
	case debugger.BreakpointChanged:
		return r.breakpointChanged(event.Breakpoint), nil
	}
	return false, nil
}

func (r *runner) stopped(ctx context.Context, stop *debugger.Stop) (done bool, err error) {
	report := r.read(ctx, stop)
	select {
	case <-stop.Done():
		// What was read may be a row of errors. If the browser has gone, the next event says so.
		r.sayOnce("the program moved on from a stop before it was read, as when its page or worker ends")
		return false, nil
	default:
	}
	if err := r.out.stop(report); err != nil {
		return true, err
	}
	if stop.Checked {
		// The program could go on, but what follows a memory fault is most often its consequence.
		r.trap = cmp.Or(r.trap, fmt.Errorf("memory fault%s: %s", whereIs(stop), stop.Description))
		if r.maxStops == 0 {
			return true, nil
		}
	} else if stop.Reason == debugger.ReasonTrap {
		r.trap = fmt.Errorf("the program trapped%s: %s", whereIs(stop), stop.Description)
	}
	// A page has no end of its own to wait for.
	if r.stops++; r.stops == r.maxStops || stop.Reason == debugger.ReasonTrap && !stop.Checked && !r.session.Target().Hosted {
		return true, nil
	}
	if err := stop.Resume(ctx); !errors.Is(err, debugger.ErrResumed) {
		return false, err
	}
	return false, nil
}

func whereIs(stop *debugger.Stop) string {
	if len(stop.Frames) == 0 {
		return ""
	}
	return " in " + view.Frame(stop.Frames[stop.Focus].Position).Brief().String()
}

// oneModule reports whether the program is a bare module, after which no other can come.
func (r *runner) oneModule() bool { return r.session.Target().Hosted && !r.session.Target().Node }

// modulesChanged refuses a debug file from another build, as the other commands do.
func (r *runner) modulesChanged() error {
	for _, module := range r.session.Modules() {
		if loaded, err := module.Symbols(); err != nil {
			r.sayOnce("%v", err)
		} else if loaded.Refused != nil && r.oneModule() {
			return fmt.Errorf("%s: %w", loaded.Name(), loaded.Refused)
		} else if loaded.Refused != nil {
			r.sayOnce("%s: %v", loaded.Name(), loaded.Refused)
		}
	}
	return nil
}

// breakpointChanged reports whether the run is in vain, because no breakpoint can ever bind.
func (r *runner) breakpointChanged(b debugger.Breakpoint) (hopeless bool) {
	if b.Note != "" {
		r.sayOnce("breakpoint %s %s", b.Location, b.Note)
	}
	mayBind := func(b debugger.Breakpoint) bool { return b.EverBound || b.Pending }
	if b.IsWatchpoint() && !mayBind(b) && len(r.breaks)+len(r.throws) == 0 && !r.oneModule() {
		r.sayOnce("%s is not watched yet: %s", b.Watched(), b.Problem)
	} else if !b.IsWatchpoint() && !mayBind(b) && !r.session.Target().Hosted {
		r.sayOnce("breakpoint %s waits for another module: %s", b.Location, b.Problem)
	}
	return r.oneModule() && !r.checks.Memory && !slices.ContainsFunc(r.session.Breakpoints(), mayBind)
}

// conclude turns what ended the run into the command's result.
func (r *runner) conclude(err error) error {
	unbound := r.session.Unbound()
	exited, didExit := errors.AsType[debugger.Exited](err)
	switch {
	case r.trap != nil:
		return errors.Join(r.trap, unbound)
	case didExit && exited.Failure != "":
		return err // It never ran, or not far enough for its breakpoints to matter.
	case didExit:
		return errors.Join(unbound, err)
	case errors.Is(err, errRunTimeout):
		return errors.Join(unbound, r.timedOut(unbound != nil))
	case errors.Is(err, debugger.ErrFinished), errors.Is(err, debugger.ErrTabClosed) && !r.session.Target().Hosted && r.maxStops == 0:
		return unbound
	case err != nil:
		return err
	case r.maxStops > 0 && r.stops == r.maxStops && !r.oneModule():
		return nil // Modules that were yet to load might have bound the rest.
	}
	return unbound
}

func (r *runner) sayOnce(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !r.said[text] {
		r.said[text] = true
		say(r.cmd, "%s", text)
	}
}
