package v8

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/objfile"
)

// A twin is a module rewritten with checks, and V8 takes it for a separate script. Here it is a script whose original
// is set. It gets the original's breakpoints, and its offsets are reported as the original's.

// twinChunk is how much of a twin one command carries.
const twinChunk = 512 << 10

// programChecks is what all threads share.
type programChecks struct {
	agents, versions atomic.Int64
	stacks           instrument.Stacks
	writes           writeLedger
	twins            sync.Map // from V8's URL for a twin to a knownTwin
}

type knownTwin struct {
	offsets     *instrument.Offsets
	originalURL string
}

// awaitedTwin has been sent to an agent, which has yet to compile it.
type awaitedTwin struct {
	twin     *backend.Twin
	original *script
}

// sendTwin answers an agent that is about to instantiate the module that V8 announced last.
func (p *pause) sendTwin(a *agent, exports []string) error {
	t := p.thread
	t.mu.Lock()
	original := t.checks.lastParsed
	t.mu.Unlock()
	if original == nil {
		return nil
	}
	chosen := make(chan *backend.Twin, 1)
	t.emit(backend.Instantiating{Script: original, Exports: exports, Use: func(twin *backend.Twin) { chosen <- twin }})
	var twin *backend.Twin
	select {
	case twin = <-chosen:
	case <-p.ctx.Done():
	}
	if twin == nil {
		return nil
	}
	t.mu.Lock()
	t.checks.awaited = append(t.checks.awaited, awaitedTwin{twin, original})
	t.mu.Unlock()
	for chunk := range slices.Chunk(twin.Payload, twinChunk) {
		a.start("receive", chunk) // If one is lost the twin does not compile, and the agent says so.
	}
	return a.call(p.ctx, new(any), "answer", instrument.Plan{Twin: twin.ID, Agent: a.number, Manifest: twin.Manifest, Watches: a.watches()})
}

// adoptTwin reports whether a new script is an awaited twin, and joins it to its original. It needs the thread's mutex.
func (t *thread) adoptTwin(sc *script) bool {
	i := slices.IndexFunc(t.checks.awaited, func(a awaitedTwin) bool { return a.twin.Size == sc.info.Size })
	if i < 0 || !strings.HasPrefix(sc.info.URL, "wasm:") {
		return false
	}
	awaited := t.checks.awaited[i]
	t.checks.awaited = slices.Delete(t.checks.awaited, i, i+1)
	sc.original, sc.offsets, sc.wanted = awaited.original, awaited.twin.Offsets, awaited.original.wanted
	sc.original.twins = append(sc.original.twins, sc)
	t.program.checks.twins.Store(sc.info.URL, knownTwin{sc.offsets, sc.original.info.URL})
	t.inTurn(sc.arm)
	return true
}

// shown returns the script that the debugger knows.
func (sc *script) shown() *script {
	if sc.original != nil {
		return sc.original
	}
	return sc
}

// withTwins returns the scripts in which the module's code can run.
func (sc *script) withTwins() []*script {
	sc.thread.mu.Lock()
	defer sc.thread.mu.Unlock()
	return append([]*script{sc}, sc.twins...)
}

// forgetChecks drops what belonged to a page. It needs the thread's mutex.
func (t *thread) forgetChecks() {
	t.checks = threadChecks{injections: t.checks.injections, watches: t.checks.watches}
	if t.Kind == backend.Main {
		t.program.checks.stacks.Clear()
		t.program.checks.twins.Clear()
	}
}

func (t *thread) RecordedStack(number uint32) []backend.Call {
	var entries []stackEntry
	var callee objfile.Body
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, call := range t.program.checks.stacks.Calls(number) {
		for _, sc := range t.scripts {
			if sc.original == nil || sc.info.URL != call.URL {
				continue
			}
			entry := stackEntry{script: sc, at: location{sc.id, point{Column: int(call.Offset)}}}
			// The hash that stands for a stack does not count a function's calls of itself.
			if body := sc.offsets.BodyAt(call.Offset); len(entries) == 0 || body != callee || entries[len(entries)-1].script != sc {
				entries, callee = append(entries, entry), body
			}
		}
	}
	return callsOf(t.ctx, entries[:min(len(entries), instrument.MaxStackDepth)])
}

var (
	twinPlace = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(wasm://wasm/[^\s:()]+)(:wasm-function\[\d+\]:)0x([0-9a-f]+)`)
	})
	agentPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s+at .*wasmscope:(agent\.js|halt):\d+:\d+`) })
)

// Restore implements [backend.Program].
func (p *Program) Restore(text string) string {
	if p.checks.agents.Load() == 0 || !strings.Contains(text, "wasm") {
		return text
	}
	var restored strings.Builder
	for line := range strings.Lines(text) {
		added := agentPlace().MatchString(line)
		line = twinPlace().ReplaceAllStringFunc(line, func(place string) string {
			parts := twinPlace().FindStringSubmatch(place)
			found, isTwin := p.checks.twins.Load(parts[1])
			offset, err := strconv.ParseInt(parts[3], 16, 64)
			if !isTwin || err != nil {
				return place
			}
			twin := found.(knownTwin)
			original, part := twin.offsets.ToOriginal(objfile.FileOffset(offset))
			added = added || part == instrument.Added
			return fmt.Sprintf("%s%s%#x", twin.originalURL, parts[2], original)
		})
		if !added {
			restored.WriteString(line)
		}
	}
	if !strings.HasSuffix(text, "\n") {
		return strings.TrimSuffix(restored.String(), "\n")
	}
	return restored.String()
}
