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
		places, misfits := placeDirectly(running, bodies, functions, shift)
		if fewest = min(fewest, misfits); (len(functions)-misfits)*100 >= len(functions)*minFittingPercent {
			asIs := func(int) (*function, error) { return nil, nil }
			return &Map{running: running, bodies: bodies, places: places, build: asIs}, misfits, nil
		}
	}
	return nil, fewest, errors.New("too few ranges fit")
}

func placeDirectly(w *objfile.Wasm, bodies []objfile.Body, functions []debuginfo.Range, shift debuginfo.Address) (places []debuginfo.Range, misfits int) {
	places = make([]debuginfo.Range, len(bodies))
	next := 0 // ranges ascend, so no body is visited twice
	for _, r := range functions {
		if !Fits(w, debuginfo.Range{Low: r.Low - shift, High: r.High - shift}) {
			misfits++
			continue
		}
		first, _ := w.BodyAt(objfile.CodeOffset(r.Low - shift))
		for next = max(next, first.Ordinal); next < len(bodies) && bodyRange(bodies[next]).High+shift <= r.High; next++ {
			own := bodyRange(bodies[next])
			places[next] = debuginfo.Range{Low: own.Low + shift, High: own.High + shift}
		}
	}
	return closeGaps(places), misfits
}
