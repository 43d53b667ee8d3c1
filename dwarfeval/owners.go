package dwarfeval

import (
	"cmp"
	"fmt"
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
