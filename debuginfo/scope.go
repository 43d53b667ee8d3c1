package debuginfo

import (
	"cmp"
	"slices"
	"sort"
)

// Function is a function that has live code.
type Function struct {
	Entry  Entry
	Ranges []Range

	tree lazy[*scopeTree]
}

// Scope is a function, an inlined call or a lexical block.
type Scope struct {
	Entry    Entry
	Ranges   []Range // live, sorted, and within the function
	Parent   *Scope  // nil for the function
	Children []*Scope

	fragments []fragment // what is left of the ranges that Binaryen broke
	guessed   []Range    // see MayHaveEnded
}

// IsCall reports whether the scope is a frame of its own: a function or an inlined call.
func (s *Scope) IsCall() bool { return s.Entry.Tag() != TagLexicalBlock }

// Call returns the function or inlined call that the scope is, or lies in.
func (s *Scope) Call() *Scope {
	for !s.IsCall() {
		s = s.Parent
	}
	return s
}

// Contains reports whether the scope's own ranges hold an address.
func (s *Scope) Contains(address Address) bool {
	return slices.ContainsFunc(s.Ranges, func(r Range) bool { return r.Contains(address) })
}

type functionIndex struct {
	all   []Function
	spans spanIndex
}

// Functions lists the unit's functions that have live code.
func (u *Unit) Functions() []*Function {
	all := u.functionIndex().all
	functions := make([]*Function, len(all))
	for i := range all {
		functions[i] = &all[i]
	}
	return functions
}

// RemovedFunctions lists the functions that were compiled but whose code the linker dropped.
func (u *Unit) RemovedFunctions() (removed []Entry) {
	u = u.full()
	for _, offset := range u.getOutline().removed {
		removed = append(removed, u.EntryAt(uint64(offset)))
	}
	return removed
}

func (u *Unit) functionIndex() *functionIndex {
	u = u.full()
	return u.functions.get(func() *functionIndex {
		offsets := u.getOutline().functions
		index := &functionIndex{all: make([]Function, 0, len(offsets)), spans: make(spanIndex, 0, len(offsets))}
		ranges := make([]Range, 0, len(offsets))
		for _, offset := range offsets {
			e, first := u.EntryAt(uint64(offset)), len(ranges)
			if ranges = e.appendRanges(ranges); len(ranges) == first {
				continue
			}
			for _, r := range ranges[first:] {
				index.spans = append(index.spans, span{Range: r, owner: len(index.all)})
			}
			index.all = append(index.all, Function{Entry: e, Ranges: slices.Clip(ranges[first:])})
		}
		index.spans.finish()
		return index
	})
}

// FunctionAt returns the function that holds an address, or nil.
func (info *Info) FunctionAt(address Address) *Function {
	for u := range info.unitsMeeting(point(address)) {
		index := u.functionIndex()
		for i := range index.spans.meeting(point(address)) {
			return &index.all[i]
		}
	}
	return nil
}

// ScopeAt returns the innermost scope that holds an address, or nil.
func (info *Info) ScopeAt(address Address) *Scope {
	if f := info.FunctionAt(address); f != nil {
		return f.ScopeAt(address)
	}
	return nil
}

// Scope returns the function's outermost scope.
func (f *Function) Scope() *Scope { return f.scopeTree().calls[0] }

// Calls lists the function's scope and then every call inlined in it, callers first.
func (f *Function) Calls() []*Scope { return f.scopeTree().calls }

// CallAt returns the innermost function or inlined call that holds an address of f. Its
// ancestors are its callers whatever their own ranges say, since optimisers damage those.
func (f *Function) CallAt(address Address) *Scope { return f.scopeTree().callAt(address) }

func (t *scopeTree) callAt(address Address) *Scope {
	i := sort.Search(len(t.bounds), func(i int) bool { return t.bounds[i] > address })
	if i == 0 || t.innermost[i-1] == nil {
		return t.calls[0]
	}
	return t.innermost[i-1]
}

