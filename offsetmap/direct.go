package offsetmap

import (
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// minFittingPercent is how many of its functions damaged DWARF must still fit to be believed.
const minFittingPercent = 90

// Direct maps code that was not compacted, but that a tool has left some of the given function
// ranges wrong for. Only the bodies that a range fits are mapped. It returns how many ranges fit
// none, and fails if those are so many that the rest may fit by chance.
func Direct(running *objfile.Wasm, functions []debuginfo.Range) (m *Map, misfits int, err error) {
	bodies, err := running.Bodies()
	if err != nil || len(bodies) == 0 {
		return nil, 0, errors.New("the module's code is missing or damaged")
	}
	// wasm-bindgen counts as if the number of functions, which starts the section, took two bytes.
	bindgenShift := 2 - debuginfo.Address(bodies[0].Header)
	fewest := len(functions)
	for _, shift := range slices.Compact([]debuginfo.Address{0, bindgenShift}) {
		places, moved, resized := placeDirectly(running, bodies, functions, shift)
		if fewest = min(fewest, moved+resized); (len(functions)-moved)*100 >= len(functions)*minFittingPercent {
			asIs := func(int) (*function, error) { return nil, nil }
			return &Map{running: running, bodies: bodies, place: listed(places), build: asIs}, moved + resized, nil
		}
	}
	return nil, fewest, errors.New("too few ranges fit")
}

func placeDirectly(w *objfile.Wasm, bodies []objfile.Body, functions []debuginfo.Range, shift debuginfo.Address) (places []debuginfo.Range, moved, resized int) {
	fitting, wrong := make([]bool, len(functions)), make([]bool, len(functions))
	var lastFitting debuginfo.Address
	for i, r := range functions {
		start, end := fit(w, debuginfo.Range{Low: r.Low - shift, High: r.High - shift})
		if fitting[i], wrong[i] = end, !start; end {
			lastFitting = r.Low
		}
	}
	places = make([]debuginfo.Range, len(bodies))
	next := 0 // ranges ascend, so no body is visited twice
	for i, r := range functions {
		// A body that changed its size has moved those after it. If they are in place, the wrong
		// end is that of a weak function which the linker replaced, and no damage.
		if wrong[i] {
			moved++
		} else if !fitting[i] && r.Low > lastFitting {
			resized++
		}
		// Among functions that have moved, one can come to lie on another of its size.
		const suspectNeighbours = 2
		if !fitting[i] || slices.Contains(wrong[max(0, i-suspectNeighbours):min(len(wrong), i+suspectNeighbours+1)], true) {
			continue
		}
		first, _ := w.BodyAt(objfile.CodeOffset(r.Low - shift))
		for next = max(next, first.Ordinal); next < len(bodies) && bodyRange(bodies[next]).High+shift <= r.High; next++ {
			own := bodyRange(bodies[next])
			places[next] = debuginfo.Range{Low: own.Low + shift, High: own.High + shift}
		}
	}
	return places, moved, resized
}
