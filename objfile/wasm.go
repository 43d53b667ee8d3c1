package objfile

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"unicode"
)

// FileOffset counts bytes from the start of a module, as stack traces and CDP do.
type FileOffset int64

// CodeOffset counts bytes from the start of the code section's payload.
type CodeOffset int64

// SectionID is the kind of a WebAssembly section.
type SectionID byte

// The sections of a module.
const (
	SectionCustom SectionID = iota
	SectionType
	SectionImport
	SectionFunction
	SectionTable
	SectionMemory
	SectionGlobal
	SectionExport
	SectionStart
	SectionElement
	SectionCode
	SectionData
	SectionDataCount
	SectionTag
)

const (
	// HeaderSize is the length of the magic number and version.
	HeaderSize     = 8
	maxSections    = 100_000
	maxSectionName = 4096
)

// Section is one section of a module.
type Section struct {
	ID      SectionID
	Name    string     // of a custom section
	Start   FileOffset // of the ID byte
	Payload FileOffset // of Data, which for a custom section follows the name
	Data    Data
}

// End is the offset just past the section.
func (s Section) End() FileOffset { return s.Payload + FileOffset(s.Data.Size()) }

// Wasm is a WebAssembly module or object. Opening reads only section headers; the rest is
// decoded on first use. It is safe for concurrent use.
type Wasm struct {
	Data     Data
	Sections []Section

	code     Section
	bodies   func() ([]Body, error)
	iface    func() (*Interface, error)
	names    func() *Names
	elements func() []elementSegment
	graphs   graphCache
}

// OpenWasm reads the section headers of a module.
func OpenWasm(data Data) (*Wasm, error) {
	head, err := data.UpTo(0, 64)
	if err != nil {
		return nil, err
	}
	if err := checkHeader(head); err != nil {
		return nil, err
	}
	w := &Wasm{Data: data}
	for offset := FileOffset(HeaderSize); int64(offset) < data.Size(); {
		if len(w.Sections) == maxSections {
			return nil, fmt.Errorf("the module has more than %d sections", maxSections)
		}
		section, err := readSection(data, offset)
		if errors.Is(err, ErrTruncated) {
			return nil, fmt.Errorf("the module is truncated in the section at %#x; copy or download it again", offset)
		} else if err != nil {
			return nil, fmt.Errorf("the section at %#x is damaged: %w", offset, err)
		}
		w.Sections = append(w.Sections, section)
		offset = section.End()
	}
	w.code, _ = w.Section(SectionCode)
	w.bodies = sync.OnceValues(w.readBodies)
	w.iface = sync.OnceValues(w.readInterface)
	w.names = sync.OnceValue(w.readNames)
	w.elements = sync.OnceValue(w.readElements)
	return w, nil
}

