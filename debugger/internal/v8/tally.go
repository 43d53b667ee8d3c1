package v8

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// V8 reports each test of a condition as a new script, and a report of our own would double those messages. So
// where a hit is only counted, a comment in the condition labels that script, and its report serves as the hit's.
// The report comes before the test, so it counts only once something other than a pause at that site has followed.

// tally is a thread's share of that. Its mutex is held while a hit is passed on, and is taken before the thread's.
type tally struct {
	mu    sync.Mutex
	sites map[string]*talliedSite // by label
	open  *talliedSite            // where the last test was, if its hit has yet to be counted
	tests int
	// proven says that V8 has reported one condition twice. If it kept their code, hits would go uncounted.
	proven bool
}

type talliedSite struct {
	script *script
	offset objfile.CodeOffset
	report string // empty if the hit is not to be counted
	tested bool
}

// label returns the label for a site's condition, or "" if it needs none. A site that has had one keeps having one,
// or a pause under its new condition would be taken for the outcome of the last test of the old.
func (sc *script) label(offset objfile.CodeOffset, filter backend.Filter) string {
	if filter.Tally == "" && !sc.tallied[offset] {
		return ""
	}
	sc.tallied[offset] = true
	label := fmt.Sprintf("%s/%s/%d/%s", sc.thread.program.hitsBinding, sc.id, offset, filter.Tally)
	tally := &sc.thread.tally
	tally.mu.Lock()
	defer tally.mu.Unlock()
	if tally.sites[label] == nil {
		tally.sites[label] = &talliedSite{script: sc, offset: offset, report: filter.Tally}
	}
	return label
}

// labelled ends a condition with its label. DevTools would list a script that has a URL, and old Nodes report no ID.
func (p *Program) labelled(condition, label string) string {
	switch {
	case label == "":
		return p.own(condition)
	case p.options.Guest:
		return condition + "//# debugId=" + label + "\n"
	}
	return condition + "//# sourceURL=" + ownURL + "/" + label + "\n"
}

// noteEvaluation takes what may be the label of a script that is no part of the program, with any quotes around it.
func (t *thread) noteEvaluation(label string) {
	t.evaluated.Store(true)
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	if site := t.tally.sites[strings.Trim(label, `"`)]; site != nil {
		t.countOpenHit()
		t.tally.open, t.tally.proven, site.tested = site, t.tally.proven || site.tested, true
		t.tally.tests++
	}
}

// countOpenHit needs the tally's mutex.
func (t *thread) countOpenHit() {
	if site := t.tally.open; site != nil && site.report != "" {
		t.emit(backend.HitsReported{Text: site.report})
	}
	t.tally.open = nil
}

// closeTally is for when the thread has done something else. If that is a pause for the last test, the hit is left to it.
func (t *thread) closeTally(pause *pausedEvent) {
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	if site := t.tally.open; site != nil && pause != nil && len(pause.HitBreakpoints) > 0 && len(pause.CallFrames) > 0 {
		if at := pause.CallFrames[0].Location; at.ScriptID == site.script.id && site.script.offsetAt(at.point) == site.offset {
			t.tally.open = nil
		}
	}
	t.countOpenHit()
}

// settleTally is [thread.CatchUp], after which all the hits that V8 had reported before it have been counted.
func (t *thread) settleTally(ctx context.Context) {
	t.tally.mu.Lock()
	tests := t.tally.tests
	t.tally.mu.Unlock()
	t.CatchUp(ctx)
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	if t.tally.tests == tests && ctx.Err() == nil {
		t.countOpenHit()
	}
}

// forgetTally drops the sites of a page that has gone.
func (t *thread) forgetTally() {
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	clear(t.tally.sites)
}

// mayPassHits reports whether hits can go by without a pause, and still be counted.
func (t *thread) mayPassHits() bool {
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	return t.tally.proven || len(t.tally.sites) == 0
}
