package v8

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
)

// The URLs of the agent's two scripts. V8 is told to ignore the first.
const (
	agentURL = "wasmscope:agent.js"
	haltURL  = "wasmscope:halt"
)

// idlePatience is how long a thread may take to answer before it counts as busy.
const idlePatience = 20 * time.Millisecond

// agent is the JavaScript of package instrument in one global scope. A thread has several if it has frames.
type agent struct {
	thread   *thread
	number   int
	objectID string
}

// threadChecks is what a thread keeps for checks. The thread's mutex guards it.
type threadChecks struct {
	injections []string // the scripts that new documents get; used only within inTurn
	agents     map[int]*agent
	scripts    []string // the IDs of the agents' own
	lastParsed *script
	awaited    []awaitedTwin
	watches    []backend.Watch
	errands    []func() // to be run at the next pause
	// agentRanFirst says that the agent was the document's first script.
	agentRanFirst bool
	hiding
}

// inject makes the agent run before the program's own scripts, in this document and the next.
func (t *thread) inject(wanted bool) backend.Reply {
	var added []*cdp.Pending
	for _, id := range t.checks.injections {
		t.start("Page.removeScriptToEvaluateOnNewDocument", cdp.Params{"identifier": id})
	}
	t.checks.injections = nil
	if !wanted {
		return backend.Done
	}
	t.injected.Store(true)
	if !t.program.options.Guest {
		// Holding the script that starts now would make V8 pause at the program's next statement.
		t.ignoreOwnScripts("^" + haltURL + "$")
		defer t.ignoreOwnScripts()
	}
	t.start("Runtime.addBinding", cdp.Params{"name": instrument.StackBinding})
	switch options := t.program.options; {
	case t.Kind != backend.Worker && !options.Node:
		t.start("Page.enable", nil)
		for _, source := range t.agentSources() {
			added = append(added, t.start("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": source, "runImmediately": true}))
		}
	case t.Kind != backend.Main || !options.Launched: // A Node that we launched gets it at its first line.
		t.evaluateAgent()
	}
	return func(ctx context.Context) error {
		for _, addition := range added {
			var reply struct{ Identifier string }
			if err := addition.Wait(ctx, &reply); err != nil {
				return err
			}
			t.checks.injections = append(t.checks.injections, reply.Identifier)
		}
		return nil
	}
}

func (t *thread) agentSources() []string {
	if t.program.options.Guest {
		return guestAgentSources()
	}
	return []string{instrument.Halt + "\n//# sourceURL=" + haltURL, instrument.Agent + "\n//# sourceURL=" + agentURL}
}

func (t *thread) evaluateAgent() {
	for _, source := range t.agentSources() {
		t.start("Runtime.evaluate", cdp.Params{"expression": source, "silent": true})
	}
}

// agentAt returns the agent in whose scope a thread is paused, which has a number once it has been given a plan.
func (p *pause) agentAt(number int) (*agent, error) {
	t := p.thread
	t.mu.Lock()
	known := t.checks.agents[number]
	t.mu.Unlock()
	if known != nil {
		return known, nil
	}
	var reply evaluation
	params := cdp.Params{"callFrameId": p.entries[0].frame.CallFrameID, "expression": instrument.AgentObject, "objectGroup": agentURL}
	if err := t.call(p.ctx, "Debugger.evaluateOnCallFrame", params, &reply); err != nil {
		return nil, err
	} else if thrown := reply.ExceptionDetails; thrown != nil {
		return nil, errors.New(thrown.summary())
	}
	a := &agent{thread: t, number: int(t.program.checks.agents.Add(1)-1)%instrument.MaxAgents + 1, objectID: reply.Result.ObjectID}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.checks.agents == nil {
		t.checks.agents = map[int]*agent{}
	}
	t.checks.agents[a.number] = a
	return a, nil
}

func (t *thread) allAgents() []*agent {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.checks.agents))
}

func (a *agent) start(method string, arguments ...any) *cdp.Pending {
	values := make([]cdp.Params, len(arguments))
	for i, argument := range arguments {
		values[i] = cdp.Params{"value": argument}
	}
	return a.thread.start("Runtime.callFunctionOn", cdp.Params{
		"objectId": a.objectID, "arguments": values, "returnByValue": true, "silent": true,
		"functionDeclaration": a.thread.program.own("function(...values){return this." + method + "(...values)}"),
	})
}

// call calls one of the agent's methods in a thread that is paused or idle.
func (a *agent) call(ctx context.Context, into any, method string, arguments ...any) error {
	var reply evaluation
	if err := a.start(method, arguments...).Wait(ctx, &reply); err != nil {
		return a.thread.explain(err)
	}
	return reply.decode(into)
}

