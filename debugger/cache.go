package debugger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Cache holds the modules that are in use. It knows them by build ID or content, never by URL alone, so one
// parse serves every thread, session and other user of the same bytes.
type Cache struct {
	matching sync.Mutex // held while an opening module is compared with the others; taken before mu

	summaries atomic.Pointer[expr.Summaries]

	mu         sync.Mutex
	options    func(moduleURL, pageURL string) symbols.Options
	modules    []*Module
	debugFiles map[string]objfile.Data // chosen by the user, by module URL
	watchers   map[*func(*Module)]bool
	pageBegan  time.Time // at the last navigation
}

// Module is a WebAssembly module with its debug information.
type Module struct {
	URL  string // where it was first seen; "wasm://..." if it was compiled from bytes
	Size int64

	cache   *Cache
	data    objfile.Data
	files   moduleFiles
	wasm    *objfile.Wasm // nil if the bytes could not be had
	pageURL string
	started func() time.Time // when the first program that ran it began; nil if none did
	digest  func() string
	ready   chan struct{}
	code    atomic.Pointer[code]

	// The cache's mutex guards these.
	users    int
	lastSeen time.Time
}

// NewCache returns an empty cache that opens modules with the given options.
func NewCache(options symbols.Options) *Cache {
	c := &Cache{debugFiles: map[string]objfile.Data{}, watchers: map[*func(*Module)]bool{}, pageBegan: time.Now()}
	c.SetOptionsFor(func(string, string) symbols.Options { return options })
	return c
}

// SetOptionsFor makes a function choose how each module is fetched and opened from now on. The options'
// URL and PageURL default to the function's arguments.
func (c *Cache) SetOptionsFor(options func(moduleURL, pageURL string) symbols.Options) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.options = options
}

func (c *Cache) optionsFor(moduleURL, pageURL string) symbols.Options {
	c.mu.Lock()
	choose := c.options
	c.mu.Unlock()
	options := choose(moduleURL, pageURL)
	options.URL, options.PageURL = cmp.Or(options.URL, moduleURL), cmp.Or(options.PageURL, pageURL)
	return options
}

func (c *Cache) fetch(ctx context.Context, moduleURL, pageURL string) (objfile.Data, error) {
	options := c.optionsFor(moduleURL, pageURL)
	if options.Fetcher == nil {
		return objfile.Data{}, errors.ErrUnsupported
	}
	return options.Fetcher.Fetch(ctx, options.URL)
}

// Modules lists the modules in use.
func (c *Cache) Modules() []*Module {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.modules), func(m *Module) bool { return m.code.Load() == nil })
}

// Open returns the module with these bytes, which the caller must [Module.Release]. The URLs are the bases
// for finding its debug file and sources. Trouble with its debug information is no error here: see
// [Module.Symbols]. The cache takes the bytes over, and calls [objfile.Data.Free] when it is done with them.
func (c *Cache) Open(ctx context.Context, data objfile.Data, url, pageURL string) (*Module, error) {
	return c.open(ctx, data, url, pageURL, nil)
}

func (c *Cache) open(ctx context.Context, data objfile.Data, url, pageURL string, started func() time.Time) (*Module, error) {
	wasm, err := objfile.OpenWasm(data)
	if err != nil {
		data.Free()
		return nil, err
	}
	return c.findOrLoad(ctx, wasm, url, pageURL, started).await(ctx)
}

func (c *Cache) findOrLoad(ctx context.Context, wasm *objfile.Wasm, url, pageURL string, started func() time.Time) *Module {
	c.matching.Lock()
	defer c.matching.Unlock()
	data := wasm.Data
	m := c.acquire(func(m *Module) bool { return sameModule(m.wasm, wasm) })
	if m != nil {
		data.Free()
		return m
	}
	m = &Module{URL: url, Size: data.Size(), cache: c, data: data, wasm: wasm, pageURL: pageURL, ready: make(chan struct{}), users: 1}
	m.started, m.digest = started, sync.OnceValue(func() string { return backend.Digest(wasm) })
	m.files.addKeepers(1)
	m.files.add(data)
	c.mu.Lock()
	c.modules, m.lastSeen = append(c.modules, m), time.Now()
	c.mu.Unlock()
	go m.load(context.WithoutCancel(ctx)) // Others may come to wait for it.
	return m
}

