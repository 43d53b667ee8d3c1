package debuginfo

import (
	"cmp"
	"slices"
	"sort"
)

// Binaryen moves the two ends of a range with the instructions that they touch. It loses the
// range if either instruction is gone, and stretches it over other code if one has moved. A line
// row is safer, since it depends on a single instruction. So in a function that Binaryen wrote,
// each row is given to an inlined call whose source holds its line, and the ranges follow that.

// maxRepairWork bounds rows times calls. A larger function keeps its ranges, as guesses.
const maxRepairWork = 1 << 26

// IsGuessed reports whether the inlined calls at an address may be others than CallAt gives.
func (f *Function) IsGuessed(address Address) bool {
	guessed := f.scopeTree().guessed
	i := sort.Search(len(guessed), func(i int) bool { return guessed[i].High > address })
	return i < len(guessed) && guessed[i].Contains(address)
}

// repair gives the calls new ranges, from the function's lines.
func (t *scopeTree) repair(lines []Line) {
	root := t.calls[0]
	extent := extentOf(root.Ranges)
	if len(lines)*len(t.calls) > maxRepairWork {
		t.guessed = []Range{extent}
		return
	}
	starting := map[Address]Position{}
	cuts := []Address{extent.Low, extent.High}
	for _, line := range lines {
		if extent.Contains(line.Low) {
			starting[line.Low], cuts = line.Position, append(cuts, line.Low, min(line.High, extent.High))
		}
	}
	for _, call := range t.calls[1:] {
		call.sortOutRanges(extent, starting)
	}
	t.bounds = nil
	t.paint()
	cuts = append(cuts, t.bounds...)
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)

	routines := indexRoutines(t.calls)
	owners := make([]*Scope, len(cuts))
	for i, low := range cuts[:len(cuts)-1] {
		sure := false
		if owners[i] = t.callAt(low); starting[low].Line != 0 {
			owners[i], sure = routines.owner(starting[low], low, owners[i])
		}
		if !sure {
			t.guessed = appendJoined(t.guessed, Range{low, cuts[i+1]})
		}
	}
	for _, call := range t.calls[1:] {
		call.Ranges = nil
	}
	for i, owner := range owners {
		for call := owner; call != nil && call != root; call = call.Parent.Call() {
			call.Ranges = appendJoined(call.Ranges, Range{cuts[i], cuts[i+1]})
		}
	}
	t.bounds, t.innermost = cuts, owners
}

func appendJoined(ranges []Range, r Range) []Range {
	if last := len(ranges) - 1; last >= 0 && ranges[last].High == r.Low {
		ranges[last].High = r.High
		return ranges
	}
	return append(ranges, r)
}

// owner chooses the call for a row at an address. Covering is the call that the ranges name.
func (x *routineIndex) owner(at Position, address Address, covering *Scope) (owner *Scope, sure bool) {
	var all, claiming, damaged []*Scope
	for _, r := range x.holding(at) {
		for _, call := range r.calls {
			all = append(all, call)
			if call.Contains(address) {
				claiming = append(claiming, call)
			} else if call.mayHold(address) {
				damaged = append(damaged, call)
			}
		}
	}
	switch {
	case len(all) == 0, x.ofCall[covering].file == nil:
		// Only the ranges can place a line from a macro, or tell of a function that has no source.
		return covering, false
	case len(all) == 1:
		return all[0], len(claiming)+len(damaged) == 1 || x.ofCall[all[0]].spans(at.Line)
	case len(claiming) > 0:
		owner = slices.MaxFunc(claiming, func(a, b *Scope) int { return a.depth() - b.depth() })
		// A call around the owner is its rival only if the owner's range may have been stretched.
		_, stretched := owner.gap(address)
		stretched = stretched || !x.ofCall[owner].spans(at.Line)
		isRival := func(call *Scope) bool { return call != owner && (stretched || !owner.isWithin(call)) }
		return owner, !slices.ContainsFunc(claiming, isRival) && len(damaged) == 0
	}
	return slices.MinFunc(all, func(a, b *Scope) int { return cmp.Compare(a.distance(address), b.distance(address)) }), false
}

// mayHold reports whether s and every call around it hold an address, or may have before a range broke.
func (s *Scope) mayHold(address Address) bool {
	for ; s.Parent != nil; s = s.Parent.Call() {
		if _, ok := s.gap(address); !ok && !s.Contains(address) {
			return false
		}
	}
	return true
}

func (s *Scope) depth() (depth int) {
	for ; s != nil; s = s.Parent {
		depth++
	}
	return depth
}

func (s *Scope) isWithin(outer *Scope) bool {
	for s != nil && s != outer {
		s = s.Parent
	}
	return s != nil
}

// distance is how many bytes lie between an address and what is known of the scope's code.
func (s *Scope) distance(address Address) Address {
	nearest, _ := s.gap(address)
	for _, r := range s.Ranges {
		nearest = min(nearest, max(r.Low, address)-min(r.High, address))
	}
	return nearest
}