// interrupt runs an errand that sends the thread commands, and may run it twice. A busy thread answers most commands
// only at a pause, so if the errand is slow the thread is paused for it, unseen.
func (t *thread) interrupt(ctx context.Context, errand func() error) error {
	results := make(chan error, 2)
	run := func() { results <- errand() }
	go run()
	for patience := idlePatience; ; patience *= 2 {
		select {
		case err := <-results:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(patience):
		}
		t.requestPauseIf(func() bool {
			if patience == idlePatience || len(t.checks.errands) == 0 {
				t.checks.errands = append(t.checks.errands, sync.OnceFunc(func() {
					select {
					case results <- errand():
					default:
					}
				}))
			}
			t.checks.quietRequest = t.checks.quietRequest || !t.owed.asked
			return true
		})
	}
}

// eachAgent is interrupt for an errand on each of the thread's agents. One whose frame has gone is dropped.
func (t *thread) eachAgent(ctx context.Context, errand func(*agent) error) error {
	if len(t.allAgents()) == 0 {
		return nil
	}
	return t.interrupt(ctx, func() error {
		for _, a := range t.allAgents() {
			err := errand(a)
			if _, refused := errors.AsType[*cdp.Error](err); refused {
				t.mu.Lock()
				delete(t.checks.agents, a.number)
				t.mu.Unlock()
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *thread) SetWatches(watches []backend.Watch) backend.Reply {
	t.mu.Lock()
	t.checks.watches = watches
	t.mu.Unlock()
	return inBackground(make(chan struct{}), func() error {
		return t.eachAgent(t.ctx, func(a *agent) error { return a.call(t.ctx, new(any), "setWatches", a.watches()) })
	})
}

// watches returns the thread's latest watches that concern the agent. Their version lets it ignore a list that
// a later one has overtaken.
func (a *agent) watches() instrument.Watches {
	t := a.thread
	t.mu.Lock()
	defer t.mu.Unlock()
	list := instrument.Watches{Version: t.program.checks.versions.Add(1), Ranges: []instrument.Watch{}}
	for _, w := range t.checks.watches {
		if only, _ := w.Memory.(memory); w.Memory == nil || only.agent == a {
			list.Ranges = append(list.Ranges, instrument.Watch{ID: w.ID, Start: w.Start, Size: w.Size, Twin: w.Twin, Space: only.space, Filter: w.Filter})
			a.sendFilter(w.Filter)
		}
	}
	return list
}

// sendFilter has V8 compile a filter for the agent, whose page may forbid eval. Without it every change is reported.
func (a *agent) sendFilter(text string) {
	if text != "" {
		a.thread.start("Runtime.callFunctionOn", cdp.Params{
			"objectId": a.objectID, "arguments": []cdp.Params{{"value": text}}, "silent": true,
			"functionDeclaration": a.thread.program.own("function(text){this.keepFilter(text," + text + ")}"),
		})
	}
}

func (t *thread) LiveBlocks(ctx context.Context) ([]instrument.Group, error) {
	var found sync.Map // by agent, since the errand may run twice
	err := t.eachAgent(ctx, func(a *agent) error {
		var groups []instrument.Group
		err := a.call(ctx, &groups, "liveBlocks")
		if err == nil {
			found.Store(a, groups)
		}
		return err
	})
	var all []instrument.Group
	for _, groups := range found.Range {
		all = append(all, groups.([]instrument.Group)...)
	}
	return all, err
}

// memory implements [backend.Memory].
type memory struct {
	agent *agent
	space int
}

func (m memory) FreedBlock(ctx context.Context, address uint64) (block *instrument.Block, err error) {
	err = m.agent.call(ctx, &block, "freedBlock", m.space, address)
	return block, err
}

func (m memory) LostBlocks(ctx context.Context, roots []uint64) (groups []instrument.Group, err error) {
	err = m.agent.call(ctx, &groups, "lostBlocks", m.space, roots)
	return groups, err
}

// Memory returns nil for a call whose instance has no checks.
func (f *frame) Memory(ctx context.Context) (backend.Memory, error) {
	var found struct{ Agent, Space int }
	if err := f.run(ctx, &found, "identify"); err != nil || found.Space == 0 {
		return nil, err
	}
	t := f.pause.thread
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := t.checks.agents[found.Agent]; a != nil {
		return memory{a, found.Space}, nil
	}
	return nil, nil
}