// acquire returns a module that matches, with one more user, or nil.
func (c *Cache) acquire(match func(*Module) bool) *Module {
	c.mu.Lock()
	candidates := slices.Clone(c.modules)
	c.mu.Unlock()
	for _, m := range candidates {
		if !match(m) {
			continue
		}
		c.mu.Lock()
		alive := m.users > 0
		if alive {
			m.users, m.lastSeen = m.users+1, time.Now()
		}
		c.mu.Unlock()
		if alive {
			return m
		}
	}
	return nil
}

func sameModule(a, b *objfile.Wasm) bool {
	return a.Data.Size() == b.Data.Size() && bytes.Equal(a.BuildID(), b.BuildID()) && (len(a.BuildID()) > 0 || a.Data.Equal(b.Data))
}

// pageChanged notes a navigation, after which a URL may stand for a new build.
func (c *Cache) pageChanged() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pageBegan = time.Now()
}

func (c *Cache) seenOnThisPage(m *Module) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !m.lastSeen.Before(c.pageBegan)
}

// predatesPage reports whether a file was last written before the page began to load.
func (c *Cache) predatesPage(file objfile.Data) bool {
	written := file.Modified()
	if written.Nanosecond() == 0 { // HTTP gives whole seconds.
		written = written.Add(time.Second)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return !file.Modified().IsZero() && written.Before(c.pageBegan)
}

func (c *Cache) watch(changed func(*Module)) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watchers[&changed] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.watchers, &changed)
	}
}

func (m *Module) load(ctx context.Context) {
	defer close(m.ready)
	m.cache.mu.Lock()
	chosen := m.cache.debugFiles[m.URL]
	m.cache.mu.Unlock()
	loaded := m.open(ctx, chosen)
	if loaded.refusal() != nil && chosen.Size() > 0 {
		loaded = m.open(ctx, objfile.Data{}) // The chosen file was an earlier build's.
	}
	m.code.Store(loaded)
}

func (m *Module) await(ctx context.Context) (*Module, error) {
	select {
	case <-m.ready:
		return m, nil
	case <-ctx.Done():
		m.Release()
		return nil, context.Cause(ctx)
	}
}

// unreadableModule stands for a script whose bytes could not be had.
func unreadableModule(url string, size int64, why error) *Module {
	m := &Module{URL: url, Size: size}
	m.code.Store(&code{err: why})
	return m
}

// Release gives up one use of the module. After the last, the cache forgets it and frees its bytes.
func (m *Module) Release() {
	c := m.cache
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if m.users--; m.users == 0 {
		c.modules = slices.DeleteFunc(c.modules, func(other *Module) bool { return other == m })
		m.files.addKeepers(-1)
	}
}

// Symbols returns the module's lines and names, or why even its code cannot be read.
func (m *Module) Symbols() (*symbols.Module, error) {
	c := m.code.Load()
	return c.symbols, c.err
}

// Program returns the reader of the module's variables, or nil where [Module.Symbols] fails.
func (m *Module) Program() *dwarfeval.Program { return m.code.Load().program }

// Problem says why the module has no source lines, or is nil if it has.
func (m *Module) Problem() error { return m.code.Load().problem() }

// SetDebugFile makes a file the module's debug information, also after reloads for as long as it fits.
// Sessions bind their breakpoints again and renew their stops. A file from another build is refused.
func (m *Module) SetDebugFile(ctx context.Context, file objfile.Data) error {
	if m.wasm == nil {
		return m.Problem()
	}
	loaded := m.open(ctx, file)
	if err := loaded.refusal(); err != nil {
		return err
	}
	m.code.Store(loaded)
	c := m.cache
	c.mu.Lock()
	c.debugFiles[m.URL] = file
	watchers := slices.Collect(maps.Keys(c.watchers))
	c.mu.Unlock()
	for _, changed := range watchers {
		(*changed)(m)
	}
	return nil
}
