package debuginfo

import (
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/objfile"
)

// lineHeader is the header of a line program. The zero value describes an empty one.
type lineHeader struct {
	format
	programStart, programEnd uint64 // in .debug_line

	instructionSize uint8
	defaultIsStmt   bool
	lineBase        int8
	lineRange       uint8
	opcodeBase      uint8
	operandCounts   []byte

	files     []*File
	firstFile uint64 // the index of files[0]: 1 before DWARF 5
}

func (h *lineHeader) file(index uint64) *File {
	if index -= h.firstFile; index < uint64(len(h.files)) {
		return h.files[index]
	}
	return nil
}

func (u *Unit) lineHeader() *lineHeader {
	if u.skeleton != nil && !u.isTypeUnit {
		return u.skeleton.lineHeader()
	}
	return u.header.get(func() *lineHeader {
		offset, ok := u.rootAttr(AttrStmtList).sectionOffset()
		if !ok {
			return &lineHeader{}
		}
		if err := admit(u.sections.line, u); err != nil {
			u.report(linesPart, err)
			return &lineHeader{}
		}
		h, err := u.readLineHeader(offset)
		if err != nil {
			u.report(linesPart, err)
			return &lineHeader{}
		}
		if !u.isTypeUnit { // Those share the table of the unit that they came from.
			charge(u.sections.line, u, int(min(h.programEnd-offset, u.sections.line.size())))
		}
		return h
	})
}

const linesPart = "the line table"

func (u *Unit) readLineHeader(offset uint64) (*lineHeader, error) {
	const longestPrefix = 24
	data := u.sections.line.data
	prefix, err := data.UpTo(int64(offset), longestPrefix)
	if err != nil {
		return nil, err
	}
	h := &lineHeader{format: u.format}
	c := objfile.NewCursor(prefix)
	var length uint64
	length, h.offsetSize = readLength(&c)
	h.programEnd = offset + uint64(c.Pos()) + length
	version := c.U16()
	if version < 2 || version > 5 {
		return nil, fmt.Errorf("version %d is not read", version)
	}
	if h.version = uint8(version); version == 5 {
		h.addressSize = c.U8()
		c.U8() // segment selector size
	}
	headerSize := c.Uint(int(h.offsetSize))
	fieldsStart := offset + uint64(c.Pos())
	h.programStart = fieldsStart + headerSize
	if c.Err() != nil || h.programStart > h.programEnd {
		return nil, objfile.ErrTruncated
	}
	scratch := scratches.Get().(*scratch)
	defer scratches.Put(scratch)
	fields, err := data.Borrow(int64(fieldsStart), int64(headerSize), &scratch.bytes)
	if err != nil {
		return nil, err
	}
	return h, h.readFields(u, objfile.NewCursor(fields))
}

func (h *lineHeader) readFields(u *Unit, c objfile.Cursor) error {
	h.instructionSize = c.U8()
	if h.version >= 4 {
		c.U8() // operations in a VLIW instruction
	}
	h.defaultIsStmt, h.lineBase, h.lineRange, h.opcodeBase = c.U8() != 0, int8(c.U8()), c.U8(), c.U8()
	if h.lineRange == 0 || h.opcodeBase == 0 {
		return errors.New("its line range or opcode base is zero")
	}
	h.operandCounts = append([]byte(nil), c.Bytes(uint64(h.opcodeBase-1))...)

	compDirName := u.outer().rootAttr(AttrCompDir).text()
	table := &u.info.files
	table.mu.Lock()
	defer table.mu.Unlock()
	compDir := table.folder(nil, compDirName)
	if h.version == 5 {
		h.readDescribedFiles(u, &c, compDir)
	} else {
		h.readPlainFiles(table, &c, compDir)
	}
	return c.Err()
}

func folderByIndex(c *objfile.Cursor, folders []*folder, index uint64) *folder {
	if index >= uint64(len(folders)) {
		c.Fail(fmt.Errorf("a file is in folder %d of %d", index, len(folders)))
		return nil
	}
	return folders[index]
}

// readPlainFiles reads the folders and files of DWARF 4 and before.
func (h *lineHeader) readPlainFiles(table *fileTable, c *objfile.Cursor, compDir *folder) {
	const usualEntrySize = 20
	var noSource Value
	h.firstFile, h.files = 1, make([]*File, 0, c.Len()/usualEntrySize)
	folders := []*folder{compDir}
	for name := c.CBytes(); len(name) > 0; name = c.CBytes() {
		folders = append(folders, table.folder(compDir, name))
	}
	for name := c.CBytes(); len(name) > 0; name = c.CBytes() {
		in := folderByIndex(c, folders, c.ULEB())
		c.ULEB() // time
		c.ULEB() // size
		if in != nil {
			h.files = append(h.files, table.file(in, name, nil, &noSource))
		}
	}
}

// readDescribedFiles reads the self-describing tables of DWARF 5.
func (h *lineHeader) readDescribedFiles(u *Unit, c *objfile.Cursor, compDir *folder) {
	table := &u.info.files
	var folders []*folder
	h.readPathTable(u, c, func(p pathEntry) {
		switch {
		case len(folders) > 0:
			folders = append(folders, table.folder(folders[0], p.name))
		case len(p.name) > 0:
			folders = append(folders, table.folder(nil, p.name)) // the compilation folder again
		default:
			folders = append(folders, compDir)
		}
	})
	h.readPathTable(u, c, func(p pathEntry) {
		if in := folderByIndex(c, folders, p.folder); in != nil {
			h.files = append(h.files, table.file(in, p.name, p.md5, &p.source))
		}
	})
}

type pathEntry struct {
	name, md5 []byte
	folder    uint64
	source    Value
}

func (h *lineHeader) readPathTable(u *Unit, c *objfile.Cursor, add func(pathEntry)) {
	const contentPath, contentFolder, contentMD5, contentSource = 1, 2, 5, 0x2001
	type field struct {
		content uint64
		form    Form
	}
	fields := make([]field, c.U8())
	for i := range fields {
		fields[i] = field{c.ULEB(), Form(c.ULEB())}
	}
	for n := c.Count(); n > 0 && c.Err() == nil; n-- {
		var entry pathEntry
		for _, f := range fields {
			v := h.read(c, f.form)
			switch v.unit = u; f.content {
			case contentPath:
				entry.name = v.text()
			case contentFolder:
				entry.folder = v.number
			case contentMD5:
				entry.md5 = v.bytes()
			case contentSource:
				entry.source = v
			}
		}
		add(entry)
	}
}
