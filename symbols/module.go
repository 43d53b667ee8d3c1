// Package symbols joins a running module to its debug information: it finds and checks that
// information, maps code offsets to source and back, and finds the source files.
//
// Every offset that it takes or gives is one of the running module, whatever build the DWARF
// was written for. Everything is safe for concurrent use.
package symbols

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/sourcemap"
)

// ErrNoDebugInfo reports a module that neither has DWARF nor says where it is.
var ErrNoDebugInfo = errors.New("the module has no DWARF debug information")

// ErrWiped reports DWARF that still has types and names, but no longer says where any code is.
var ErrWiped = errors.New("a tool that ran after the linker wiped the code addresses from the DWARF, so there are no lines or local variables")

// Options says where a module came from and where to look for what belongs to it.
type Options struct {
	URL     string // of the module: http, https or file. Any other is only a name.
	PageURL string // of the page that runs it, if any
	Search
	// DebugData is a debug file that the user handed over. It comes before Search.Debug.
	DebugData objfile.Data
	Fetcher   Fetcher // nil to read nothing but the module and DebugData
	// DWARFOnly leaves the module's source map unread, for a host that reads such maps itself.
	DWARFOnly bool
	// Started says when the program that runs the module was started. It may be nil.
	Started func() time.Time
	// Report is told once of each damaged part or missing .dwo file, when it is met.
	Report func(error)
}

// Module is a module and what is known of its source.
type Module struct {
	Wasm *objfile.Wasm // nil for a file opened with OpenSections
	URL  string

	// Info is nil if there is no usable DWARF; NoInfo then says why.
	Info   *debuginfo.Info
	NoInfo error
	// Map is the source map at MapURL, if the lines come from one. It knows no variables or inlined calls.
	Map    *sourcemap.Table
	MapURL string
	// NoLines says why neither DWARF nor a source map gives any lines, or is nil.
	NoLines error
	// DebugWasm holds the DWARF: it is Wasm, or the side file at DebugURL.
	DebugWasm *objfile.Wasm
	DebugURL  string
	// Refused is why the debug file that the user named was not taken. The module's own DWARF
	// is used then, since a page may run several modules.
	Refused error

	options Options
	fetches context.Context // for files that are read long after Open
	code    codeMap
	lines   lineTable // nil with NoLines
	sources func() *sourceList

	mapWritten    time.Time
	buildTime     func() time.Time
	sourceListing func() map[string][]string // the files under the source folders, by name
	debugListing  func() map[string][]string // the same for the debug folders
	pageListing   func() map[string][]string // the same for the folder of a local page or script

	lineCode       memo[sourceLine, []debuginfo.Line]
	mappedLines    memo[string, []int]
	bodyLines      memo[int, []Line]
	inheritedLines memo[int, []Span]
	foldedCode     memo[int, []Span]
	optimisedUnits memo[*debuginfo.Unit, bool]
	texts          memo[string, *Source]
}

// Open reads a module's headers and finds its debug information. It fails only if data is not
// a module: without DWARF, a Module still knows the names of functions.
func Open(ctx context.Context, data objfile.Data, options Options) (*Module, error) {
	wasm, err := objfile.OpenWasm(data)
	if err != nil {
		return nil, err
	}
	m := newModule(ctx, options)
	m.Wasm = wasm
	m.NoInfo = m.findDebugInfo(ctx)
	m.chooseLines(ctx)
	return m, ctx.Err()
}

// OpenSections reads the DWARF of a file that is not WebAssembly. Only Info, FramesAt and the
// methods about source files work on the result.
func OpenSections(ctx context.Context, file objfile.File, options Options) (*Module, error) {
	m := newModule(ctx, options)
	var err error
	if m.Info, err = m.openInfo(file, ""); err == nil {
		m.lines = m.Info
	} else if errors.Is(err, ErrNoDebugInfo) {
		err = fmt.Errorf("%w; compile and link with -g", err)
	}
	return m, err
}

func newModule(ctx context.Context, options Options) *Module {
	if options.Fetcher == nil {
		options.Fetcher = noFetcher{}
	}
	m := &Module{URL: options.URL, options: options, fetches: context.WithoutCancel(ctx), code: sameCode{}}
	m.sources = sync.OnceValue(m.listSources)
	m.buildTime = sync.OnceValue(m.findBuildTime)
	m.sourceListing = sync.OnceValue(func() map[string][]string { return m.listByName(options.Folders) })
	m.pageListing = sync.OnceValue(m.listPageFolder)
	m.debugListing = sync.OnceValue(func() map[string][]string { return m.listByName(m.debugFolders()) })
	return m
}

// sectionsOf adapts a file for debuginfo. A section that cannot be read leaves its error in failure.
func sectionsOf(file objfile.File, failure *error) debuginfo.Sections {
	return func(name string) objfile.Data {
		data, err := file.DebugSection(name)
		if err != nil {
			*failure = err
		}
		return data
	}
}

func (m *Module) openInfo(file objfile.File, debugURL string) (*debuginfo.Info, error) {
	var failure error
	options := debuginfo.Options{ZeroIsLive: file.ZeroIsLive(), Split: newSplitLoader(m, debugURL), Report: m.options.Report}
	// The DWARF was most likely written for the file's own code, if it has any.
	if code, ok := file.(*objfile.Wasm); ok {
		if code.Code().Size() == 0 {
			code = m.Wasm
		}
		options.BodyEnd, options.Functions = bodyEnds(code), code.RoughBodyCount()
	}
	info, err := debuginfo.Open(sectionsOf(file, &failure), options)
	switch {
	case failure != nil:
		return nil, failure
	case errors.Is(err, debuginfo.ErrNoDWARF):
		return nil, ErrNoDebugInfo
	}
	return info, err
}

func bodyEnds(code *objfile.Wasm) func(debuginfo.Address) (debuginfo.Address, bool) {
	return func(start debuginfo.Address) (debuginfo.Address, bool) {
		body, ok := code.BodyAt(objfile.CodeOffset(start))
		return debuginfo.Address(body.End), ok && debuginfo.Address(body.Start) == start
	}
}

// memo caches answers by key. Two callers may compute the same one at once.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) load(key K) (V, bool) {
	found, ok := m.values.Load(key)
	value, _ := found.(V)
	return value, ok
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, ok := m.load(key)
	if !ok {
		value = compute()
		m.values.Store(key, value)
	}
	return value
}
