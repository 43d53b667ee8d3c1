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
	unplaced int // holds whose module is still being read
	places   map[Place]waits
}

// waits describes the holds at one place. Several workers often wait at the same one.
type waits struct {
	threads int
	until   time.Time // up to which DevTools may still ask about the last that ended
}

// Begin notes a hold. Call placed once its place is known, and then end when the thread goes on. The place
// is kept after the module has gone, so it should name the module by its URL.
func (h *Holds) Begin(clock Clock) (placed func(Place) (end func())) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.unplaced++
	note := func(at Place, threads, placedNow int) {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.places == nil {
			h.places = map[Place]waits{}
		}
		maps.DeleteFunc(h.places, func(_ Place, old waits) bool { return old.threads == 0 && clock.Now().After(old.until) })
		h.places[at], h.unplaced = waits{h.places[at].threads + threads, clock.Now().Add(holdNotice)}, h.unplaced-placedNow
	}
	return func(at Place) func() {
		note(at, 1, 1)
		return func() { note(at, -1, 0) }
	}
}

// Covers reports whether a thread waits at a place. It allows for DevTools having heard of that first.
func (h *Holds) Covers(clock Clock, at Place) bool {
	for began := clock.Now(); ; <-clock.After(pollInterval) {
		h.mu.Lock()
		here := h.places[at]
		wait := map[bool]time.Duration{false: holdNotice, true: patience}[h.unplaced > 0]
		h.mu.Unlock()
		if here.threads > 0 || here.until.After(began) {
			return true
		} else if clock.Now().Sub(began) >= wait {
			return false
		}
	}
}
