//go:build !js

// Package script runs Starlark scripts that drive the debugger.
package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"go.starlark.net/lib/json"
	"go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// Options is what a script runs with.
type Options struct {
	// Args are the script's own arguments.
	Args           []string
	Stdout, Stderr io.Writer
	// Stdin and Dirs go to each program that the script launches, as in [launch.Options].
	Stdin io.Reader
	Dirs  []string
	// Summaries hold for every session, as in [launch.Options].
	Summaries []string
	// Timeout bounds each wait for the program, unless the script gives its own. Zero is no bound.
	Timeout time.Duration
	Chrome  launch.ChromeOptions
	// Symbols says how to find the debug information of the modules that a program loads.
	Symbols symbols.Options
	// ReadScript gives the text of the script, and of the files that it loads.
	ReadScript func(path string) (string, error)
	// OpenModule opens a file for its types.
	OpenModule func(path string) (*symbols.Module, error)
}

// ErrFailed is the result of a script that chose to fail, with exit(1).
var ErrFailed = errors.New("the script failed")

// errDone ends a script that called exit(0).
var errDone = errors.New("the script is done")

// dialect allows what Python does and a debugging script needs, but a build file must not do.
var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// runner is one run of a script.
type runner struct {
	Options
	ctx         context.Context
	thread      *starlark.Thread
	classes     map[reflect.Type]*class
	predeclared starlark.StringDict
	loaded      map[string]starlark.StringDict // nil for a file that is still loading
	sessions    []*session
	// aborted is why the script was cut short.
	aborted error
}

// Run runs the script at path, and closes whatever it launched. Unless the script calls exit,
// a trap and a breakpoint that never bound are errors too.
func Run(ctx context.Context, path string, options Options) error {
	r := &runner{Options: options, ctx: ctx, loaded: map[string]starlark.StringDict{}}
	r.thread = &starlark.Thread{Print: r.print, Load: r.load}
	if err := r.declare(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { r.thread.Cancel("interrupted") })()

	_, err := r.execute(path)
	var unheeded []error
	for _, s := range r.sessions {
		s.close()
		unheeded = append(unheeded, s.verdict)
	}
	switch {
	case r.aborted != nil:
		return r.aborted
	case errors.Is(err, errDone):
		return nil
	case err == nil:
		return errors.Join(unheeded...)
	}
	return err
}

// declare makes the global names from the table of bindings.
func (r *runner) declare() error {
	r.classes = map[reflect.Type]*class{}
	for _, c := range api() {
		r.classes[c.goType] = &c
	}
	r.predeclared = starlark.StringDict{"json": json.Module, "math": math.Module}
	globals := &object{r, r.classes[reflect.TypeFor[*runner]()], r}
	for _, name := range globals.AttrNames() {
		value, err := globals.Attr(name)
		if err != nil {
			return err
		}
		r.predeclared[name] = value
	}
	return nil
}

func (r *runner) execute(path string) (starlark.StringDict, error) {
	source, err := r.ReadScript(path)
	if err != nil {
		return nil, err
	}
	globals, err := starlark.ExecFileOptions(dialect, r.thread, path, source, r.predeclared)
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		return nil, traced(failure, failure.CallStack)
	}
	if failure, ok := errors.AsType[syntax.Error](err); ok {
		return nil, fmt.Errorf("%w%s", err, pythonHint(source, failure))
	}
	return globals, err
}

// load runs another file, named relative to the one that loads it, once.
func (r *runner) load(thread *starlark.Thread, name string) (starlark.StringDict, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(thread.CallFrame(0).Pos.Filename()), name)
	}
	if globals, seen := r.loaded[name]; seen && globals == nil {
		return nil, errors.New("the file loads itself")
	} else if seen {
		return globals, nil
	}
	r.loaded[name] = nil
	globals, err := r.execute(name)
	r.loaded[name] = starlark.StringDict{}
	maps.Copy(r.loaded[name], globals)
	return globals, err
}

// print escapes control characters, since what a script prints mostly comes from the program.
func (r *runner) print(_ *starlark.Thread, text string) { r.write(r.Stdout, text+"\n") }

func (r *runner) write(to io.Writer, text string) {
	if r.aborted != nil {
		return
	}
	if _, err := io.WriteString(to, view.SafeLines(text)); err != nil {
		r.abort(err)
	}
}

func (r *runner) say(format string, args ...any) {
	r.write(r.Stderr, "wasmscope: "+fmt.Sprintf(format, args...)+"\n")
}

// abort fails the script from a place that cannot return an error. The interpreter takes
// a few more steps before it notices, so from now on nothing has any effect.
func (r *runner) abort(err error) {
	if r.aborted == nil {
		r.aborted = traced(err, r.thread.CallStack())
	}
	r.thread.Cancel(err.Error())
}

// maxTrace is how many of a script's calls an error lists.
const maxTrace = 10

// traced puts the script's line in front of an error, and its callers behind.
func traced(err error, stack starlark.CallStack) error {
	var places []string
	for i := range stack {
		if frame := stack.At(i); frame.Pos.Line > 0 && len(places) < maxTrace {
			places = append(places, frame.Pos.String())
		}
	}
	if len(places) == 0 {
		return err
	}
	return fmt.Errorf("%s: %w%s", places[0], err, strings.Join(append([]string{""}, places[1:]...), "\n  called from "))
}

// pythonHint explains a syntax error in a line that Python would have taken.
func pythonHint(source string, failure syntax.Error) string {
	lines := strings.Split(source, "\n")
	line := strings.TrimSpace(lines[min(max(int(failure.Pos.Line), 1), len(lines))-1])
	switch {
	case strings.HasPrefix(line, "assert "):
		return "; in Starlark, assert is a function: assert(condition, message)"
	case strings.HasPrefix(line, "import "), strings.HasPrefix(line, "from "):
		return `; json and math need no import, and load("file.star", "name") reads other files`
	case strings.Contains(line, `(f"`), strings.Contains(line, `(f'`), strings.Contains(line, ` f"`):
		return `; Starlark has no f-strings: write "x is %s" % x`
	}
	return ""
}
