package library

import (
	"errors"
	"iter"
	"math/bits"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

const (
	// maxBuckets is how many buckets of a hash table are searched for its elements.
	maxBuckets = 16 * dwarfeval.MaxWalk
	// maxBTreeHeight is more than any B-tree that fits in memory has.
	maxBTreeHeight = 32
)

// keyed builds a map of entries, or a set of their keys.
func keyed(length *Value, isMap bool, entries iter.Seq2[*Value, *Value]) *Content {
	count, err := length.Int()
	switch {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case !length.Frame().Fits(0, uint64(count), 1):
		return dwarfeval.ErrorContent(dwarfeval.ErrInvalid)
	case isMap:
		return dwarfeval.MapContent(count, entries)
	}
	return dwarfeval.WalkContent(count, func(yield func(*Value) bool) {
		for key := range entries {
			if !yield(key) {
				return
			}
		}
	})
}

// rustHashTable reads hashbrown's RawTable, whose elements are (key, value) tuples.
func rustHashTable(table *Value, isMap bool) *Content {
	inner, pair := table.Field("table"), templateType(table.Type, 0)
	control, mask, items := rustPointer(inner.Field("ctrl")), inner.Field("bucket_mask"), inner.Field("items")
	if !allExist(control, mask, items) || len(pair.Underlying().Members()) != 2 {
		return nil
	}
	return keyedBuckets(items, isMap, fullBuckets(control, mask, pair))
}

// keyedBuckets is keyed for (key, value) tuples.
func keyedBuckets(length *Value, isMap bool, buckets iter.Seq[*Value]) *Content {
	return keyed(length, isMap, func(yield func(key, value *Value) bool) {
		for bucket := range buckets {
			if !bucket.Exists() {
				yield(bucket, bucket)
				return
			}
			if !yield(bucket.Field("__0"), bucket.Field("__1")) {
				return
			}
		}
	})
}

// fullBuckets yields the elements of a table. Its buckets lie below its control bytes, in
// reverse order, and a bucket is full if the top bit of its control byte is clear.
func fullBuckets(control, mask *Value, element *debuginfo.Type) iter.Seq[*Value] {
	const chunk = 256
	return func(yield func(*Value) bool) {
		last, err := mask.Uint()
		start := control.Deref()
		size, _ := element.Size()
		if err == nil && (bits.OnesCount64(last+1) != 1 || !control.Frame().Fits(addressOf(start), last+1, 1)) {
			err = dwarfeval.ErrInvalid
		}
		for from := uint64(0); from <= last && err == nil; from += chunk {
			var tags []byte
			tags, err = start.At(debuginfo.ArrayOf(start.Type, int64(min(chunk, last+1-from))), addressOf(start)+from).Bytes()
			for i, tag := range tags {
				if tag&0x80 == 0 && !yield(start.At(element, addressOf(start)-(from+uint64(i)+1)*uint64(size))) {
					return
				}
			}
			if from >= maxBuckets {
				err = errors.New("the table has too many buckets to search")
			}
		}
		if err != nil {
			yield(control.Nothing("", err))
		}
	}
}

// bTree holds the types of a BTreeMap.
type bTree struct {
	key, value, leaf, internal *debuginfo.Type
}

func rustBTree(v *Value, isMap bool) *Content {
	root, length := v.Field("root"), v.Field("length")
	if !allExist(root, length) {
		return nil
	}
	if count, err := length.Int(); err != nil || count == 0 {
		return keyed(length, isMap, func(func(_, _ *Value) bool) {})
	}
	tree, node, height, err := openBTree(root.Member("0"))
	switch {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case node == nil:
		return nil
	}
	return keyed(length, isMap, func(yield func(key, value *Value) bool) { tree.walk(node, height, 0, yield) })
}

// openBTree follows a NodeRef to its node, which is nil if the layout is unknown.
func openBTree(reference *Value) (tree bTree, node *Value, height int64, err error) {
	if height, err = reference.Field("height").Int(); err != nil || height < 0 || height > maxBTreeHeight {
		return tree, nil, 0, dwarfeval.ErrInvalid
	}
	node = rustPointer(reference.Field("node")).Deref()
	tree = bTree{templateType(node.Type, 0), templateType(node.Type, 1), node.Type, linkTarget(node.Field("parent").Type)}
	if !allExist(node.Field("len"), node.Field("keys"), node.Field("vals"), node.As(tree.internal).Field("edges")) {
		node = nil
	}
	return tree, node, height, nil
}

// walk yields the entries under a node in order, and reports whether to go on. It leaves out the
// first steps of those that alternate in the node: the subtree at edge 0, key 0, edge 1 and so on.
func (t bTree) walk(node *Value, height, skipped int64, yield func(key, value *Value) bool) bool {
	keys, values := node.Field("keys"), node.Field("vals")
	count, err := node.Field("len").Int()
	if room, _ := keys.Type.Underlying().Length(); err == nil && count > room {
		err = dwarfeval.ErrInvalid
	}
	if err != nil {
		yield(node.Nothing("", err), node.Nothing("", err))
		return false
	}
	for step := skipped; step <= 2*count; step++ {
		i := step / 2
		if step%2 == 1 && !yield(keys.Index(i).As(t.key), values.Index(i).As(t.value)) ||
			step%2 == 0 && height > 0 && !t.walk(followLink(node.As(t.internal).Field("edges").Index(i), t.leaf), height-1, 0, yield) {
			return false
		}
	}
	return true
}
