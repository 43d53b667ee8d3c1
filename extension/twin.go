package extension

import (
	"context"
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// With watchpoints or memory checks, a rewritten twin runs in place of a module, and DevTools hands over both.
// The plugin lists the sources under the twin alone, since DevTools binds breakpoints only in the first script that
// has them. The twin's offsets are converted here, and the rest of the plugin sees only the module's own.

var errEarlierTwin = errors.New("this page still runs code that was rewritten for checks before the extension attached: " +
	"reload it, or breakpoints will not stop there")

// unlisted is the answer for a module without sources of its own. An empty list would make DevTools warn.
var unlisted = missingSymbols{Files: []string{}}

// injects reports whether the attachment puts the agent for checks into the page.
func (t *Tab) injects() bool {
	session := t.session()
	if session == nil {
		return false
	}
	wanted, _ := session.Checks()
	return wanted.Any()
}

// RestoreAgent brings back the agent for checks, after a navigation to another origin that came to nothing.
func (t *Tab) RestoreAgent() {
	t.detach(nil)
	t.attachUnlessCancelled()
}

// addMarked is AddRawModule for a twin, or for the module in which the checks pause.
func (p *Plugin) addMarked(ctx context.Context, m *rawModule, mark string) (any, error) {
	if m.isMarked = true; mark == instrument.HaltMark {
		return unlisted, nil
	}
	session := p.tab.session()
	if session == nil || !session.HasMarked(mark) {
		p.tab.showNotice(sentence(errEarlierTwin))
		return nil, errEarlierTwin
	}
	// V8 may announce the twin of an earlier page again, which has no module any more.
	if m.module, m.twin = session.AcquireOriginal(mark); m.module == nil || m.module.Problem() != nil {
		return unlisted, nil
	}
	handed, _ := p.handedOver(m.module)
	if slices.ContainsFunc(handed, func(other *rawModule) bool { return other.twin == nil && other.sources.urls != nil }) {
		p.tab.browser.RenewPlugin() // The page was slow to ask for an instance, so the module itself has the sources.
	}
	return p.listSources(ctx, m), nil
}

// awaitTwin reports whether a twin has taken the place of a module.
func (p *Plugin) awaitTwin(ctx context.Context, module *debugger.Module) bool {
	session := p.tab.session()
	return session != nil && p.tab.devTools().AwaitTwin(ctx, module.Size, func() guest.TwinStage {
		if handed, _ := p.handedOver(module); slices.ContainsFunc(handed, func(m *rawModule) bool { return m.twin != nil }) {
			return guest.TwinHanded
		}
		return session.TwinStage(module)
	})
}

// inOriginal converts a location that DevTools gave. It is not ok in code that belongs to no function of the module.
func (p *Plugin) inOriginal(at RawLocation) (original RawLocation, ok bool) {
	m := p.module(at.RawModuleID)
	if m == nil || m.twin == nil {
		return at, true
	}
	offset, part := m.twin.ToOriginal(m.twin.CodeStart() + objfile.FileOffset(at.CodeOffset))
	at.CodeOffset, _ = m.symbols.Wasm.CodeOffset(offset)
	at.halfDone = part == instrument.WithinInstruction
	return at, part != instrument.Added
}

// runningRange returns the code that runs for a span of the module.
func (m *rawModule) runningRange(span symbols.Span) RawRange {
	if m.twin == nil {
		return RawRange{m.id, span.Start, span.End}
	}
	wasm := m.symbols.Wasm
	start := m.runningOffset(span.Start)
	_, end := m.twin.SpanToTwin(wasm.FileOffset(span.Start), wasm.FileOffset(span.End))
	return RawRange{m.id, objfile.CodeOffset(start - m.twin.CodeStart()), objfile.CodeOffset(max(start, end) - m.twin.CodeStart())}
}

// runningOffset returns where the code for an instruction starts, as V8 counts.
func (m *rawModule) runningOffset(offset objfile.CodeOffset) objfile.FileOffset {
	wasm := m.symbols.Wasm
	switch {
	case m.twin == nil:
		return wasm.FileOffset(offset)
	case int64(offset) >= wasm.Code().Size():
		_, pastAllCode := m.twin.AddedFunctions()
		return pastAllCode
	}
	return m.twin.ToTwin(wasm.FileOffset(offset))
}

// originalOffset undoes runningOffset.
func (m *rawModule) originalOffset(offset objfile.FileOffset) objfile.FileOffset {
	if m.twin != nil {
		offset, _ = m.twin.ToOriginal(offset)
	}
	return offset
}
