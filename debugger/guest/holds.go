package guest

import (
	"maps"
	"sync"
	"time"
)

// HoldNotice is how much sooner or later than the session DevTools may hear of a hold.
const HoldNotice = 100 * time.Millisecond

// Holds knows where threads are waiting at start-up. DevTools takes each for a pause, and opens its line in
// the editor unless the plugin says that it has none.
type Holds struct {
	mu      sync.Mutex
	threads int // at all the places
	places  map[Place]waits
}

// waits describes the holds at one place. Several workers often wait at the same one.
type waits struct {
	threads int
	until   time.Time // up to which DevTools may still ask about the last that ended
}

// Begin notes that a thread waits at a place, until end is called. The place is kept after the module has gone,
// so it should name the module by its URL.
func (h *Holds) Begin(clock Clock, at Place) (end func()) {
	note := func(threads int) {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.places == nil {
			h.places = map[Place]waits{}
		}
		maps.DeleteFunc(h.places, func(_ Place, old waits) bool { return old.threads == 0 && clock.Now().After(old.until) })
		h.places[at] = waits{h.places[at].threads + threads, clock.Now().Add(HoldNotice)}
		h.threads += threads
	}
	note(1)
	return func() { note(-1) }
}

// Covers reports whether a thread waits at a place. A hold's place is known only once its module has been read,
// so the answer waits while held counts more threads than have a place.
func (h *Holds) Covers(clock Clock, at Place, held func() int) bool {
	for began := clock.Now(); ; <-clock.After(pollInterval) {
		threads := held()
		h.mu.Lock()
		here, allPlaced := h.places[at], threads <= h.threads
		h.mu.Unlock()
		if here.threads > 0 || here.until.After(began) {
			return true
		} else if allPlaced || clock.Now().Sub(began) >= patience {
			return false
		}
	}
}
