package debuginfo

// IsAssembly reports whether the unit was written by an assembler. It fetches no split unit.
func (u *Unit) IsAssembly() bool {
	const mipsAssembler = 0x8001 // which LLVM's assembler states for every target
	return u.rootAttr(AttrLanguage).number == mipsAssembler
}
