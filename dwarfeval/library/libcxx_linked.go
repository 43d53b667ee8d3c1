package library

import (
	"cmp"
	"errors"
	"iter"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// maxTreeHeight is more than any red-black tree that fits in memory has.
const maxTreeHeight = 128

// nodeReader finds the element in the nodes of a linked container.
//
// Links point to a base class that has only links, and the debug info often
// just declares the node itself. The element follows that base's last member,
// as the ABI lays out a derived class.
type nodeReader struct {
	element *debuginfo.Type
	offset  uint64
}

func newNodeReader(element *debuginfo.Type, linksEnd int64) nodeReader {
	align := element.Align()
	return nodeReader{element, uint64((linksEnd + align - 1) / align * align)}
}

// elements yields the element of each node. A node that cannot be read ends the walk.
func (r nodeReader) elements(nodes iter.Seq[*Value]) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for node := range nodes {
			if node.Err != nil {
				yield(node.Nothing("", node.Err))
				return
			}
			if !yield(node.At(r.element, addressOf(node)+r.offset)) {
				return
			}
		}
	}
}

// chain yields the nodes that follow head through __next_, until a null or head again.
func chain(head *Value) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for node := head; ; {
			next := node.Field("__next_")
			if address, err := next.Uint(); err == nil && (address == 0 || address == addressOf(head)) {
				return
			}
			if node = next.Pointee(head.Type); !yield(node) || node.Err != nil {
				return
			}
		}
	}
}

// sizedWalk builds a list, or a map of pairs, of as many elements as length says.
func sizedWalk(length *Value, isMap bool, elements iter.Seq[*Value]) *Content {
	count, err := length.Int()
	switch {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case !length.Frame().Fits(0, uint64(count), uint64(length.Frame().PointerSize())):
		return dwarfeval.ErrorContent(dwarfeval.ErrInvalid)
	case !isMap:
		return dwarfeval.WalkContent(count, elements)
	}
	return dwarfeval.MapContent(count, func(yield func(key, value *Value) bool) {
		for pair := range elements {
			if !yield(pair.Field("first"), pair.Field("second")) {
				return
			}
		}
	})
}

func libcxxList(v *Value) *Content {
	head, length, element := v.Field("__end_"), firstField(v, "__size_", "__size_alloc_"), templateType(v.Type, 0)
	if !allExist(head.Field("__next_"), length) || element == debuginfo.Void {
		return nil
	}
	return sizedWalk(length, false, newNodeReader(element, v.Frame().DataEnd(head.Type)).elements(chain(head)))
}

// maxUncounted is how many nodes are counted in a list that does not keep its length.
const maxUncounted = 100_000

func libcxxForwardList(v *Value) *Content {
	head, element := firstField(v, "__before_begin_"), templateType(v.Type, 0)
	if !head.Field("__next_").Exists() || element == debuginfo.Void {
		return nil
	}
	count, landmark := int64(0), uint64(0)
	for node := range chain(head) {
		switch count++; {
		case node.Err != nil:
			return dwarfeval.ErrorContent(node.Err)
		case addressOf(node) == landmark:
			return dwarfeval.ErrorContent(errors.New("not initialised, or damaged: its links go round in a circle"))
		case count > maxUncounted:
			return nil
		case count&(count-1) == 0:
			// Moving the landmark ever less often finds a cycle of any length.
			landmark = addressOf(node)
		}
	}
	return dwarfeval.WalkContent(count, newNodeReader(element, v.Frame().DataEnd(head.Type)).elements(chain(head)))
}

// storedType returns the type of a tree's or hash table's elements. For a map
// that is the pair which its allocator is for, not the internal type around it.
func storedType(container *Value, isMap bool) *debuginfo.Type {
	if !isMap {
		return templateType(container.Type, 0)
	}
	arguments := container.Type.Underlying().TemplateArgs()
	if len(arguments) == 0 {
		return debuginfo.Void
	}
	stored := templateType(arguments[len(arguments)-1].Type, 0)
	if libcxxTemplate(stored) == "pair" {
		return stored
	}
	if path, err := container.Frame().FindMember(arguments[0].Type, "__cc_"); err == nil {
		return path[len(path)-1].Type
	}
	return debuginfo.Void
}

func libcxxHashTable(table *Value, isMap bool) *Content {
	head, length := firstField(table, "__first_node_", "__p1_"), firstField(table, "__size_", "__p2_")
	element := storedType(table, isMap)
	if !allExist(head.Field("__next_"), length) || element == debuginfo.Void {
		return nil
	}
	hashSize := int64(table.Frame().PointerSize())
	return sizedWalk(length, isMap, newNodeReader(element, table.Frame().DataEnd(head.Type)+hashSize).elements(chain(head)))
}

func libcxxTree(tree *Value, isMap bool) *Content {
	root, length := firstField(tree, "__end_node_", "__pair1_").Field("__left_"), firstField(tree, "__size_", "__pair3_")
	element := storedType(tree, isMap)
	if !allExist(root, length) || element == debuginfo.Void {
		return nil
	}
	links := root.Type.Underlying().Elem()
	if _, err := tree.Frame().FindMember(links, "__right_"); err != nil {
		return nil
	}
	return sizedWalk(length, isMap, newNodeReader(element, tree.Frame().DataEnd(links)).elements(inOrder(root, links)))
}

// inOrder yields the nodes of the tree that root points to.
func inOrder(root *Value, links *debuginfo.Type) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		var ancestors []*Value
		for next := root; ; {
			address, err := next.Uint()
			switch {
			case err != nil || len(ancestors) > maxTreeHeight:
				yield(next.Fail(cmp.Or(err, dwarfeval.ErrBroken)))
				return
			case address != 0:
				node := next.At(links, address)
				ancestors, next = append(ancestors, node), node.Field("__left_")
			case len(ancestors) == 0:
				return
			default:
				node := ancestors[len(ancestors)-1]
				if !yield(node) {
					return
				}
				ancestors, next = ancestors[:len(ancestors)-1], node.Field("__right_")
			}
		}
	}
}
