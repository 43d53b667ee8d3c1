package objfile

import (
	"bytes"
	"encoding/binary"
	"errors"
)

var errLongLEB = errors.New("a LEB128 number is longer than 10 bytes")

// Cursor decodes little-endian values from bytes. After the first failure it stands at the
// end and every read gives zero, so a run of reads needs one check of Err.
type Cursor struct {
	buf []byte
	pos int
	err error
}

// NewCursor returns a cursor at the start of b.
func NewCursor(b []byte) Cursor { return Cursor{buf: b} }

// Err is the first failure.
func (c *Cursor) Err() error { return c.err }

// Fail records err, unless there was a failure before, and moves to the end.
func (c *Cursor) Fail(err error) {
	if c.err == nil {
		c.err = err
	}
	c.pos = len(c.buf)
}

// Pos is the offset of the next byte.
func (c *Cursor) Pos() int { return c.pos }

// Len is the number of bytes left.
func (c *Cursor) Len() int { return len(c.buf) - c.pos }

// Rest returns the bytes left, without moving.
func (c *Cursor) Rest() []byte { return c.buf[c.pos:] }

// MoveTo moves to an offset from the start.
func (c *Cursor) MoveTo(pos uint64) {
	if pos > uint64(len(c.buf)) || c.err != nil {
		c.Fail(ErrTruncated)
		return
	}
	c.pos = int(pos)
}

// Skip passes n bytes.
func (c *Cursor) Skip(n uint64) {
	if n > uint64(len(c.buf)-c.pos) {
		c.Fail(ErrTruncated)
		return
	}
	c.pos += int(n)
}

// Bytes lends the next n bytes; nil if there are fewer.
func (c *Cursor) Bytes(n uint64) []byte {
	if n > uint64(len(c.buf)-c.pos) {
		c.Fail(ErrTruncated)
		return nil
	}
	start := c.pos
	c.pos += int(n)
	return c.buf[start:c.pos:c.pos]
}

// U8 reads a byte.
func (c *Cursor) U8() uint8 {
	if c.pos >= len(c.buf) {
		c.Fail(ErrTruncated)
		return 0
	}
	c.pos++
	return c.buf[c.pos-1]
}

// U16 reads two bytes.
func (c *Cursor) U16() uint16 { return uint16(c.Uint(2)) }

// U32 reads four bytes.
func (c *Cursor) U32() uint32 { return uint32(c.Uint(4)) }

// U64 reads eight bytes.
func (c *Cursor) U64() uint64 { return c.Uint(8) }

// Uint reads an unsigned number of size bytes. Bytes past the eighth are ignored.
func (c *Cursor) Uint(size int) uint64 {
	b := c.Bytes(uint64(size))
	if len(b) == 4 {
		return uint64(binary.LittleEndian.Uint32(b))
	}
	var v uint64
	for i, part := range b {
		v |= uint64(part) << (8 * i)
	}
	return v
}

// ULEB reads an unsigned LEB128 number.
func (c *Cursor) ULEB() uint64 {
	if c.pos < len(c.buf) && c.buf[c.pos] < 0x80 {
		c.pos++
		return uint64(c.buf[c.pos-1])
	}
	v, _ := c.leb()
	return v
}

// SLEB reads a signed LEB128 number.
func (c *Cursor) SLEB() int64 {
	v, bits := c.leb()
	if bits >= 64 {
		return int64(v)
	}
	return int64(v<<(64-bits)) >> (64 - bits)
}

func (c *Cursor) leb() (v uint64, bits uint) {
	for i, b := range c.buf[c.pos:] {
		v |= uint64(b&0x7f) << bits
		bits += 7
		if b < 0x80 {
			c.pos += i + 1
			return v, bits
		}
		if i == 9 {
			c.Fail(errLongLEB)
			return 0, 64
		}
	}
	c.Fail(ErrTruncated)
	return 0, 64
}

// Count reads the LEB128 length of a vector whose elements take a byte or more. It fails
// when that many cannot follow, so the result is safe to allocate.
func (c *Cursor) Count() int {
	n := c.ULEB()
	if n > uint64(c.Len()) {
		c.Fail(ErrTruncated)
		return 0
	}
	return int(n)
}

// CBytes lends the bytes before the next NUL and passes it.
func (c *Cursor) CBytes() []byte {
	n := bytes.IndexByte(c.buf[c.pos:], 0)
	if n < 0 {
		c.Fail(ErrTruncated)
		return nil
	}
	b := c.buf[c.pos : c.pos+n]
	c.pos += n + 1
	return b
}

// CString reads a NUL-terminated string.
func (c *Cursor) CString() string { return string(c.CBytes()) }

// Name reads a WebAssembly name: a LEB128 length and that many bytes.
func (c *Cursor) Name() string { return string(c.Bytes(c.ULEB())) }
