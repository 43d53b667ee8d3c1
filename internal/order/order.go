// Package order sorts without making the wasm core larger. Package slices is faster, but adds some 20 KB for
// each type of element, so it is kept for long lists and for the types that those have already paid for.
package order

import (
	"slices"
	"sort"
)

// Stable is slices.SortStableFunc for lists that are short or nearly in order.
func Stable[E any](list []E, compare func(a, b E) int) {
	if !slices.IsSortedFunc(list, compare) {
		sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
	}
}
