package crash

// WouldOverflow describes a stack on which the innermost call has no room for its frame, which would start at an
// address. It returns "" if the stack's bounds are not known.
func (s Stack) WouldOverflow(address uint64) string {
	top := s[0]
	if top.Module == nil {
		return ""
	}
	global, _ := top.Module.Wasm.GlobalIndex("__stack_pointer") // Without names it is the first.
	bounds, bounded := top.stackBounds(global)
	if holders := s.holders(); bounded && len(holders) > 0 {
		return describeOverflow(top, bounds, bounds.high-address, holders)
	}
	return ""
}
