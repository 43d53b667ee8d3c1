// Package offsetmap converts between offsets in running code and the addresses that its DWARF
// uses, which differ once the padding of LEBs has been removed.
//
// DWARF counts the bytes of the expanded code. A Map gets them from a twin that still has the
// padding, or else recovers them from the line table. Each function is mapped on first use.
package offsetmap

import (
	"errors"
	"slices"
	"sort"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// ErrUnmapped reports an offset that no function of the debug info is known to describe.
var ErrUnmapped = errors.New("no debug info describes this code")

// Map converts offsets both ways. It is safe for concurrent use.
type Map struct {
	// Report, if set before use, is told of the first function that turns out not to map.
	Report func(error)

	running *objfile.Wasm
	bodies  []objfile.Body
	// place gives a body's addresses. One that has none gets an empty range that keeps the order.
	place func(ordinal int) debuginfo.Range
	build func(ordinal int) (*function, error)

	mu       sync.Mutex
	built    map[int]builtFunction
	failures int
}

type builtFunction struct {
	*function
	err error
}

// function lists where each instruction starts, counted from the start of the body. The local
// declarations come first and the end of the body last. The lists ascend. A nil function is one whose
// bytes are those that the DWARF counts.
type function struct {
	running   []uint32
	low, high []uint32 // bounds of the expanded start
}

// Expanded returns the address of the instruction that holds an offset. It is one of those from
// low to high, both included, which are equal unless recovery left several candidates.
func (m *Map) Expanded(offset objfile.CodeOffset) (low, high debuginfo.Address, err error) {
	body, ok := m.running.BodyAt(offset)
	if !ok {
		return 0, 0, ErrUnmapped
	}
	f, err := m.function(body.Ordinal)
	if err != nil {
		return 0, 0, err
	}
	start := m.place(body.Ordinal).Low
	if f == nil {
		address := start + debuginfo.Address(offset-body.Start)
		return address, address, nil
	}
	next, _ := slices.BinarySearch(f.running, uint32(offset-body.Start)+1)
	return start + debuginfo.Address(f.low[next-1]), start + debuginfo.Address(f.high[next-1]), nil
}

// Running returns the offset of the first instruction at or after an address, or the end of the
// body for an address past its last instruction. Where recovery left several candidates, low is
// the first that may be it and high the first that is surely not before it.
func (m *Map) Running(address debuginfo.Address) (low, high objfile.CodeOffset, ok bool) {
	ordinal := sort.Search(len(m.bodies), func(i int) bool { return m.place(i).High >= address })
	if ordinal == len(m.bodies) || address < m.place(ordinal).Low {
		return 0, 0, false
	}
	f, err := m.function(ordinal)
	if err != nil {
		return 0, 0, false
	}
	start, within := m.bodies[ordinal].Start, uint32(address-m.place(ordinal).Low)
	if f == nil {
		return start + objfile.CodeOffset(within), start + objfile.CodeOffset(within), true
	}
	first, _ := slices.BinarySearch(f.high, within)
	last, _ := slices.BinarySearch(f.low, within)
	return start + objfile.CodeOffset(f.running[first]), start + objfile.CodeOffset(f.running[last]), true
}

// Within returns the map of a twin pair, given that of the twin's own code to the DWARF.
func (m *Map) Within(twin *Map) *Map {
	return &Map{running: m.running, bodies: m.bodies, place: twin.place, build: m.build}
}

func (m *Map) function(ordinal int) (*function, error) {
	if place := m.place(ordinal); place.Low == place.High {
		return nil, ErrUnmapped
	}
	m.mu.Lock()
	f, known := m.built[ordinal]
	if !known {
		f.function, f.err = m.build(ordinal)
		if m.built == nil {
			m.built = map[int]builtFunction{}
		}
		if m.built[ordinal] = f; f.err != nil {
			m.failures++
		}
	}
	isFirstFailure := !known && f.err != nil && m.failures == 1
	m.mu.Unlock()
	if isFirstFailure && m.Report != nil {
		m.Report(f.err)
	}
	return f.function, f.err
}

// Failures counts the functions that have turned out not to map.
func (m *Map) Failures() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.failures
}

// listed serves places from a list, in which it gives each body that has none an empty one.
func listed(places []debuginfo.Range) func(int) debuginfo.Range {
	for i := 1; i < len(places); i++ {
		if places[i].High == 0 {
			places[i] = debuginfo.Range{Low: places[i-1].High, High: places[i-1].High}
		}
	}
	return func(ordinal int) debuginfo.Range { return places[ordinal] }
}

func bodyRange(b objfile.Body) debuginfo.Range {
	return debuginfo.Range{Low: debuginfo.Address(b.Start), High: debuginfo.Address(b.End)}
}

func bodySize(b objfile.Body) int64 { return int64(b.End - b.Start) }

func rangeSize(r debuginfo.Range) int64 { return int64(r.High - r.Low) }

// Checks made on opening cover all of a small module, and an even sample of a large one.
const (
	checkedWhole  = 2 << 20
	checkedSample = 128 << 10
)

// sampleStride says that every so manyth function is checked on opening.
func sampleStride(w *objfile.Wasm) int {
	if size := w.Code().Size(); size > checkedWhole {
		return int(size / checkedSample)
	}
	return 1
}
