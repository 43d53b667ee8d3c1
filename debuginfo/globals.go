package debuginfo

import "github.com/wasmscope/wasmscope/objfile"

// Globals lists the named variables that the unit defines outside functions, leaving out
// those that the linker removed.
func (u *Unit) Globals() []Entry {
	u = u.full()
	return u.globals.get(func() (globals []Entry) {
		for _, offset := range u.getOutline().variables {
			if e := u.EntryAt(uint64(offset)); e.Attr(AttrName).Exists() && !e.IsDeadVariable() {
				globals = append(globals, e)
			}
		}
		return globals
	})
}

// IsDeadVariable reports whether the entry is a variable at a fixed address that the linker
// removed. An address that is added to a base, as for a thread-local, is live at 0.
func (e Entry) IsDeadVariable() bool {
	const (
		opAddr, opConst4u, opConst8u = 0x03, 0x0c, 0x0e
		opAddrx, opGNUAddrIndex      = 0xa1, 0xfb
		opConstx, opGNUConstIndex    = 0xa2, 0xfc
		opWasmLocation, globalByU32  = 0xed, 3
	)
	location := e.Attr(AttrLocation)
	expr, _ := location.Block()
	c := objfile.NewCursor(expr)
	op := c.U8()
	hasBase := op == opWasmLocation
	if hasBase {
		if c.U8() != globalByU32 {
			return false
		}
		c.U32()
		op = c.U8()
	}
	var address Address
	switch op {
	case opAddr:
		address = Address(c.Uint(location.unit.AddressSize()))
	case opAddrx, opGNUAddrIndex:
		address, _ = location.unit.Address(c.ULEB())
	case opConstx, opGNUConstIndex:
		address, _ = location.unit.Address(c.ULEB())
		hasBase = true
	case opConst4u:
		return hasBase && isTombstone(Address(c.U32()))
	case opConst8u:
		return hasBase && isTombstone(Address(c.U64()))
	default:
		return false
	}
	return isTombstone(address) || !hasBase && location.unit.IsDead(address)
}
