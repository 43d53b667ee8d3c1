package debugger

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger/internal/step"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// code is a module together with its debug information. Choosing another debug file replaces it.
type code struct {
	wasm    *objfile.Wasm // nil if the module's bytes could not be had
	symbols *symbols.Module
	program *dwarfeval.Program
	err     error // if set, there are no symbols

	flow *step.Code // nil if wasm is
}

func (m *Module) open(ctx context.Context, debugFile objfile.Data) *code {
	opened, err := guarded(func() (*code, error) {
		options := m.cache.optionsFor(m.URL, m.pageURL)
		options.Started = m.started
		if options.Fetcher != nil {
			options.Fetcher = owningFetcher{options.Fetcher, &m.files}
		}
		if debugFile.Size() > 0 {
			options.DebugData = debugFile
		}
		module, err := symbols.Open(ctx, m.data, options)
		if err != nil {
			return nil, err
		}
		c := &code{wasm: m.wasm, symbols: module, program: dwarfeval.NewProgram(module, library.Format), flow: step.NewCode(m.wasm, module)}
		c.program.SetSummariser(m.cache.summaryFor)
		if module.Info != nil {
			c.flow.Values = c.program
		}
		return c, nil
	})
	if err != nil {
		return &code{wasm: m.wasm, err: err, flow: step.NewCode(m.wasm, nil)}
	}
	return opened
}

// guarded turns a panic into an error. Any page can supply a module, and a fault of ours in reading one must
// cost only that module.
func guarded[T any](read func() (T, error)) (result T, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("wasmscope failed on this module, which is a fault to report: %v", fault)
		}
	}()
	return read()
}

// problem says why there are no lines.
func (c *code) problem() error {
	switch {
	case c.err != nil:
		return c.err
	case c.symbols.NoLines == nil:
		return nil
	case c.symbols.Refused != nil:
		return c.symbols.Refused
	}
	return c.symbols.NoLines
}

// refusal says why a debug file that was handed over is not in use.
func (c *code) refusal() error {
	if c.err == nil && c.symbols.Refused != nil {
		return c.symbols.Refused
	}
	return c.problem()
}

func (c *code) source(ctx context.Context, file string) (Source, error) {
	if err := c.problem(); err != nil {
		return Source{}, err
	}
	if file == "" {
		return Source{}, errors.New("the debug information has no line for this code")
	}
	found, err := c.symbols.ReadSource(ctx, file)
	if err != nil {
		return Source{}, err
	}
	source := Source{Text: found.Text}
	if found.Changed {
		source.Note = fmt.Sprintf("%s has changed since the module was built, so its lines may not match", symbols.DisplayURL(found.URL))
	}
	return source, nil
}

// resolve finds a breakpoint's location. If it had to move, the note says so.
func (c *code) resolve(location string) (sites []symbols.Site, note string, err error) {
	if c.err != nil {
		return nil, "", c.err
	}
	location = strings.TrimSpace(location)
	file, line, column, isLine := cutPosition(location)
	if module, digits, isOffset := cutOffset(location); isOffset && !isLine {
		if module != "" && module != c.symbols.Name() {
			return nil, "", fmt.Errorf("%s is not %s", c.symbols.Name(), module)
		}
		sites, err = c.resolveOffset(digits)
		return sites, "", err
	} else if !isLine {
		sites, err = c.symbols.ResolveFunction(location)
		return sites, "", err
	}
	switch {
	case line == 0:
		return nil, "", errors.New("lines count from 1")
	case slices.Contains([]string{".js", ".mjs", ".cjs", ".html"}, strings.ToLower(path.Ext(file))):
		return nil, "", errors.New("JavaScript takes no breakpoints here: put a `debugger` statement on that line, or break in the WebAssembly that it calls")
	case c.problem() != nil:
		return nil, "", fmt.Errorf("%s: %w", c.symbols.Name(), c.problem())
	}
	if sites, err = c.symbols.ResolveLine(file, line, column); err != nil {
		return nil, "", err
	}
	if !slices.ContainsFunc(sites, func(site symbols.Site) bool { return site.Line == line }) {
		note = fmt.Sprintf("moved to line %d, the next with code to stop at", sites[0].Line)
	}
	return sites, note, nil
}

// resolveOffset takes an offset from the start of the module, as stack traces give it.
func (c *code) resolveOffset(digits string) ([]symbols.Site, error) {
	n, err := strconv.ParseUint(digits, 16, 63)
	if err != nil {
		return nil, fmt.Errorf("0x%s is not a hexadecimal offset", digits)
	}
	wasm := c.wasm
	offset, inCode := wasm.CodeOffset(objfile.FileOffset(n))
	offset, inFunction := c.flow.Breakable(offset)
	if !inCode || !inFunction {
		return nil, fmt.Errorf("no function of %s is at %#x: its code is from %#x to %#x",
			c.symbols.Name(), n, int64(wasm.FileOffset(0)), int64(wasm.FileOffset(0))+wasm.Code().Size())
	}
	site := symbols.Site{Offset: offset}
	if frames := c.symbols.Frames(offset); len(frames) > 0 {
		site.Frame = frames[0]
	}
	return []symbols.Site{site}, nil
}
