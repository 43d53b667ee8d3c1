package extension

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Plugin is the core's side of DevTools' LanguageExtensionPlugin. Its methods take and return that
// API's shapes, in which lines and columns count from 0 and offsets from the code section's payload.
type Plugin struct {
	download Download
	reader   Reader
	cache    *debugger.Cache
	clock    guest.Clock
	tab      *Tab // nil in Node

	early          earlyDownloads
	spare          atomic.Pointer[spare]
	delayedAnswers atomic.Int32 // counts the questions about a hold that wait for their answer

	mu          sync.Mutex
	environment Environment
	modules     map[string]*rawModule
	lastCall    time.Time
	lookupTimes [2]time.Time                           // of the last two questions for the line of an instruction
	evaluated   frameKey                               // where DevTools last evaluated
	given       map[string]map[objfile.FileOffset]bool // for breakpoints, by module URL, in any build
	step        expectedStep

	reading sync.Mutex // held while values are read; guards the rest
	stop    *devtoolsStop
	objects objectTable
}

// rawModule is a module under the ID that DevTools gave it.
type rawModule struct {
	id, url string
	ready   chan struct{} // closed when loading is over

	// These are set before ready is closed.
	module   *debugger.Module
	symbols  *symbols.Module // nil without debug information
	sources  sourceNames
	isMarked bool                // checks have added it to the page
	twin     *instrument.Offsets // set if it runs in place of module
	unproven bool                // it was not loaded, since its URL may serve another build

	// presumed says that the attachment has yet to check that the module is the one that runs.
	presumed atomic.Bool

	// The plugin's mutex guards the rest.
	lastLookup  lookup
	asked       map[string]time.Time        // when DevTools last asked for the code of a line, by source path
	breakpoints map[objfile.CodeOffset]bool // every instruction given for one, even if since removed
	confusable  bool                        // another module has the same ID
}

func newRawModule(id, url string) *rawModule {
	return &rawModule{id: id, url: url, ready: make(chan struct{}), asked: map[string]time.Time{}, breakpoints: map[objfile.CodeOffset]bool{}}
}

// NewPlugin returns a plugin that trusts its modules as it would the user, until a [Tab] takes it over.
func NewPlugin(download Download, reader Reader) *Plugin {
	p := &Plugin{
		download: download, reader: reader, clock: guest.SystemClock{}, cache: debugger.NewCache(symbols.Options{}),
		environment: Environment{FileAccess: true}, modules: map[string]*rawModule{},
		given: map[string]map[objfile.FileOffset]bool{},
	}
	p.cache.SetOptionsFor(func(moduleURL, pageURL string) symbols.Options {
		a := p.accessFor(moduleURL, pageURL)
		return symbols.Options{Search: a.Settings.search(), Fetcher: a, DWARFOnly: true}
	})
	return p
}

func (p *Plugin) currentEnvironment() Environment {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.environment
}

func (p *Plugin) accessFor(moduleURL, pageURL string) access {
	a := access{Environment: p.currentEnvironment(), moduleURL: moduleURL, download: p.download, early: &p.early}
	if pageURL != "" {
		a.PageURL = pageURL
	}
	if p.tab != nil {
		a.progress = func(loaded, total int64) { p.tab.showProgress(moduleURL, loaded, total) }
	}
	return a
}

// RawModule is what DevTools knows of a module.
type RawModule struct {
	ID  string `json:"id"`
	URL string `json:"url"`
	// SymbolsURL is the module's external_debug_info as written, or a URL that the user gave DevTools.
	SymbolsURL string `json:"symbolsURL"`
	// Code is empty unless the module was compiled from bytes.
	Code objfile.Data `json:"-"`
}

type missingSymbols struct {
	Files []string `json:"missingSymbolFiles,omitzero"`
}

// AddRawModule returns the URLs of a module's sources, or the debug files that it lacks.
func (p *Plugin) AddRawModule(ctx context.Context, raw RawModule) (any, error) {
	m := newRawModule(raw.ID, raw.URL)
	p.replaceModule(raw.ID, m, false)
	defer func() {
		p.noteCall()
		close(m.ready)
		if m.module != nil {
			p.setSpare(nil)
		}
		if p.tab != nil {
			p.tab.loaded(raw.URL)
		}
	}()

	if p.tab != nil && instrument.IsMark(raw.SymbolsURL) {
		return p.addMarked(ctx, m, raw.SymbolsURL)
	}
	var err error
	if m.module, err = p.open(ctx, raw); err != nil {
		if m.unproven = errors.Is(err, errUnproven); m.unproven {
			p.tab.showNotice(err.Error())
		}
		return nil, err
	}
	m.presumed.Store(raw.Code.Size() == 0 && p.tab != nil && p.tab.presumes(ctx, m))
	err = m.module.Problem()
	if missing, ok := errors.AsType[*symbols.MissingError](err); ok {
		return missingSymbols{[]string{missing.Name}}, nil
	} else if err != nil {
		return nil, err
	}
	if p.tab != nil && p.awaitTwin(ctx, m.module) {
		return unlisted, nil
	}
	return p.listSources(ctx, m), nil
}

