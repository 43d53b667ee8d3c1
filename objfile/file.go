package objfile

// File is a module, an object or a program that holds debug sections: a *Wasm or an *ELF.
type File interface {
	// DebugSection returns a section such as ".debug_line", unpacked and relocated.
	// It is empty if the file has none of that name.
	DebugSection(name string) (Data, error)
	// ZeroIsLive reports whether address 0 can be real, and not the mark of something removed.
	ZeroIsLive() bool
}
