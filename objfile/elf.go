//go:build !js

package objfile

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	// maxInflation is how many times its stored size a compressed section may be: a little
	// more than zlib can reach, and a hundred times what DWARF does.
	maxInflation = 1100
	// A section may always unpack to minInflatedLimit, and never to more than maxInflatedSize.
	minInflatedLimit = 64 << 20
	maxInflatedSize  = 2 << 30
)

// isELF reports whether data starts as an ELF file does.
func isELF(data Data) bool {
	head, _ := data.UpTo(0, int64(len(elf.ELFMAG)))
	return string(head) == elf.ELFMAG
}

// Open reads the headers of a WebAssembly or ELF file.
func Open(data Data) (File, error) {
	if isELF(data) {
		return OpenELF(data)
	}
	return OpenWasm(data)
}

// ELF is a little-endian ELF program, object or partial link.
type ELF struct {
	data   Data
	file   *elf.File
	spread bool
}

// OpenELF reads the section headers of an ELF file.
func OpenELF(data Data) (*ELF, error) {
	file, err := elf.NewFile(io.NewSectionReader(data, 0, data.Size()))
	if err != nil {
		return nil, fmt.Errorf("the ELF file is truncated or damaged (%w); build or copy it again", err)
	}
	if file.Data != elf.ELFDATA2LSB {
		return nil, errors.New("big-endian ELF is not read; build for x86-64, AArch64 or RISC-V")
	}
	return &ELF{data: data, file: file}, nil
}

// IsObject reports whether the file is a compiler's output or a partial link, not a program.
func (e *ELF) IsObject() bool { return e.file.Type == elf.ET_REL }

// ZeroIsLive reports whether address 0 can be real, and not the mark of something removed.
func (e *ELF) ZeroIsLive() bool {
	_, hasCodeThere := e.OffsetOf(0)
	return e.IsObject() || hasCodeThere
}

// AddressSize is the size of a pointer in bytes.
func (e *ELF) AddressSize() int {
	if e.file.Class == elf.ELFCLASS64 {
		return 8
	}
	return 4
}

// Spread returns a view in which each section of an object has its file offset as its address.
// Without it they all start at 0, so that an address can mean several functions.
func (e *ELF) Spread() *ELF { return &ELF{data: e.data, file: e.file, spread: e.IsObject()} }

func (e *ELF) address(s *elf.Section) uint64 {
	if e.spread {
		return s.Offset
	}
	return s.Addr
}

// AddressAt returns the address of the code at a file offset.
func (e *ELF) AddressAt(offset FileOffset) (uint64, bool) {
	for _, s := range e.file.Sections {
		if within := uint64(offset) - s.Offset; s.Flags&elf.SHF_EXECINSTR != 0 && within < s.Size {
			return e.address(s) + within, true
		}
	}
	return 0, false
}

// OffsetOf returns the file offset of the code at an address as the file states it. Where
// several sections of an object hold that address, it is that of .text, or else none.
func (e *ELF) OffsetOf(address uint64) (FileOffset, bool) {
	var offset FileOffset
	matches := 0
	for _, s := range e.file.Sections {
		if within := address - s.Addr; s.Flags&elf.SHF_EXECINSTR != 0 && within < s.Size {
			offset = FileOffset(s.Offset + within)
			if s.Name == ".text" {
				return offset, true
			}
			matches++
		}
	}
	return offset, matches == 1
}

// DebugSection returns a DWARF section, unpacked and relocated; empty if there is none.
// Sections of one name, as the type units of an object have, are joined.
func (e *ELF) DebugSection(name string) (Data, error) {
	var joined []byte
	starts := map[uint32]int{} // by section index, in joined
	for i, s := range e.file.Sections {
		if debugName(s) != name || s.Type == elf.SHT_NOBITS {
			continue
		}
		part, err := e.contents(s)
		if err != nil || !e.IsObject() {
			return FromBytes(part), err
		}
		// Headers can name the same bytes many times over.
		if uint64(len(joined)+len(part)) > inflatedLimit(uint64(e.data.Size())) {
			return Data{}, fmt.Errorf("the %s sections are too large to join", name)
		}
		starts[uint32(i)] = len(joined)
		joined = append(joined, part...)
	}
	if err := e.relocate(joined, starts); err != nil {
		return Data{}, fmt.Errorf("relocating %s: %w", name, err)
	}
	return FromBytes(joined), nil
}

func inflatedLimit(stored uint64) uint64 {
	return min(max(maxInflation*stored, minInflatedLimit), maxInflatedSize)
}

// debugName undoes the renaming by which GNU tools used to mark a compressed section.
func debugName(s *elf.Section) string {
	if rest, ok := strings.CutPrefix(s.Name, ".zdebug_"); ok {
		return ".debug_" + rest
	}
	return s.Name
}

func (e *ELF) contents(s *elf.Section) ([]byte, error) {
	stored, err := e.data.Bytes(int64(s.Offset), int64(s.FileSize))
	if err != nil {
		return nil, fmt.Errorf("the ELF file is truncated in %s; build or copy it again", s.Name)
	}
	if s.Flags&elf.SHF_COMPRESSED == 0 && debugName(s) == s.Name {
		return stored, nil
	}
	reader := s.Open() // also learns the size of a .zdebug section
	if limit := inflatedLimit(s.FileSize); s.Size > limit {
		return nil, fmt.Errorf("%s claims to unpack to more than %d bytes; build it without -gz", s.Name, limit)
	}
	unpacked, err := io.ReadAll(io.LimitReader(reader, int64(s.Size)))
	if err != nil {
		return nil, fmt.Errorf("unpacking %s: %w", s.Name, err)
	}
	return unpacked, nil
}
