package dwarfeval

import (
	"cmp"
	"errors"
	"iter"

	"github.com/wasmscope/wasmscope/debuginfo"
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

// dataEnd returns where a record's last member ends, before any tail padding.
func (f *Frame) dataEnd(t *debuginfo.Type) (end int64) {
	for _, path := range f.program.membersOf(t).all {
		offset := int64(0)
		for _, m := range path {
			offset += m.BitOffset / 8
		}
		if size, _ := path.last().Type.Size(); !path.last().IsStatic {
			end = max(end, offset+size)
		}
	}
	return end
}

// elements yields the element of each node. A node that cannot be read ends the walk.
func (r nodeReader) elements(nodes iter.Seq[*Value]) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for node := range nodes {
			if node.Err != nil {
				yield(node.nothing("", node.Err))
				return
			}
			if !yield(node.at(r.element, node.address+r.offset)) {
				return
			}
		}
	}
}

// chain yields the nodes that follow head through __next_, until a null or head again.
func chain(head *Value) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for node := head; ; {
			next := node.member("__next_")
			if address, err := next.Uint(); err == nil && (address == 0 || head.inMemory && address == head.address) {
				return
			}
			if node = next.pointee(head.Type); !yield(node) || node.Err != nil {
				return
			}
		}
	}
}

// sizedWalk builds a list, or a map of pairs, of as many elements as length says.
func sizedWalk(length *Value, isMap bool, elements iter.Seq[*Value]) *content {
	count, err := length.Int()
	switch {
	case err != nil:
		return errorContent(err)
	case !length.frame.fits(0, uint64(count), uint64(length.frame.PointerSize())):
		return errorContent(errInvalid)
	case !isMap:
		return walkContent(count, elements)
	}
	return mapContent(count, func(yield func(key, value *Value) bool) {
		for pair := range elements {
			if !yield(pair.member("first"), pair.member("second")) {
				return
			}
		}
	})
}

func libcxxList(v *Value) *content {
	head, length, element := v.member("__end_"), v.first("__size_", "__size_alloc_"), templateType(v.Type, 0)
	if !allExist(head.member("__next_"), length) || element == debuginfo.Void {
		return nil
	}
	return sizedWalk(length, false, newNodeReader(element, v.frame.dataEnd(head.Type)).elements(chain(head)))
}

// maxUncounted is how many nodes are counted in a list that does not keep its length.
const maxUncounted = 100_000

func libcxxForwardList(v *Value) *content {
	head, element := v.first("__before_begin_"), templateType(v.Type, 0)
	if !head.member("__next_").exists() || element == debuginfo.Void {
		return nil
	}
	count, landmark := int64(0), uint64(0)
	for node := range chain(head) {
		switch count++; {
		case node.Err != nil:
			return errorContent(node.Err)
		case node.address == landmark:
			return errorContent(errors.New("not initialised, or damaged: its links go round in a circle"))
		case count > maxUncounted:
			return nil
		case count&(count-1) == 0:
			// Moving the landmark ever less often finds a cycle of any length.
			landmark = node.address
		}
	}
	return walkContent(count, newNodeReader(element, v.frame.dataEnd(head.Type)).elements(chain(head)))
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
	if path, err := container.frame.FindMember(arguments[0].Type, "__cc_"); err == nil {
		return memberPath(path).last().Type
	}
	return debuginfo.Void
}

func libcxxHashTable(table *Value, isMap bool) *content {
	head, length := table.first("__first_node_", "__p1_"), table.first("__size_", "__p2_")
	element := storedType(table, isMap)
	if !allExist(head.member("__next_"), length) || element == debuginfo.Void {
		return nil
	}
	hashSize := int64(table.frame.PointerSize())
	return sizedWalk(length, isMap, newNodeReader(element, table.frame.dataEnd(head.Type)+hashSize).elements(chain(head)))
}

func libcxxTree(tree *Value, isMap bool) *content {
	root, length := tree.first("__end_node_", "__pair1_").member("__left_"), tree.first("__size_", "__pair3_")
	element := storedType(tree, isMap)
	if !allExist(root, length) || element == debuginfo.Void {
		return nil
	}
	links := root.Type.Underlying().Elem()
	if _, err := tree.frame.FindMember(links, "__right_"); err != nil {
		return nil
	}
	return sizedWalk(length, isMap, newNodeReader(element, tree.frame.dataEnd(links)).elements(inOrder(root, links)))
}

// inOrder yields the nodes of the tree that root points to.
func inOrder(root *Value, links *debuginfo.Type) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		var ancestors []*Value
		for next := root; ; {
			address, err := next.Uint()
			switch {
			case err != nil || len(ancestors) > maxTreeHeight:
				yield(next.fail(cmp.Or(err, errBroken)))
				return
			case address != 0:
				node := next.at(links, address)
				ancestors, next = append(ancestors, node), node.member("__left_")
			case len(ancestors) == 0:
				return
			default:
				node := ancestors[len(ancestors)-1]
				if !yield(node) {
					return
				}
				ancestors, next = ancestors[:len(ancestors)-1], node.member("__right_")
			}
		}
	}
}