// ScopeAt returns the innermost scope that holds an address of f.
func (f *Function) ScopeAt(address Address) *Scope { return f.CallAt(address).innermostBlock(address) }

func (s *Scope) innermostBlock(address Address) *Scope {
	for _, child := range s.Children {
		if child.IsCall() {
			continue
		}
		if inner := child.innermostBlock(address); inner != child || child.Contains(address) {
			return inner
		}
	}
	return s
}

// scopeTree is a function's scopes, and its code cut at every edge of an inlined call.
type scopeTree struct {
	calls     []*Scope
	bounds    []Address
	innermost []*Scope // from each bound to the next
	guessed   []Range  // sorted; see Function.IsGuessed
}

func (f *Function) scopeTree() *scopeTree {
	return f.tree.get(func() *scopeTree {
		root := &Scope{Entry: f.Entry, Ranges: sortedRanges(slices.Clone(f.Ranges))}
		tree := &scopeTree{calls: []*Scope{root}}
		tree.addChildren(root, extentOf(root.Ranges))
		tree.paint()
		if unit := f.Entry.unit; unit.Lines().IsRewritten() && len(root.Children) > 0 {
			lines := slices.Collect(unit.info.LinesIn(extentOf(root.Ranges)))
			if len(tree.calls) > 1 {
				tree.repair(lines)
			}
			tree.repairBlocks(lines)
		}
		return tree
	})
}

func sortedRanges(ranges []Range) []Range {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Low, b.Low) })
	return ranges
}

func (t *scopeTree) addChildren(parent *Scope, function Range) {
	for e := range parent.Entry.Children() {
		if e.Tag() != TagLexicalBlock && e.Tag() != TagInlinedSubroutine {
			continue
		}
		scope := &Scope{Entry: e, Parent: parent, Ranges: sortedRanges(parent.clip(e.Ranges(), function))}
		parent.Children = append(parent.Children, scope)
		if scope.IsCall() {
			t.calls = append(t.calls, scope)
		}
		t.addChildren(scope, function)
	}
}

// clip drops a child's ranges that start outside the function, and cuts those that end
// outside it back to the nearest ancestor's range that holds their start.
func (s *Scope) clip(ranges []Range, function Range) []Range {
	ranges = slices.DeleteFunc(ranges, func(r Range) bool { return !function.Contains(r.Low) })
	for i, r := range ranges {
		if r.High > function.High {
			ranges[i].High = s.endAround(r.Low, function.High)
		}
	}
	return ranges
}

func (s *Scope) endAround(address, otherwise Address) Address {
	for ; s != nil; s = s.Parent {
		for _, r := range s.Ranges {
			if r.Contains(address) {
				return r.High
			}
		}
	}
	return otherwise
}

// paint gives each stretch of code to the last call, in the order written, that covers it.
// Going backwards and jumping over painted stretches keeps that linear.
func (t *scopeTree) paint() {
	inlined := t.calls[1:]
	for _, call := range inlined {
		for _, r := range call.Ranges {
			t.bounds = append(t.bounds, r.Low, r.High)
		}
	}
	slices.Sort(t.bounds)
	t.bounds = slices.Compact(t.bounds)
	t.innermost = make([]*Scope, len(t.bounds))
	jump := make([]int, len(t.bounds))
	for i := range jump {
		jump[i] = i
	}
	unpainted := func(i int) int {
		for jump[i] != i {
			jump[i] = jump[jump[i]]
			i = jump[i]
		}
		return i
	}
	for _, call := range slices.Backward(inlined) {
		for _, r := range call.Ranges {
			first, _ := slices.BinarySearch(t.bounds, r.Low)
			for i := unpainted(first); t.bounds[i] < r.High; i = unpainted(i) {
				t.innermost[i], jump[i] = call, i+1
			}
		}
	}
}
