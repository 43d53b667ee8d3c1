//go:build !js

package script

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// These limit the conversion of one value to Starlark data, so that a cycle of smart pointers or references ends.
const (
	maxDataValues = 2 << 20
	maxDataDepth  = 200
)

// value is a value of the program. It keeps its one-line text, which can be printed after the program has moved on.
type value struct {
	live     *dwarfeval.Value // nil if the expression failed
	snapshot dwarfeval.Snapshot
}

func newValue(v *dwarfeval.Value) *value { return &value{v, v.Snapshot(dwarfeval.SnapshotOptions{})} }

func (v *value) String() string { return v.snapshot.Marked() }

func (v *value) err() error {
	if v.snapshot.Error == "" {
		return nil
	}
	return errors.New(v.snapshot.Name + ": " + v.snapshot.Error)
}

func (v *value) bytes(call) (any, error) {
	if err := v.err(); err != nil {
		return nil, err
	}
	return v.live.Bytes()
}

func (v *value) children(c call) (any, error) {
	start, count := int64(0), int64(100)
	if err := errors.Join(c.unpack(&start, &count), v.err()); err != nil {
		return nil, err
	}
	if count > dwarfeval.MaxChildren {
		return nil, fmt.Errorf("children: at most %d at a time", dwarfeval.MaxChildren)
	}
	var children []*value
	for _, child := range v.live.Children(start, count) {
		children = append(children, newValue(child))
	}
	return children, nil
}

func (v *value) data(c call) (any, error) {
	if err := v.err(); err != nil {
		return nil, err
	}
	reader := dataReader{c.runner, maxDataValues}
	data, err := reader.read(v.live, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.snapshot.Name, err)
	}
	return data, nil
}

var errTooLarge = fmt.Errorf("it is cyclic, or has more than %d values or %d levels; read it in parts", maxDataValues, maxDataDepth)

// dataReader turns a value into Starlark's own types.
type dataReader struct {
	*runner
	budget int64
}

func (r *dataReader) read(v *dwarfeval.Value, depth int) (starlark.Value, error) {
	if v = v.Unwrap(); v.Shape() < dwarfeval.List {
		return primitiveData(v)
	}
	count := v.NumChildren()
	if r.budget -= count; r.budget < 0 || depth == maxDataDepth {
		return nil, errTooLarge
	}
	var keys, items []starlark.Value
	for from := int64(0); from < count; from += dwarfeval.MaxChildren {
		for _, child := range v.Children(from, dwarfeval.MaxChildren) {
			item, err := r.part(child, depth+1)
			if err != nil {
				return nil, err
			}
			keys, items = append(keys, r.key(child, depth+1)), append(items, item)
		}
	}
	return assemble(v, keys, items), r.ctx.Err()
}

// part reads a member or an element. One that cannot be read stays a Value, which says why
// and is never equal to plain data.
func (r *dataReader) part(v *dwarfeval.Value, depth int) (starlark.Value, error) {
	data, err := r.read(v, depth)
	if err == nil || errors.Is(err, errTooLarge) || errors.Is(err, debugger.ErrResumed) || r.ctx.Err() != nil {
		return data, err
	}
	return r.convert(newValue(v)), nil
}

// key returns a member's name or a map entry's key. A key that a dict cannot hash is given as its text.
func (r *dataReader) key(child *dwarfeval.Value, depth int) starlark.Value {
	if child.Key() == nil {
		return starlark.String(child.Name)
	}
	if key, err := r.read(child.Key(), depth); err == nil {
		if _, err := key.Hash(); err == nil {
			return key
		}
	}
	return starlark.String(newValue(child.Key()).String())
}

// assemble makes the list, dict or tuple that a value's shape calls for.
func assemble(v *dwarfeval.Value, keys, items []starlark.Value) starlark.Value {
	var data starlark.Value
	switch shape := v.Shape(); {
	case shape == dwarfeval.List:
		return starlark.NewList(items)
	case shape == dwarfeval.Tuple && v.Variant() != "" && len(items) == 1:
		data = items[0]
	case shape == dwarfeval.Tuple:
		data = starlark.Tuple(items)
	default:
		data = dictionary(keys, items)
	}
	if v.Variant() == "" || v.Variant() == "Some" {
		return data
	}
	return dictionary([]starlark.Value{starlark.String(v.Variant())}, []starlark.Value{data})
}

// dictionary gives a list of pairs in place of a dict if a key comes twice, as in a multimap.
func dictionary(keys, items []starlark.Value) starlark.Value {
	dict, pairs := starlark.NewDict(len(keys)), make([]starlark.Value, len(keys))
	for i, key := range keys {
		_ = dict.SetKey(key, items[i]) // The keys were chosen to be valid.
		pairs[i] = starlark.Tuple{key, items[i]}
	}
	if dict.Len() < len(keys) {
		return starlark.NewList(pairs)
	}
	return dict
}

func primitiveData(v *dwarfeval.Value) (starlark.Value, error) {
	p, err := v.Primitive()
	switch {
	case err != nil:
		return nil, err
	case p.Kind == dwarfeval.KindNull:
		return starlark.None, nil
	case p.Kind == dwarfeval.KindBool:
		return starlark.Bool(p.Bool), nil
	case p.Kind == dwarfeval.KindFloat:
		return starlark.Float(p.Float), nil
	case p.Int != nil:
		return starlark.MakeBigInt(p.Int), nil
	}
	return starlark.String(p.Text), nil
}
