package offsetmap

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Recover maps compacted code to DWARF that was written for its expanded form, given its
// Functions. It fails, with the reason, if no padding of the code explains their ranges and rows.
func Recover(running *objfile.Wasm, info *debuginfo.Info, functions []debuginfo.Range) (*Map, error) {
	bodies, err := running.Bodies()
	if err != nil {
		return nil, err
	}
	iface, _ := running.Interface()
	r := &recovery{
		running: running, bodies: bodies, info: info,
		wide: slices.ContainsFunc(iface.Memories, func(m objfile.Memory) bool { return m.Is64 }),
	}
	places, err := r.place(withoutLosers(functions, info.Contested()))
	if err != nil {
		return nil, err
	}
	m := &Map{running: running, bodies: bodies, place: listed(places)}
	m.build = func(ordinal int) (*function, error) {
		f, err := r.solve(ordinal, places[ordinal])
		if err != nil {
			return nil, fmt.Errorf("function %d: %w", running.FunctionIndex(bodies[ordinal]), err)
		}
		return f, nil
	}
	// Solving reads line tables, so only a sample of the functions is checked now.
	const checkedFunctions = 64
	for ordinal := len(bodies) - 1; ordinal >= 0; ordinal -= max(1, len(bodies)/checkedFunctions) {
		if _, err := m.function(ordinal); errors.Is(err, errNoFit) {
			return nil, err
		}
	}
	return m, nil
}

type recovery struct {
	running *objfile.Wasm
	bodies  []objfile.Body
	info    *debuginfo.Info
	wide    bool
	bounds  map[int][2]int64 // sizeBounds by ordinal
	work    int64
}

func (r *recovery) solve(ordinal int, place debuginfo.Range) (*function, error) {
	steps, err := readSteps(r.running, r.bodies[ordinal], r.wide)
	if err != nil {
		return nil, err
	}
	if rangeSize(place) > math.MaxInt32 {
		return nil, errNoFit
	}
	var rows []uint32
	for line := range r.info.LinesIn(place) {
		if place.Contains(line.Low) {
			rows = append(rows, uint32(line.Low-place.Low))
		}
	}
	slices.Sort(rows)
	return solve(steps, uint32(rangeSize(place)), rows)
}
