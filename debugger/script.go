package debugger

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

const (
	// maxAlwaysExact is the size up to which a module's bytes are taken from V8 even where its URL could be
	// fetched. Only V8's copy is sure to be what runs, but it arrives at some 30 MB a second.
	maxAlwaysExact = 16 << 20
	// maxScriptSource is the size beyond which Chrome's WebSocket answers a request for a module's bytes with silence.
	maxScriptSource = 190 << 20
)

type scriptParsed struct {
	ScriptID, URL, ScriptLanguage, BuildID string
	CodeOffset                             objfile.FileOffset
	StartLine, StartColumn                 int // of a script within a page
	Length                                 int64
}

// script is a WebAssembly module as one thread knows it. All its instances there share its breakpoints.
type script struct {
	scriptParsed
	thread *Thread
	ctx    context.Context // ends when the script is forgotten
	end    context.CancelFunc
	ready  chan struct{} // closed once the module is loaded and breakpoints are armed

	module *Module // guarded by the session's mutex until ready

	arming       sync.Mutex
	armed        map[objfile.CodeOffset]armedSite
	stopDraining context.CancelFunc
}

// Modules lists the modules that the program has loaded, with or without debug information.
func (s *Session) Modules() []*Module {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.modules()
}

func (s *Session) modules() (modules []*Module) {
	for _, t := range s.threads {
		for _, sc := range t.scripts {
			if sc.module != nil && !slices.Contains(modules, sc.module) {
				modules = append(modules, sc.module)
			}
		}
	}
	slices.SortFunc(modules, func(a, b *Module) int { return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Size, b.Size)) })
	return modules
}

func (t *Thread) scriptParsed(p scriptParsed) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	if p.ScriptLanguage != "WebAssembly" {
		t.javaScript[p.ScriptID] = p
	} else if t.scripts[p.ScriptID] == nil && t.ctx.Err() == nil {
		sc := &script{scriptParsed: p, thread: t, ready: make(chan struct{}), armed: map[objfile.CodeOffset]armedSite{}}
		sc.ctx, sc.end = context.WithCancel(t.ctx)
		t.scripts[p.ScriptID] = sc
		go sc.load(t.session.pageURL, t.disarmed)
	}
}

func (t *Thread) wasmScripts() (scripts []*script) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	for _, sc := range t.scripts {
		scripts = append(scripts, sc)
	}
	return scripts
}

// forgetScripts releases the modules of a page or a worker that has gone.
func (t *Thread) forgetScripts() {
	s := t.session
	s.mu.Lock()
	defer s.mu.Unlock()
	had := len(s.modules())
	for _, sc := range t.scripts {
		sc.end()
		if sc.module != nil {
			sc.module.Release()
		}
	}
	old, earlier, disarmed := slices.Collect(maps.Values(t.scripts)), t.disarmed, make(chan struct{})
	t.disarmed = disarmed
	go func() {
		defer close(disarmed)
		for _, sc := range old {
			sc.disarm()
		}
		if earlier != nil {
			<-earlier
		}
	}()
	clear(t.scripts)
	clear(t.javaScript)
	if left := s.modules(); len(left) < had {
		s.unbindAllBut(left)
		s.events.push(ModulesChanged{})
	}
}

func (sc *script) load(pageURL string, disarmed <-chan struct{}) {
	defer close(sc.ready)
	if disarmed != nil {
		<-disarmed
	}
	s := sc.thread.session
	module, err := sc.open(pageURL)
	if err != nil {
		module = unreadableModule(sc.URL, sc.Length, fmt.Errorf("cannot read %s: %w", sc.URL, err))
	}
	s.mu.Lock()
	if sc.ctx.Err() != nil {
		s.mu.Unlock()
		module.Release()
		return
	}
	sc.module = module
	s.events.push(ModulesChanged{})
	s.mu.Unlock()
	if err := sc.arm(sc.ctx); err != nil && sc.ctx.Err() == nil {
		s.notice("cannot set breakpoints in %s: %v", sc.URL, err)
	}
}

