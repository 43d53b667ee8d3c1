package dwarfeval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/literal"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
)

// This file has what source expressions need to know of types and values.

// NumberFormat describes a type that arithmetic applies to: an integer, bool, enum, pointer
// or IEEE 754 float. For any other type bits is 0.
func NumberFormat(t *debuginfo.Type) (bits int, signed, float bool) {
	if t == nil || t.Unaliased().IsRecord() {
		return 0, false, false
	}
	t = t.Underlying()
	size, _ := t.Size()
	switch {
	case t.Kind == debuginfo.KindBase && t.Encoding() == debuginfo.EncodingFloat:
		if format, ok := floatFormat(t, int(size)); ok && format != literal.Brain {
			return 8 * int(size), true, true
		}
	case t.IsInteger() && size <= maxScalarSize && t.Kind != debuginfo.KindMemberPointer:
		return int((&Value{Type: t}).significantBits(size)), isSigned(t), false
	}
	return 0, false, false
}

// OwnsMemory reports whether an object may point to memory that it alone must free,
// as far as that can be told: a C++ class that is not trivial to copy, or one of Rust's owners.
func OwnsMemory(t *debuginfo.Type) bool {
	seen := map[*debuginfo.Type]bool{}
	for pending := []*debuginfo.Type{t}; len(pending) > 0; pending = pending[1:] {
		t := pending[0].Underlying()
		if seen[t] {
			continue
		}
		seen[t] = true
		convention, _ := t.Entry.Uint(debuginfo.AttrCallingConvention)
		if convention == trust.ConventionPassByReference || rustOwner(t) {
			return true
		}
		if t.Kind == debuginfo.KindArray {
			pending = append(pending, t.Elem())
		}
		members := t.Members()
		if part := t.Variants(); part != nil {
			members = nil
			for _, variant := range part.Variants {
				members = append(members, variant.Members...)
			}
		}
		for _, m := range members {
			if !m.IsStatic {
				pending = append(pending, m.Type)
			}
		}
	}
	return false
}

// String returns a string literal as a value.
func (f *Frame) String(text string) *Value {
	literal := f.Temporary(debuginfo.ArrayOf(charType, int64(len(text))+1), []byte(text+"\x00"))
	return literal.Showing(StringContent(literal.As(charType), int64(len(text))))
}

// Contains reports whether a map has a key, or a sequence or set an element, compared as by Entry.
func (v *Value) Contains(sought *Value) (bool, error) {
	c := v.Unwrap().content()
	if err := cmp.Or(c.err, sought.content().err); err != nil {
		return false, err
	}
	if c.shape != List && c.shape != Map || c.count == unknownCount || c.count > MaxWalk {
		return false, fmt.Errorf("%s is not a container of at most %d elements", SourceName(v.Type.Name()), MaxWalk)
	}
	for child := range c.children(v, 0, c.count) {
		candidate := cmp.Or(child.key, child)
		if err := candidate.content().err; err != nil || sameKey(candidate, sought) {
			return err == nil, err
		}
	}
	return false, nil
}

// rustOwner reports whether t is a Box or one of the types of alloc and std that allocate.
func rustOwner(t *debuginfo.Type) bool {
	return t.Language() == debuginfo.LanguageRust && (strings.HasPrefix(t.Name(), "alloc::") || strings.HasPrefix(t.Name(), "hashbrown::"))
}
