package dwarfeval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
)

// Owners counts the smart pointers to one object, as the library's own functions would.
type Owners struct {
	Strong uint64 `json:"strong"`
	Weak   uint64 `json:"weak"`
}

// String gives the counts as "2 strong, 1 weak".
func (o Owners) String() string { return fmt.Sprintf("%d strong, %d weak", o.Strong, o.Weak) }

// Counted records the owners of a smart pointer's target. A nil content stays nil.
func (c *Content) Counted(owners Owners) *Content {
	if c != nil {
		c.owners = &owners
	}
	return c
}

// Owners returns the counts of a shared_ptr, weak_ptr, Rc, Arc or Weak, or of the first that a wrapper holds.
func (v *Value) Owners() (Owners, error) {
	c := v.content()
	for i := 0; i < maxWrappers && c.owners == nil && c.shape == Wrapper; i++ {
		c = c.inner.content()
	}
	if c.owners == nil {
		return Owners{}, cmp.Or(c.err, error(notCounted{v}))
	}
	return *c.owners, nil
}

// notCounted is worded only on demand, since every snapshot asks for the counts.
type notCounted struct{ value *Value }

func (e notCounted) Error() string {
	return SourceName(e.value.Type.Name()) + " is not a smart pointer that counts its owners"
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

// rustOwner reports whether t is a Box or one of the types of alloc and std that allocate.
func rustOwner(t *debuginfo.Type) bool {
	return t.Language() == debuginfo.LanguageRust && (strings.HasPrefix(t.Name(), "alloc::") || strings.HasPrefix(t.Name(), "hashbrown::"))
}