// await returns the script's module once it is loaded, or nil if the script or the context ends first.
func (sc *script) await(ctx context.Context) *Module {
	select {
	case <-sc.ready:
		return sc.module
	case <-ctx.Done():
		return nil
	}
}

func (sc *script) open(pageURL string) (*Module, error) {
	s := sc.thread.session
	cache := s.options.Modules
	known := cache.acquire(func(m *Module) bool {
		// Reading a large module once for each worker would take minutes.
		return sc.fits(m.wasm) && (sc.BuildID != "" || sc.Length > maxAlwaysExact && sc.fetchable() && m.URL == sc.URL && cache.seenOnThisPage(m))
	})
	if known != nil {
		return known.await(sc.ctx)
	}
	s.events.push(Loading{sc.URL, sc.Length})
	data, err := sc.bytes(pageURL)
	if err != nil {
		return nil, err
	}
	return cache.Open(sc.ctx, data, sc.URL, pageURL)
}

func (sc *script) fetchable() bool { return strings.HasPrefix(sc.URL, "http") }

// sourceURL returns the URL that should give the script's bytes, or "".
func (sc *script) sourceURL() string {
	if sc.fetchable() {
		return sc.URL
	}
	return sc.thread.session.options.Target.ModuleURL
}

// fits reports whether a module agrees with all that V8 says of the script.
func (sc *script) fits(wasm *objfile.Wasm) bool {
	_, hasCode := wasm.Section(objfile.SectionCode)
	return wasm.Data.Size() == sc.Length && (!hasCode || wasm.FileOffset(0) == sc.CodeOffset) &&
		(sc.BuildID == "" || strings.EqualFold(sc.BuildID, hex.EncodeToString(wasm.BuildID())))
}

func (sc *script) bytes(pageURL string) (objfile.Data, error) {
	s := sc.thread.session
	target := s.options.Target
	served := target.Served && symbols.SameOrigin(sc.URL, target.URL)
	if url := sc.sourceURL(); url != "" && (served || sc.BuildID != "" || sc.Length > maxAlwaysExact) {
		if data, err := s.options.Modules.fetch(sc.ctx, url, pageURL); err == nil {
			if wasm, err := objfile.OpenWasm(data); err == nil && sc.fits(wasm) {
				return data, nil
			}
		}
	}
	if sc.Length > maxScriptSource && !s.options.Piped {
		return objfile.Data{}, fmt.Errorf("at %d MB it is too large to get from the browser, and no URL gives the same bytes: "+
			"load it with WebAssembly.instantiateStreaming, or move its DWARF to a side file", sc.Length>>20)
	}
	if s.options.ScriptBytes != nil {
		return s.options.ScriptBytes(sc.ctx, sc.thread.id, sc.ScriptID)
	}
	var reply struct{ Bytecode []byte }
	err := sc.thread.call(sc.ctx, "Debugger.getScriptSource", cdp.Params{"scriptId": sc.ScriptID}, &reply)
	return objfile.FromBytes(reply.Bytecode), err
}

// location is a place in a script. In WebAssembly the line is 0 and the column counts bytes.
type location struct {
	ScriptID     string `json:"scriptId"`
	LineNumber   int    `json:"lineNumber"`
	ColumnNumber int    `json:"columnNumber"`
}

func (sc *script) locate(offset objfile.CodeOffset) location {
	return location{ScriptID: sc.ScriptID, ColumnNumber: int(sc.module.wasm.FileOffset(offset))}
}

// debugFileChanged binds breakpoints again in a module with new debug information, and renews the stops.
func (s *Session) debugFileChanged(m *Module) {
	if !slices.Contains(s.Modules(), m) {
		return
	}
	s.events.push(ModulesChanged{})
	if err := s.armAll(s.ctx); err != nil {
		s.notice("cannot set breakpoints in %s: %v", m.URL, err)
	}
	for _, t := range s.Threads() {
		if stop := t.Stop(); stop != nil {
			stop.renew()
		}
	}
}
