package debuginfo

import (
	"fmt"
	"unsafe"

	"github.com/wasmscope/wasmscope/objfile"
)

// format is what the size of a form depends on.
type format struct {
	version     uint8
	addressSize uint8
	offsetSize  uint8
}

// readLength reads the length that starts a unit, a line program or a list table.
func readLength(c *objfile.Cursor) (length uint64, offsetSize uint8) {
	const dwarf64 = 0xffffffff
	if length = uint64(c.U32()); length == dwarf64 {
		return c.U64(), 8
	}
	return length, 4
}

// fixedSize returns how many bytes a form takes, or -1 if that varies.
func (f format) fixedSize(form Form) int {
	switch form {
	case FormFlagPresent, FormImplicitConst:
		return 0
	case FormData1, FormFlag, FormRef1, FormStrx1, FormAddrx1:
		return 1
	case FormData2, FormRef2, FormStrx2, FormAddrx2:
		return 2
	case FormStrx3, FormAddrx3:
		return 3
	case FormData4, FormRef4, FormRefSup4, FormStrx4, FormAddrx4:
		return 4
	case FormData8, FormRef8, FormRefSig8, FormRefSup8:
		return 8
	case FormData16:
		return 16
	case FormAddr:
		return int(f.addressSize)
	case FormRefAddr:
		if f.version == 2 {
			return int(f.addressSize)
		}
		return int(f.offsetSize)
	case FormStrp, FormSecOffset, FormLineStrp, FormStrpSup, FormGNURefAlt, FormGNUStrpAlt:
		return int(f.offsetSize)
	}
	return -1
}

// read decodes a value without resolving what it refers to.
func (f format) read(c *objfile.Cursor, form Form) Value {
	if form == FormIndirect {
		form = Form(c.ULEB())
	}
	v := Value{encoded: encoded{Form: form}}
	switch form {
	case FormUdata, FormRefUdata, FormStrx, FormAddrx, FormLoclistx, FormRnglistx, FormGNUAddrIndex, FormGNUStrIndex:
		v.number = c.ULEB()
	case FormLLVMAddrxOffset:
		v.number, v.size = c.ULEB(), c.U32()
	case FormSdata:
		v.number = uint64(c.SLEB())
	case FormExprloc, FormBlock:
		v = v.withBytes(c.Bytes(c.ULEB()))
	case FormBlock1:
		v = v.withBytes(c.Bytes(uint64(c.U8())))
	case FormBlock2:
		v = v.withBytes(c.Bytes(uint64(c.U16())))
	case FormBlock4:
		v = v.withBytes(c.Bytes(uint64(c.U32())))
	case FormData16:
		v = v.withBytes(c.Bytes(16))
	case FormString:
		v = v.withBytes(c.CBytes())
	case FormFlagPresent:
		v.number = 1
	default:
		if size := f.fixedSize(form); size >= 0 {
			v.number = c.Uint(size)
		} else {
			c.Fail(fmt.Errorf("unknown form %#x", uint16(form)))
		}
	}
	return v
}

// Value is an attribute's value. Each accessor reports whether the value is of its class; the
// zero Value, which stands for a missing attribute, is of none.
type Value struct {
	encoded
	number uint64
	first  *byte
	unit   *Unit
}

// encoded lets a Value have four fields in four words, the most that Go keeps in registers. With a slice for its
// bytes, most of reading an attribute would be copying.
type encoded struct {
	Form Form
	size uint32 // of a block or a string within the entry; the addend of FormLLVMAddrxOffset
}

func (v Value) withBytes(b []byte) Value {
	v.first, v.size = unsafe.SliceData(b), uint32(len(b))
	return v
}

func (v Value) bytes() []byte { return unsafe.Slice(v.first, v.size) }

// Exists reports whether the attribute was there.
func (v Value) Exists() bool { return v.Form != 0 }

// Unit is where the value was read, which for an inherited attribute may not be the entry's.
func (v Value) Unit() *Unit { return v.unit }

// Uint returns a constant, without extending the sign of a fixed-size form.
func (v Value) Uint() (uint64, bool) {
	switch v.Form {
	case FormData1, FormData2, FormData4, FormData8, FormUdata, FormSdata, FormImplicitConst:
		return v.number, true
	}
	return 0, false
}

// Block returns an expression, or the bytes of a constant too long for Uint.
func (v Value) Block() ([]byte, bool) {
	switch v.Form {
	case FormExprloc, FormBlock, FormBlock1, FormBlock2, FormBlock4, FormData16:
		return v.bytes(), true
	}
	return nil, false
}

// Flag reports whether the value is a flag that is set.
func (v Value) Flag() bool {
	return (v.Form == FormFlag || v.Form == FormFlagPresent) && v.number != 0
}

// Text returns a string, or "".
func (v Value) Text() string { return string(v.text()) }

// maxNameSize bounds a name, since any number of entries can share one string.
const maxNameSize = 8 << 10

// text cuts a name that is too long. Its offset or index then stands for the rest, which keeps
// different names different.
func (v Value) text() []byte {
	text := v.textUpTo(maxNameSize + 1)
	if len(text) > maxNameSize && v.Form != FormString {
		return fmt.Appendf(text[:maxNameSize:maxNameSize], "…%d", v.number)
	}
	return text
}

func (v Value) textUpTo(limit int) []byte {
	var text []byte
	var err error
	switch v.Form {
	case FormString:
		return v.bytes()
	case FormStrp:
		text, err = v.unit.sections.str.cstring(v.number, limit)
	case FormLineStrp:
		text, err = v.unit.sections.lineStr.cstring(v.number, limit)
	case FormStrx, FormStrx1, FormStrx2, FormStrx3, FormStrx4, FormGNUStrIndex:
		u := v.unit
		var offset uint64
		if offset, err = u.sections.strOffsets.uint(u.strOffsetsBase+v.number*uint64(u.offsetSize), u.offsetSize); err == nil {
			text, err = u.sections.str.cstring(offset, limit)
		}
	}
	if err != nil {
		v.unit.report("a string", err)
	}
	return text
}

// Address returns an address, looking it up in .debug_addr if need be.
func (v Value) Address() (Address, bool) {
	switch v.Form {
	case FormAddr:
		return Address(v.number), true
	case FormAddrx, FormAddrx1, FormAddrx2, FormAddrx3, FormAddrx4, FormGNUAddrIndex:
		address, err := v.unit.Address(v.number)
		return address, err == nil
	case FormLLVMAddrxOffset:
		base, err := v.unit.Address(v.number)
		if !v.unit.IsDead(base) {
			base += Address(v.size)
		}
		return base, err == nil
	}
	return 0, false
}

// Entry returns the entry referred to; the zero Entry if there is none.
func (v Value) Entry() Entry {
	switch v.Form {
	case FormRef1, FormRef2, FormRef4, FormRef8, FormRefUdata:
		return v.unit.EntryAt(v.number)
	case FormRefAddr:
		return v.unit.EntryAtSectionOffset(v.number)
	case FormRefSig8:
		return v.unit.typeBySignature(v.number)
	}
	return Entry{}
}

// sectionOffset returns an offset into another section. Before DWARF 4 these were constants.
func (v Value) sectionOffset() (uint64, bool) {
	return v.number, v.Form == FormSecOffset || v.Form == FormData4 || v.Form == FormData8
}
