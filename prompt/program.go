//go:build !js

package prompt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
)

var errNotRunning = errors.New("the program is not running: start it with run")

// A program is one launch of the target, or the attachment to it.
type program struct {
	target   *launch.Target
	session  *debugger.Session
	keyboard *keyboard
	started  bool
	// latePause says that the program was idle at Ctrl-C, so the pause that is still to come is not wanted.
	latePause bool
	said      map[string]bool
}

// prepare reports a wrong target before any command is read.
func (p *prompt) prepare() error {
	if p.Launch.Attach != "" {
		return p.connect()
	}
	if err := p.Launch.CheckFile(); err != nil {
		return err
	}
	if err := p.openPreview(); err != nil && p.Launch.IsModule() {
		return fmt.Errorf("%s: %w", p.Launch.Target, err)
	}
	return nil
}

// connect launches or attaches to the target, and gives it the breakpoints.
func (p *prompt) connect() error {
	options, k := p.Launch, newKeyboard()
	if options.Stdin == nil && p.terminal != nil && options.IsModule() {
		options.Stdin = k
	}
	target, err := launch.Start(p.life, options)
	if err != nil {
		return err
	}
	target.BeforeStart = p.model.BeforeStart
	session, err := target.Debug(p.life, p.Symbols)
	if err != nil {
		target.Close()
		return err
	}
	p.program = &program{target: target, session: session, keyboard: k, said: map[string]bool{}}
	if p.Configure != nil {
		err = p.Configure(p.life, session)
	}
	if err = errors.Join(err, p.model.Attach(p.life, session)); err != nil {
		p.endProgram()
	}
	return err
}

func (p *prompt) endProgram() {
	if p.program == nil {
		return
	}
	p.noteBound()
	p.closePreview()
	_ = p.model.Attach(p.life, nil) // Without a session there is nothing to fail.
	p.program.session.Close()
	p.program.target.Close()
	close(p.program.keyboard.lines)
	p.program, p.shown = nil, call{}
	p.sources.forget()
}

// begin starts the program from its beginning. A page is loaded again in its tab, which keeps its cookies.
func (p *prompt) begin(reload bool) error {
	p.closePreview()
	if p.program != nil && p.program.started && p.program.session.Target().Hosted {
		p.endProgram()
	}
	if p.program == nil {
		if err := p.connect(); err != nil {
			return err
		}
	}
	session := p.program.session
	if checks := p.model.Checks().Chosen; p.willWatch() {
		checks.Watch = true
		if err := p.model.SetChecks(p.life, checks); err != nil {
			return err
		}
	}
	if p.program.started || reload && p.Launch.Attach != "" {
		if err := session.Restart(p.life); err != nil {
			return err
		}
	} else if err := session.Start(p.life); err != nil {
		p.endProgram()
		return err
	}
	p.sources.forget()
	p.shown, p.program.started, p.program.latePause = call{}, true, false
	return nil
}

func (p *prompt) run(ctx context.Context, arguments string) error {
	if arguments != "" {
		if err := p.setArguments(ctx, arguments); err != nil {
			return err
		}
	}
	if p.program != nil && p.program.started && p.terminal != nil && !p.confirm("The program is running. Start it again?") {
		return nil
	}
	return p.beginAndFollow(ctx, false)
}

func (p *prompt) restart(ctx context.Context, _ string) error { return p.beginAndFollow(ctx, true) }

func (p *prompt) beginAndFollow(ctx context.Context, reload bool) error {
	if err := p.begin(reload); err != nil {
		return err
	}
	return p.follow(ctx)
}

func (p *prompt) start(ctx context.Context, arguments string) error {
	if err := p.temporaryBreak(ctx, "main"); err != nil {
		return err
	}
	return p.run(ctx, arguments)
}

func (p *prompt) setArguments(_ context.Context, text string) (err error) {
	options := p.Launch
	if options.Args, err = shlex.Split(text); err != nil {
		return fmt.Errorf("cannot read the arguments: %w", err)
	}
	if slices.ContainsFunc(strings.Fields(text), func(word string) bool { return word[0] == '<' || word[0] == '>' }) {
		return errors.New("there is no shell to redirect with: give the program's input as wasmscope debug --stdin FILE, or quote the argument")
	}
	if err = options.Check(); err == nil {
		p.Launch = options
	}
	return err
}

func (p *prompt) kill(context.Context, string) error {
	if p.program == nil {
		return errNotRunning
	}
	if p.endProgram(); p.Launch.Attach != "" {
		p.print("Detached. The program runs on.")
	} else {
		p.print("The program was ended.")
	}
	return nil
}

// A preview is the target's module as it is on disk. It answers questions while the program has loaded none.
type preview struct {
	module *debugger.Module
	file   os.FileInfo
}

// openPreview opens the module again if it has been rebuilt. That of app.js or app.html is taken to be app.wasm.
func (p *prompt) openPreview() error {
	path := p.Launch.Target
	if !p.Launch.IsModule() {
		path = strings.TrimSuffix(path, filepath.Ext(path)) + ".wasm"
	}
	file, err := os.Stat(path)
	if old := p.preview.file; err == nil && old != nil && old.ModTime().Equal(file.ModTime()) && old.Size() == file.Size() {
		return nil
	}
	if p.closePreview(); p.program == nil {
		p.sources.forget()
	}
	if err != nil {
		return err
	}
	url, err := symbols.PathURL(path)
	if err != nil {
		return err
	}
	data, err := p.Symbols.Fetcher.Fetch(p.life, url)
	if err != nil {
		return err
	}
	module, err := debugger.NewCache(p.Symbols).Open(p.life, data, url, "")
	if err != nil {
		return err
	}
	found, err := module.Symbols()
	if err != nil {
		return err
	}
	p.preview = preview{module, file}
	// With it, the model can note the statement of each breakpoint, and follow that into the next build.
	p.model.SetModules([]inspect.Module{{ID: url, Name: found.Name(), Symbols: found}})
	return found.Refused
}

// closePreview is due whenever a run begins or ends, so that no breakpoint is compared with an earlier build.
func (p *prompt) closePreview() {
	if p.preview.module != nil {
		p.model.SetModules(nil)
		p.preview.module.Release()
		p.preview = preview{}
	}
}

// modules lists the modules that the program has loaded, or else the one that it is expected to.
func (p *prompt) modules() []*debugger.Module {
	if p.program != nil {
		if loaded := p.program.session.Modules(); len(loaded) > 0 {
			return loaded
		}
	}
	if p.Launch.Attach == "" {
		if _ = p.openPreview(); p.preview.module != nil { // Running the program says what is wrong with it.
			return []*debugger.Module{p.preview.module}
		}
	}
	return nil
}

// readableModules is modules, for those whose code can be read.
func (p *prompt) readableModules() (list []*symbols.Module) {
	for _, module := range p.modules() {
		if found, err := module.Symbols(); err == nil {
			list = append(list, found)
		}
	}
	return list
}

var errNoModule = errors.New("no module is loaded yet: run the program first")

// inAnyModule tries each module until one succeeds, and otherwise gives the failure of the last with source lines.
func (p *prompt) inAnyModule(try func(*debugger.Module, *symbols.Module) error) error {
	failure := errNoModule
	for _, module := range p.modules() {
		found, err := module.Symbols()
		if err == nil {
			if err = try(module, found); err == nil {
				return nil
			}
		}
		if module.Problem() == nil || errors.Is(failure, errNoModule) {
			failure = err
		}
	}
	return failure
}
