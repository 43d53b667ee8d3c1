package debuginfo

import (
	"slices"
	"strings"
)

// routine is a function of the source, with all its copies in one compiled function.
type routine struct {
	entry Entry
	calls []*Scope
	file  *File
	lines []int // on which it declares a variable or makes an inlined call
	// DWARF does not say where a function ends. It reaches from first at least to last.
	first, last int
}

// routineIndex finds the functions whose source may hold a line.
type routineIndex struct {
	byFile map[*File][]*routine // by first line
	ofCall map[*Scope]*routine
	found  map[Position][]*routine
}

func indexRoutines(calls []*Scope) *routineIndex {
	index := &routineIndex{byFile: map[*File][]*routine{}, ofCall: map[*Scope]*routine{}, found: map[Position][]*routine{}}
	type identity struct {
		unit   *Unit
		offset uint64
	}
	known := map[identity]*routine{}
	for _, call := range calls {
		entry := call.Entry.Declaration()
		if !entry.Exists() {
			entry = call.Entry
		}
		id := identity{entry.unit, entry.Offset()}
		r := known[id]
		if r == nil {
			at := call.Entry.Declared()
			r = &routine{entry: entry, file: at.File, first: at.Line, last: at.Line}
			known[id], index.byFile[r.file] = r, append(index.byFile[r.file], r)
		}
		r.calls, index.ofCall[call] = append(r.calls, call), r
		r.extendOver(call)
	}
	for _, routines := range index.byFile {
		slices.SortStableFunc(routines, func(a, b *routine) int { return a.first - b.first })
	}
	return index
}

func (r *routine) extendOver(scope *Scope) {
	reach := func(at Position) {
		if at.File == r.file {
			r.last, r.lines = max(r.last, at.Line), append(r.lines, at.Line)
		}
	}
	for e := range scope.Entry.Children() {
		if e.Tag() == TagVariable || e.Tag() == TagFormalParameter {
			reach(e.Declared())
		}
	}
	for _, child := range scope.Children {
		if child.IsCall() {
			reach(child.Entry.CallSite())
		} else {
			r.extendOver(child)
		}
	}
}

func (r *routine) spans(line int) bool { return r.first <= line && line <= r.last }

// mayBeNested reports whether r may be written inside outer, as a closure is.
func (r *routine) mayBeNested(outer *routine) bool {
	if name := r.entry.Name(); outer.spans(r.first) || strings.HasPrefix(name, "{") || strings.HasPrefix(name, "operator()") || isLocal(r.entry) {
		return true
	}
	stem, _, _ := strings.Cut(outer.entry.Name(), "<")
	return r.entry.Parent().Exists() && r.entry.Parent().Name() == stem
}

// holding lists the routines that a line may belong to. A routine has ended once one starts
// that is not nested in it, or once the routine around it has gone on.
func (x *routineIndex) holding(at Position) []*routine {
	at.Column = 0
	open, known := x.found[at]
	if known {
		return open
	}
	for _, r := range x.byFile[at.File] {
		if r.first > at.Line {
			break
		}
		open = slices.DeleteFunc(open, func(outer *routine) bool { return outer.first < r.first && !r.mayBeNested(outer) })
		open = append(open, r)
	}
	// A line strictly inside a nested routine is not its parent's.
	for i, r := range slices.Backward(open) {
		if r.first < at.Line && at.Line < r.last {
			same := slices.IndexFunc(open[:i+1], func(other *routine) bool { return other.first == r.first })
			open = open[same:]
			break
		}
	}
	around := slices.Clone(open)
	open = slices.DeleteFunc(open, func(r *routine) bool {
		return slices.ContainsFunc(around, func(outer *routine) bool { return outer.first < r.first && outer.resumesBetween(r.last, at.Line) })
	})
	x.found[at] = open
	return open
}

// resumesBetween reports whether the routine has a line of its own after one line and before another.
func (r *routine) resumesBetween(after, before int) bool {
	return slices.ContainsFunc(r.lines, func(line int) bool { return after < line && line < before })
}
