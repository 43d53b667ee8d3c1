package inspect

import (
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// AddressOf returns the memory that a value leads to. That is the value itself for a pointer or an integer, the
// first element of an array, a container or a string, and otherwise the object, through any smart pointer.
func AddressOf(v *dwarfeval.Value) (uint64, error) {
	if v.Err != nil {
		return 0, v.Err
	}
	if inner := v.Unwrap(); inner == v && v.Type.IsInteger() || inner.Type.Unaliased().Kind == debuginfo.KindPointer {
		n, err := inner.BigInt()
		if err != nil {
			return 0, err
		}
		if !n.IsUint64() {
			return 0, fmt.Errorf("%d is not an address", n)
		}
		return n.Uint64(), nil
	}
	object := v.Unwrap()
	if shape := object.Shape(); shape == dwarfeval.List || shape == dwarfeval.String {
		if object = object.Index(0); object.Err != nil {
			return 0, object.Err
		}
	}
	if address, ok := object.Address(); ok {
		return address, nil
	}
	return 0, fmt.Errorf("%s is not in memory", v.Name)
}
