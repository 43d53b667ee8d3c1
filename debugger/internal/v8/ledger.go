package v8

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/instrument"
)

// writeLedger tells JavaScript's writes to shared memory from those of other threads. To an agent both are bytes
// that changed behind its back, so a change is put down to JavaScript only if no other thread has reported one
// since that agent last looked.
type writeLedger struct {
	mu       sync.Mutex
	reported map[int]int    // by watch
	seen     map[[2]int]int // how many of those an agent knows, by agent and watch
}

// edits is the watch ID under which the debugger's own writes are counted. They may explain a change in any watch.
const edits = 0

func (l *writeLedger) noteEdit() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.count(0, edits)
}

func (l *writeLedger) count(agent, watch int) {
	if l.reported == nil {
		l.reported, l.seen = map[int]int{}, map[[2]int]int{}
	}
	l.reported[watch]++
	l.seen[[2]int{agent, watch}]++
}

// sift returns those of an agent's changes that no other thread has reported already.
func (l *writeLedger) sift(ctx context.Context, a *agent, question *instrument.Question) (news []instrument.Change) {
	if !question.Shared {
		return question.Changes
	}
	unexplained := slices.ContainsFunc(question.Changes, func(c instrument.Change) bool { return c.ByJavaScript })
	underWay := unexplained && a.othersAreWriting(ctx)
	if unexplained {
		// Other threads have written on since the agent looked. It looks again, to see all that it now counts as known.
		defer func() { _ = a.call(ctx, new(any), "accept", 0, 1<<53) }() // It fails for a thread that has gone.
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, change := range question.Changes {
		key, total := [2]int{a.number, change.ID}, l.reported[change.ID]+l.reported[edits]
		poisoned := !slices.ContainsFunc(change.New, func(b byte) bool { return b != instrument.Poison })
		switch {
		case !change.ByJavaScript || !underWay && !poisoned && l.seen[key] == total:
			l.count(a.number, change.ID)
			news = append(news, change)
		case l.seen != nil:
			l.seen[key] = total
		}
	}
	return news
}

// othersAreWriting reports whether another thread has made a watched write that it has yet to report.
func (a *agent) othersAreWriting(ctx context.Context) bool {
	p := a.thread.program
	p.mu.Lock()
	threads := slices.Clone(p.threads)
	p.mu.Unlock()
	var writing atomic.Bool
	var group sync.WaitGroup
	for _, t := range threads {
		group.Go(func() {
			_ = t.eachAgent(ctx, func(other *agent) error { // A thread that has ended writes nothing.
				var is bool
				err := other.call(ctx, &is, "isWriting")
				writing.CompareAndSwap(false, is && other != a)
				return err
			})
		})
	}
	group.Wait()
	return writing.Load()
}
