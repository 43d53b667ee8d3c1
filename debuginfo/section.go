package debuginfo

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

// The grains of caching for sections that are not in memory, as powers of two.
const (
	pageBits      = 13
	largePageBits = 18 // for those that opening reads from end to end
)

// section gives cheap random access to a debug section. Outside memory, it keeps the pages
// that small reads have touched.
type section struct {
	name  string
	data  objfile.Data
	swept bool

	mu    sync.Mutex
	pages map[uint64][]byte

	allowance allowance
}

// Sections returns a debug section by name, such as ".debug_info"; empty when there is none.
type Sections func(name string) objfile.Data

func (s *section) size() uint64 { return uint64(s.data.Size()) }

// near returns some bytes from offset on, as many as are at hand.
func (s *section) near(offset uint64) ([]byte, error) {
	if offset >= s.size() {
		return nil, fmt.Errorf("offset %#x is outside %s", offset, s.name)
	}
	if s.data.InMemory() {
		return s.data.UpTo(int64(offset), s.data.Size())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	pageSize := uint64(1) << pageBits
	if s.swept {
		pageSize = 1 << largePageBits
	}
	page, ok := s.pages[offset/pageSize]
	if !ok {
		var err error
		if page, err = s.data.UpTo(int64(offset-offset%pageSize), int64(pageSize)); err != nil {
			return nil, err
		}
		if s.pages == nil {
			s.pages = map[uint64][]byte{}
		}
		s.pages[offset/pageSize] = page
	}
	return page[offset%pageSize:], nil
}

// decode runs read on the bytes at offset, for a thing whose length is not known beforehand.
// While read runs out of bytes it is run again on more, so it must start afresh each time.
func (s *section) decode(offset uint64, read func(objfile.Cursor) error) error {
	window, err := s.near(offset)
	for err == nil {
		err = read(objfile.NewCursor(window))
		if !errors.Is(err, objfile.ErrTruncated) || offset+uint64(len(window)) >= s.size() {
			break
		}
		window, err = s.data.UpTo(int64(offset), int64(len(window))*4+256)
	}
	return err
}

// cstring lends the NUL-terminated string at offset, or its first limit bytes.
func (s *section) cstring(offset uint64, limit int) (text []byte, err error) {
	err = s.decode(offset, func(c objfile.Cursor) error {
		if c.Len() >= limit {
			text, _, _ = bytes.Cut(c.Bytes(uint64(limit)), []byte{0})
			return nil
		}
		text = c.CBytes()
		return c.Err()
	})
	return text, err
}

// uint reads a number of size bytes at offset.
func (s *section) uint(offset uint64, size uint8) (n uint64, err error) {
	err = s.decode(offset, func(c objfile.Cursor) error {
		n = c.Uint(int(size))
		return c.Err()
	})
	return n, err
}

// sectionSet is the sections that a group of units refers to: those of the module, of one
// .dwo file, or of one unit's share of a package.
type sectionSet struct {
	info, types, abbrev      *section
	str, strOffsets, lineStr *section
	line, addr               *section
	ranges, rnglists         *section
	loc, loclists            *section

	units      []*Unit // of info, by offset
	typeUnits  []*Unit
	signatures map[uint64]*Unit
	pack       *Package // where the other type units are, for a share of a package

	mu      sync.Mutex
	abbrevs map[abbrevKey]*abbrevTable
}

func newSectionSet(sections Sections, suffix string) *sectionSet {
	open := func(name string) *section {
		swept := suffix == "" && (name == "abbrev" || name == "ranges" || name == "rnglists")
		name = ".debug_" + name + suffix
		return &section{name: name, data: sections(name), swept: swept}
	}
	return &sectionSet{
		info: open("info"), types: open("types"), abbrev: open("abbrev"),
		str: open("str"), strOffsets: open("str_offsets"), lineStr: open("line_str"),
		line: open("line"), addr: open("addr"),
		ranges: open("ranges"), rnglists: open("rnglists"),
		loc: open("loc"), loclists: open("loclists"),
	}
}