func (p *Plugin) listSources(ctx context.Context, m *rawModule) []string {
	m.symbols, _ = m.module.Symbols()
	m.sources = nameSources(m.symbols, p.listsAsFiles(ctx, m.symbols))
	return m.sources.urls
}

// RemoveRawModule forgets a module.
func (p *Plugin) RemoveRawModule(id string) {
	p.replaceModule(id, nil, p.tab != nil)
}

func (p *Plugin) replaceModule(id string, next *rawModule, mayReturn bool) {
	p.mu.Lock()
	old := p.modules[id]
	p.step = expectedStep{}
	if delete(p.modules, id); next != nil {
		p.modules[id] = next
	}
	p.mu.Unlock()
	if old != nil {
		go p.release(old, mayReturn)
	}
}

func (p *Plugin) release(m *rawModule, mayReturn bool) {
	if <-m.ready; m.module == nil {
		return
	}
	if mayReturn && isWorthKeeping(m) {
		p.setSpare(m)
	} else {
		m.module.Release()
	}
	p.forgetValues()
	if p.tab != nil {
		p.tab.showModules()
	}
}

func (p *Plugin) open(ctx context.Context, raw RawModule) (*debugger.Module, error) {
	a := p.accessFor(raw.URL, "")
	symbolsURL := resolveSymbolsURL(raw, a.PageURL)
	module, err := p.openCode(ctx, raw, a)
	if err != nil && !errors.Is(err, errUnproven) && symbolsURL != "" {
		// DevTools keeps back the bytes of a module that has a debug file, which usually holds a copy of the code.
		if data, fetchErr := a.Fetch(ctx, symbolsURL); fetchErr == nil && p.tab != nil && p.tab.isNewerThanPage(ctx, data) {
			err = errUnproven
		} else if fetchErr == nil {
			return p.cache.Open(ctx, data, symbolsURL, a.PageURL)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", raw.URL, err)
	}
	if own, _ := module.Symbols(); symbolsURL == "" || own == nil || own.Info != nil || own.Wasm.ExternalDebugInfo() == raw.SymbolsURL {
		return module, nil
	}
	data, err := a.Fetch(ctx, symbolsURL)
	if err == nil {
		err = module.SetDebugFile(ctx, data)
	}
	if err != nil {
		module.Release()
		return nil, fmt.Errorf("cannot use %s: %w", symbolsURL, err)
	}
	return module, nil
}

func (p *Plugin) openCode(ctx context.Context, raw RawModule, a access) (*debugger.Module, error) {
	// The URL may serve a newer build by now; the attachment knows what really runs.
	if p.tab != nil {
		if module := p.tab.runningModule(ctx, raw); module != nil {
			return module, nil
		}
	}
	data := raw.Code
	if data.Size() == 0 {
		var err error
		if data, err = p.fetchRunning(ctx, raw.URL, a); err != nil {
			return nil, err
		}
	}
	return p.cache.Open(ctx, data, raw.URL, a.PageURL)
}

func resolveSymbolsURL(raw RawModule, pageURL string) string {
	if raw.SymbolsURL == "" {
		return ""
	}
	return cmp.Or(symbols.ResolveURL(raw.URL, raw.SymbolsURL), symbols.ResolveURL(pageURL, raw.SymbolsURL))
}

// module waits for a module to load. It is nil for one that the plugin cannot speak for.
func (p *Plugin) module(id string) *rawModule {
	if m := p.anyModule(id); m != nil && m.symbols != nil {
		return m
	}
	return nil
}

func (p *Plugin) anyModule(id string) *rawModule {
	p.mu.Lock()
	m := p.modules[id]
	usable := m != nil && !m.confusable
	p.lastCall = p.clock.Now()
	p.mu.Unlock()
	if !usable {
		return nil
	}
	<-m.ready
	return m
}

func (p *Plugin) noteCall() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastCall = p.clock.Now()
}

// loadedModules lists the modules whose loading is over, and says whether any other is still loading.
func (p *Plugin) loadedModules() (loaded []*rawModule, loading bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.modules {
		select {
		case <-m.ready:
			loaded = append(loaded, m)
		default:
			loading = true
		}
	}
	return loaded, loading
}
