package backend

// A [Filter] may report a hit in place of pausing at it. Its text then uses these names.
const (
	// SendHits is a function whose argument arrives as a [HitsReported].
	SendHits = "$send"
	// SendMessages is the same, and also keeps its place in the program's output. It throws where it cannot.
	SendMessages = "$log"
	// Allowances is an object with the numbers given to [HitReporter.AllowHits]. The filter counts them down.
	Allowances = "$allowances"
)

// HitsReported comes in order with the thread's other events.
type HitsReported struct{ Text string }

func (HitsReported) event() {}

// HitReporter is a [Thread] whose filters can report hits.
type HitReporter interface {
	// AllowHits replaces the thread's allowances. It can give some only during a pause, but can take them all away
	// at any time. Every report that was made under the old allowances arrives before the reply.
	AllowHits(allowances map[int]int) Reply
}
