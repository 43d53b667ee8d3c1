package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/layout"
)

// Region is a value's place in linear memory, with its type. Unlike the value, it outlasts the pause.
type Region struct {
	// Address and Size are the bytes that hold the value, and Bits is its part of them.
	Address, Size uint64
	Bits          layout.Span

	value *Value
}

// Region returns where the value lies.
func (v *Value) Region() (Region, error) {
	v = v.dynamic()
	size, err := v.Size()
	switch {
	case v.Err != nil && (!v.unset || !errors.Is(v.Err, ErrNotInitialised)):
		return Region{}, v.Err
	case !v.inMemory:
		return Region{}, errors.New("it is not in linear memory (at -O0, variables are)")
	case err != nil:
		return Region{}, err
	case size == 0:
		return Region{}, errors.New("it has no bytes")
	}
	bits := layout.Span{BitOffset: v.bitOffset % 8, BitSize: cmp.Or(v.bitField, 8*size)}
	plain := &Value{Name: v.Name, Type: v.Type, frame: v.frame, storage: storage{inMemory: true, address: v.address, bitOffset: bits.BitOffset}, bitField: v.bitField}
	return Region{Address: v.address, Size: uint64(bits.End()+7) / 8, Bits: bits, value: plain.through(noMachine{})}, nil
}

// Read returns the value that the region holds in a machine's memory.
func (r Region) Read(machine Machine) *Value { return r.value.through(machine) }

func (v *Value) through(machine Machine) *Value {
	frame := *v.frame
	frame.machine, frame.variables = machine, func() []Variable { return nil }
	moved := v.copy()
	moved.frame = &frame
	return moved
}

// pinned is an expression that stands for a region.
type pinned struct {
	expression string
	region     Region
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// Pin returns a copy of the frame in which an expression means a region's value, whatever it would mean otherwise.
func (f *Frame) Pin(expression string, region Region) *Frame {
	copied := *f
	copied.pinned = &pinned{withoutSpaces(expression), region}
	return &copied
}

// Pinned returns the value and the region that an expression was pinned to, or nil.
func (f *Frame) Pinned(expression string) (*Value, Region) {
	if f.pinned == nil || withoutSpaces(expression) != f.pinned.expression {
		return nil, Region{}
	}
	return f.pinned.region.Read(f.machine), f.pinned.region
}

// Holds reports whether an address is among the value's own bytes.
func (v *Value) Holds(address uint64) bool {
	region, err := v.Region()
	return err == nil && v.reference == nil && address-region.Address < region.Size
}

// PartAt returns the element or member that holds an address, with how to name it after the value's own name, such
// as "[3]" or ".x". It returns nil for a scalar, and for padding.
func (v *Value) PartAt(address uint64) (*Value, string) {
	v = v.Raw()
	switch t := v.Type.Unaliased(); {
	case t.Kind == debuginfo.KindArray:
		if size, _ := t.Elem().Size(); size > 0 {
			index := int64(address-v.address) / size
			return v.Index(index), fmt.Sprintf("[%d]", index)
		}
	case v.Shape() != Pointer:
		for _, child := range v.Children(0, MaxChildren) {
			if child.Holds(address) {
				return child, "." + child.Name
			}
		}
	}
	return nil, ""
}

// IsAutomatic reports whether a variable lives only as long as its call, unlike a static one.
func (f *Frame) IsAutomatic(v Variable) bool {
	place, err := f.Place(v)
	return v.Kind != Global && (err != nil || place.Slot.Space == location.Local)
}

// Machine returns what the frame reads.
func (f *Frame) Machine() Machine { return f.machine }

// Heap is a [Machine] that knows which blocks of memory have been freed.
type Heap interface {
	IsFreed(address uint64) bool
}

var errFreed = errors.New("it is in a block that has been freed")

func (f *Frame) isFreed(address uint64) bool {
	heap, knows := f.machine.(Heap)
	return knows && heap.IsFreed(address)
}