// checkHeader names what a file is when it is not a module.
func checkHeader(head []byte) error {
	text := bytes.TrimLeft(head, "\xef\xbb\xbf \t\r\n")
	starts := func(b []byte, prefix string) bool { return bytes.HasPrefix(b, []byte(prefix)) }
	isBinary := bytes.ContainsFunc(head, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	switch {
	case starts(head, "\x00asm\x01\x00\x00\x00"):
		return nil
	case len(head) == 0:
		return errors.New("the file is empty; build or download it again")
	case starts(head, "\x00asm") && len(head) < HeaderSize:
		return errors.New("the module is truncated in its header; copy or download it again")
	case starts(head, "\x00asm") && head[6] == 1:
		return errors.New("this is a WebAssembly component, which browsers do not run; use the core module inside it, as `jco transpile` writes it")
	case starts(head, "\x00asm"):
		return fmt.Errorf("WebAssembly binary version %#x is unknown; only version 1 is read", head[4:HeaderSize])
	case starts(head, "\x1f\x8b"):
		return errors.New("the file is compressed with gzip; unpack it first with gunzip")
	case starts(head, "\x28\xb5\x2f\xfd"):
		return errors.New("the file is compressed with Zstandard; unpack it first with zstd -d")
	case starts(head, "\xfd7zXZ"), starts(head, "BZh"), starts(head, "PK\x03\x04"):
		return errors.New("the file is compressed with xz, bzip2 or zip; unpack it first")
	case isBinary && !starts(head, "BC\xc0\xde") && !starts(head, "\x7fELF"): // Brotli has no magic number.
		return errors.New("the file is not a WebAssembly module, or it is compressed, as a .wasm.br is; unpack that with brotli -d, or give the .wasm file that the linker wrote")
	case starts(text, "<"):
		return errors.New("the file is HTML, not WebAssembly: probably a server's error page; check the URL and download it again")
	case starts(text, "(module"):
		return errors.New("the file is WebAssembly text; give the binary .wasm that the compiler wrote")
	case starts(head, "BC\xc0\xde"):
		return errors.New("the file is LLVM bitcode, as -flto writes; give the linked module, or compile without -flto")
	case starts(head, "!<arch>"):
		return errors.New("the file is an archive of objects; give the linked module, or one object (llvm-ar x)")
	case starts(head, "version https://git-lfs"):
		return errors.New("the file is a Git LFS pointer; fetch the module with `git lfs pull`")
	}
	return errors.New("the file is not a WebAssembly module; give the .wasm file that the linker wrote")
}

func readSection(data Data, start FileOffset) (Section, error) {
	head, err := data.UpTo(int64(start), 16)
	if err != nil {
		return Section{}, err
	}
	c := NewCursor(head)
	s := Section{ID: SectionID(c.U8()), Start: start}
	size := int64(c.ULEB())
	end := int64(start) + int64(c.Pos()) + size
	var nameSize int64
	if s.ID == SectionCustom {
		nameSize = int64(c.ULEB())
	}
	if c.Err() != nil {
		return s, c.Err()
	}
	if nameSize < 0 || nameSize > min(size, maxSectionName) {
		return s, errors.New("its name is too long")
	}
	name, err := data.Bytes(int64(start)+int64(c.Pos()), nameSize)
	if err != nil {
		return s, err
	}
	s.Name = string(name)
	s.Payload = start + FileOffset(c.Pos()+len(name))
	s.Data, err = data.Sub(int64(s.Payload), end-int64(s.Payload))
	return s, err
}

// Section returns the first section of a kind.
func (w *Wasm) Section(id SectionID) (Section, bool) {
	for _, s := range w.Sections {
		if s.ID == id {
			return s, true
		}
	}
	return Section{}, false
}

// Custom returns the contents of the first custom section with a name; empty if there is none.
func (w *Wasm) Custom(name string) Data {
	for _, s := range w.Sections {
		if s.ID == SectionCustom && s.Name == name {
			return s.Data
		}
	}
	return Data{}
}

// Code returns the payload of the code section, which CodeOffset indexes.
func (w *Wasm) Code() Data { return w.code.Data }

// FileOffset converts from the code section to the file.
func (w *Wasm) FileOffset(offset CodeOffset) FileOffset { return w.code.Payload + FileOffset(offset) }

// CodeOffset converts from the file to the code section, and reports whether offset is in it.
func (w *Wasm) CodeOffset(offset FileOffset) (CodeOffset, bool) {
	return CodeOffset(offset - w.code.Payload), offset >= w.code.Payload && offset < w.code.End()
}

// cursorOver reads a whole section; a failure to read shows as the cursor's error.
func cursorOver(data Data) Cursor {
	b, err := data.All()
	c := NewCursor(b)
	if err != nil {
		c.Fail(err)
	}
	return c
}

func (w *Wasm) sectionCursor(id SectionID) Cursor {
	s, ok := w.Section(id)
	if !ok {
		return NewCursor([]byte{0}) // an empty vector
	}
	return cursorOver(s.Data)
}
