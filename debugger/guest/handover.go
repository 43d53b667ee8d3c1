package guest

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// DevTools hands each module to the first plugin that registered, and tells the others nothing. It also hears of
// a module at another moment than the session does.
const (
	// scriptPatience is how long a module that DevTools has handed over waits for the session to see it too.
	scriptPatience = 5 * time.Second
	// handOverPatience is how long a module that the session has seen waits for DevTools to hand it over.
	handOverPatience = 8 * time.Second
	// instancePatience is how long after compiling a module most pages have asked for an instance of it.
	instancePatience = 2 * time.Second
	// confirmPatience is long enough to take the largest module from the page.
	confirmPatience = time.Minute
	// copyRate is how fast DevTools copies a module that was compiled from bytes, in bytes a second.
	copyRate = 4 << 20
	// holdPatience bounds the wait at start-up, apart from that copying.
	holdPatience = 15 * time.Second
)

// ReloadPatience is how long after leaving a page a reload has usually compiled its module again.
const ReloadPatience = 5 * time.Second

func copyTime(size int64) time.Duration { return time.Duration(size/copyRate) * time.Second }

// HoldLimit is the longest that a module of some size may wait at start-up.
func HoldLimit(size int64) time.Duration { return holdPatience + copyTime(size) }

// HandOverLimit is how long DevTools may take to hand over a module of some size.
func HandOverLimit(size int64) time.Duration { return handOverPatience + copyTime(size) }

// await polls until there is nothing more to wait for. Patience says how long the wait may last in all.
func (d DevTools) await(ctx context.Context, patience func() time.Duration) {
	for began := d.Clock.Now(); ; {
		if limit := patience(); d.Clock.Now().Sub(began) >= limit || !d.sleep(ctx, pollInterval) {
			return
		}
	}
}

func (d DevTools) awaitFor(ctx context.Context, patience time.Duration, isOver func() bool) {
	d.await(ctx, func() time.Duration {
		if isOver() {
			return 0
		}
		return patience
	})
}

// AwaitScript waits for the session to see a module that DevTools has handed over. A busy page does not answer
// a new session, and a worker's modules are announced a little after the page's.
func (d DevTools) AwaitScript(ctx context.Context, isSeen func() bool) {
	d.awaitFor(ctx, scriptPatience, isSeen)
}

// AwaitConfirmation keeps a question about a pause waiting while the session compares a module with the one that runs.
func (d DevTools) AwaitConfirmation(ctx context.Context, isOver func() bool) {
	d.awaitFor(ctx, confirmPatience, isOver)
}

// TwinStage is how near a module is to having a rewritten twin that runs in its place.
type TwinStage int

// The stages of a twin.
const (
	NoTwin     TwinStage = iota
	TwinWanted           // it will get one if the page asks for an instance
	TwinMade             // the page has yet to compile that
	TwinHanded           // DevTools has handed that over
)

// AwaitTwin reports whether DevTools has handed over the twin of a module of some size, and waits while that is likely.
func (d DevTools) AwaitTwin(ctx context.Context, size int64, stage func() TwinStage) bool {
	patience := map[TwinStage]time.Duration{TwinWanted: instancePatience, TwinMade: HandOverLimit(size)}
	d.await(ctx, func() time.Duration { return patience[stage()] })
	return stage() == TwinHanded
}

// Arrivals knows since when DevTools could have handed over each module. Its zero value is empty.
type Arrivals[Module comparable] struct {
	mu  sync.Mutex
	due map[Module]time.Time
}

// Expect notes a module of some size, and reports whether it is new.
func (a *Arrivals[Module]) Expect(clock Clock, module Module, size int64) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, known := a.due[module]; known {
		return false
	}
	if a.due == nil {
		a.due = map[Module]time.Time{}
	}
	a.due[module] = clock.Now().Add(HandOverLimit(size))
	return true
}

// KeepOnly forgets all other modules.
func (a *Arrivals[Module]) KeepOnly(modules []Module) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.due, func(m Module, _ time.Time) bool { return !slices.Contains(modules, m) })
}

// IsDue reports whether DevTools should have handed over a module by now.
func (a *Arrivals[Module]) IsDue(clock Clock, module Module) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	due, known := a.due[module]
	return known && !clock.Now().Before(due)
}
