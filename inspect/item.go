package inspect

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"strconv"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

const (
	// PageSize is how many children are read at once. The rest are grouped in ranges.
	PageSize = 100
	// maxRanges is about how many ranges one level of a tree has at most.
	maxRanges = 20
)

// An Item is what one line of a tree of variables shows: a value, or a group of values, such as a
// range of a long list's elements. Like a value, it is not safe for concurrent use.
type Item struct {
	Name string
	// Value is nil for a group.
	Value *dwarfeval.Value

	// A group's members are those that fetch has from index from up to index to.
	fetch    func(from, count int64) []*dwarfeval.Value
	from, to int64
	// index is the value's place among all the children of its parent.
	index int64
	// isReturned says that the value came from a call, so that no expression gives it.
	isReturned bool
}

// ItemOf returns the item for a value.
func ItemOf(v *dwarfeval.Value) Item { return Item{Name: v.Name, Value: v} }

// ReturnedAt returns the items for what calls returned in the step that led to a stop. They go before the variables of its
// innermost frame.
func ReturnedAt(stop *debugger.Stop) (items []Item) {
	for _, returned := range stop.Returned {
		value := returned.Value()
		items = append(items, Item{Name: value.Name, Value: value, isReturned: true})
	}
	return items
}

// GlobalsOf returns the group of the globals of a frame's unit.
func GlobalsOf(frame *dwarfeval.Frame) Item {
	globals := frame.Globals()
	return Item{Name: "Globals", to: int64(len(globals)), fetch: func(from, count int64) (values []*dwarfeval.Value) {
		for _, global := range globals[from : from+count] {
			values = append(values, frame.Read(global))
		}
		return values
	}}
}

// HasChildren reports whether the item is worth expanding.
func (it Item) HasChildren() bool {
	return it.to > it.from || it.Value != nil && it.Value.HasChildren()
}

// Children expands an item. A long list gives its first page and then a few ranges, which expand in
// turn, so any element is a few steps away and no step reads more than a page.
func (it Item) Children() (children []Item) {
	it = it.asGroup()
	next := it.from
	if it.from == 0 || it.to-it.from <= PageSize {
		children = it.Page(0, PageSize)
		next += min(it.to-it.from, PageSize)
	}
	for from, to := range ranges(next, it.to) {
		children = append(children, Item{Name: fmt.Sprintf("[%d … %d]", from, to-1), fetch: it.fetch, from: from, to: to})
	}
	return children
}

// Page returns up to count of an item's children from an index on, for a face that makes its own ranges.
func (it Item) Page(from, count int64) (children []Item) {
	it = it.asGroup()
	if from += it.from; from >= it.to {
		return nil
	}
	for i, v := range it.fetch(from, min(it.to-from, count)) {
		children = append(children, Item{Name: v.Name, Value: v, index: from + int64(i)})
	}
	return children
}

func (it Item) asGroup() Item {
	if it.Value == nil {
		return it
	}
	return Item{fetch: it.Value.Children, to: it.Value.NumChildren()}
}

// WithDistinctNames names the items that are anonymous and numbers namesakes, for a client that knows a row
// only by its name.
func WithDistinctNames(items []Item) []Item {
	seen := map[string]int{}
	for i := range items {
		name := cmp.Or(items[i].Name, "<anonymous>")
		if seen[name]++; seen[name] > 1 {
			name += "@" + strconv.Itoa(seen[name])
		}
		items[i].Name = name
	}
	return items
}

// ranges divides indices into a few ranges that end on round numbers.
func ranges(from, to int64) iter.Seq2[int64, int64] {
	return func(yield func(int64, int64) bool) {
		step := int64(PageSize)
		for (to-from)/step > maxRanges {
			step *= 10
		}
		for from < to {
			end := from + min(step-from%step, to-from)
			if !yield(from, end) {
				return
			}
			from = end
		}
	}
}

// Handles numbers items for a protocol whose client expands them later. Each has an owner, such as
// the pause that it was read in. The zero value is empty. It is not safe for concurrent use.
type Handles[Owner any] struct {
	last  int
	items map[int]owned[Owner]
}

type owned[Owner any] struct {
	Item
	owner Owner
}

// Add returns a new handle. Handles count from 1, and none is used twice.
func (h *Handles[Owner]) Add(item Item, owner Owner) int {
	if h.items == nil {
		h.items = map[int]owned[Owner]{}
	}
	h.last++
	h.items[h.last] = owned[Owner]{item, owner}
	return h.last
}

// Get returns the item that a handle stands for, unless that has been released.
func (h *Handles[Owner]) Get(handle int) (Item, Owner, bool) {
	found, ok := h.items[handle]
	return found.Item, found.owner, ok
}

// Release forgets a handle.
func (h *Handles[Owner]) Release(handle int) { delete(h.items, handle) }

// ReleaseIf forgets the handles of some owners.
func (h *Handles[Owner]) ReleaseIf(isOver func(Owner) bool) {
	maps.DeleteFunc(h.items, func(_ int, item owned[Owner]) bool { return isOver(item.owner) })
}
