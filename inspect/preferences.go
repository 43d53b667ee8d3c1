package inspect

import (
	"hash/fnv"
	"strconv"
	"sync"

	"github.com/wasmscope/wasmscope/dwarfeval"
)

// maxRemembered bounds the rows whose preferences are kept from stop to stop.
const maxRemembered = 1 << 14

// RowID derives an ID from what a row shows, so that the row keeps it from one stop to the next.
func RowID(parts ...string) string {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write(append([]byte(part), 0)) // A hash accepts everything.
	}
	return "ws" + strconv.FormatUint(hash.Sum64(), 36)
}

// A preference is how the user wants one row shown.
type preference struct {
	expanded bool
	decided  bool // the row has been expanded or collapsed before, so no default applies
	raw      bool
	detailed bool
	// format counts only if hasFormat is set. Otherwise the row takes its parent's.
	format    dwarfeval.Format
	hasFormat bool
}

// preferences holds each row's preference from stop to stop. All trees share them.
type preferences struct {
	mu     sync.Mutex
	byRow  map[string]preference
	format dwarfeval.Format
}

func (p *preferences) of(id string) preference {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byRow[id]
}

func (p *preferences) edit(id string, change func(*preference)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byRow == nil {
		p.byRow = map[string]preference{}
	}
	row := p.byRow[id]
	change(&row)
	p.byRow[id] = row
}

func (p *preferences) commonFormat() dwarfeval.Format {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.format
}

// setCommonFormat also takes each row's own format away, so that it does apply to all.
func (p *preferences) setCommonFormat(format dwarfeval.Format) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.format = format
	for id, row := range p.byRow {
		row.hasFormat = false
		p.byRow[id] = row
	}
}

func (p *preferences) trim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.byRow) > maxRemembered {
		clear(p.byRow)
	}
}

// A history holds the texts of values at one stop and at the one before.
type history struct {
	mu          sync.Mutex
	before, now map[string]string
}

// record notes a value's text, and reports whether it was different at the stop before.
func (h *history) record(key, text string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.now == nil {
		h.now = map[string]string{}
	}
	h.now[key] = text
	old, known := h.before[key]
	return known && old != text
}

// next returns the history for the following stop. A stop at which nothing was read does not count.
func (h *history) next() *history {
	h.mu.Lock()
	defer h.mu.Unlock()
	next := &history{before: h.before}
	if len(h.now) > 0 {
		next.before, h.now = h.now, nil // A slow watch may still record here.
	}
	return next
}
