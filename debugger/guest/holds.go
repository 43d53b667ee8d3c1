package guest

import (
	"maps"
	"sync"
	"time"
)

// holdNotice is how much sooner than the session DevTools may hear of a hold.
const holdNotice = 100 * time.Millisecond

// Holds knows where threads are waiting at start-up. DevTools takes each for a pause, and opens its line in
// the editor unless the plugin says that it has none.
type Holds struct {
	mu       sync.Mutex
	unplaced int                 // holds whose module is still being read
	until    map[Place]time.Time // zero while a thread waits there
}

// Begin notes a hold. Call placed once its place is known, and then end when the thread goes on. The place
// is kept after the module has gone, so it should name the module by its URL.
func (h *Holds) Begin(clock Clock) (placed func(Place) (end func())) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.unplaced++
	note := func(at Place, until time.Time, placedNow int) {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.until == nil {
			h.until = map[Place]time.Time{}
		}
		maps.DeleteFunc(h.until, func(_ Place, old time.Time) bool { return !old.IsZero() && clock.Now().After(old) })
		h.until[at], h.unplaced = until, h.unplaced-placedNow
	}
	return func(at Place) func() {
		note(at, time.Time{}, 1)
		return func() { note(at, clock.Now().Add(holdNotice), 0) }
	}
}

// Covers reports whether a thread waits at a place. It allows for DevTools having heard of that first.
func (h *Holds) Covers(clock Clock, at Place) bool {
	for began := clock.Now(); ; <-clock.After(pollInterval) {
		h.mu.Lock()
		until, known := h.until[at]
		wait := map[bool]time.Duration{false: holdNotice, true: patience}[h.unplaced > 0]
		h.mu.Unlock()
		if known && (until.IsZero() || until.After(began)) {
			return true
		} else if clock.Now().Sub(began) >= wait {
			return false
		}
	}
}
