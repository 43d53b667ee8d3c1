package instrument

import "fmt"

// Fault is a mistake with memory that the agent found.
type Fault struct {
	// Kind is "null", "stack", "heap" for an access to poison, "free" for a pointer that starts no live block, or
	// "margin" for poison that was found overwritten when its block was freed.
	Kind string
	// Address and Size are the access. For the stack they are the stack pointer and the frame that does not fit.
	Address, Size uint64
	Writes        bool
	Block         *Block
	// Limit is the stack's lower end.
	Limit uint64
}

// Cause names the kind of mistake as the JSON of a stop does.
func (f *Fault) Cause() string {
	switch {
	case f.Kind == "null":
		return "null-access"
	case f.Kind == "stack":
		return "stack-overflow"
	case f.Kind == "free":
		return "bad-free"
	case f.Block != nil && f.Block.Freed != 0:
		return "use-after-free"
	}
	return "heap-overflow"
}

// String describes the mistake.
func (f *Fault) String() string {
	verb := "read"
	if f.Writes {
		verb = "write"
	}
	access := fmt.Sprintf("%s of %s at %#x", verb, countBytes(f.Size), f.Address)
	switch {
	case f.Kind == "null":
		return "null pointer: " + access
	case f.Kind == "stack":
		return fmt.Sprintf("stack overflow: a frame of %s does not fit in the %s that are left", countBytes(f.Size), countBytes(f.Address-f.Limit))
	case f.Block == nil:
		return fmt.Sprintf("invalid free: %#x is not in any block of the heap", f.Address)
	case f.Kind == "free" && f.Address == f.Block.Start:
		return fmt.Sprintf("double free: the block of %s at %#x was freed before", countBytes(f.Block.Size), f.Address)
	case f.Kind == "free":
		return fmt.Sprintf("invalid free: %#x is %s", f.Address, f.Block.place(f.Address, 0))
	case f.Kind == "margin":
		return fmt.Sprintf("heap overflow: JavaScript or an unchecked module wrote at %#x, %s", f.Address, f.Block.place(f.Address, 1))
	case f.Block.Freed != 0:
		return fmt.Sprintf("use after free: %s, %s", access, f.Block.place(f.Address, 0))
	case f.Address < f.Block.Start:
		return fmt.Sprintf("heap underflow: %s, %s", access, f.Block.place(f.Address, f.Size))
	}
	return fmt.Sprintf("heap overflow: %s, %s", access, f.Block.place(f.Address, f.Size))
}

// place says where an access lies in relation to the block.
func (b *Block) place(address, size uint64) string {
	kind := "a block"
	if b.Freed != 0 {
		kind = "a freed block"
	}
	block := fmt.Sprintf("%s of %s at %#x", kind, countBytes(b.Size), b.Start)
	switch end := b.Start + b.Size; {
	case address < b.Start:
		return fmt.Sprintf("%s before %s", countBytes(b.Start-address), block)
	case address == end:
		return "just past the end of " + block
	case address > end:
		return fmt.Sprintf("%s past the end of %s", countBytes(address-end), block)
	case address+size > end:
		return fmt.Sprintf("which ends %s past the end of %s", countBytes(address+size-end), block)
	case address == b.Start:
		return "the start of " + block
	}
	return fmt.Sprintf("%s into %s", countBytes(address-b.Start), block)
}

func countBytes(n uint64) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}
