// Package objfile reads the containers that hold code and debug information: WebAssembly
// modules and objects, and ELF files.
package objfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
)

// ErrTruncated reports a read past the end of the data.
var ErrTruncated = errors.New("data ends too soon")

// Data is a run of bytes that is read on demand. Bytes already in memory are lent out, never
// copied, so what it returns must not be changed. The zero Data is empty.
type Data struct {
	memory []byte
	reader io.ReaderAt
	start  int64
	size   int64

	modified int64 // in Unix nanoseconds; 0 if unknown
}

// FromBytes wraps bytes that are in memory.
func FromBytes(b []byte) Data { return Data{memory: b, size: int64(len(b))} }

// FromReader wraps the first size bytes of r.
func FromReader(r io.ReaderAt, size int64) Data { return Data{reader: r, size: size} }

// Size is the number of bytes.
func (d Data) Size() int64 { return d.size }

// Dated returns the same bytes, with the time at which their file was last written.
func (d Data) Dated(modified time.Time) Data {
	if !modified.IsZero() {
		d.modified = modified.UnixNano()
	}
	return d
}

// Modified is when the file was last written, or the zero time if that is not known.
func (d Data) Modified() time.Time {
	if d.modified == 0 {
		return time.Time{}
	}
	return time.Unix(0, d.modified)
}

// Equal reports whether both can be read and have the same bytes.
func (d Data) Equal(other Data) bool {
	const chunk = 1 << 20
	var ours, theirs []byte
	for at := int64(0); at < d.size && d.size == other.size; at += chunk {
		a, errA := d.Borrow(at, min(chunk, d.size-at), &ours)
		b, errB := other.Borrow(at, min(chunk, d.size-at), &theirs)
		if errA != nil || errB != nil || !bytes.Equal(a, b) {
			return false
		}
	}
	return d.size == other.size
}

// Free closes the reader at once, if that has a Free method. It is for bytes that lie outside Go's heap, whose
// size the collector does not see. Afterwards, reading any part of the same file fails.
func (d Data) Free() {
	if file, ok := d.reader.(interface{ Free() }); ok {
		file.Free()
	}
}

// InMemory reports whether reads are free of copying.
func (d Data) InMemory() bool { return d.reader == nil }

// Sub returns the n bytes at offset without reading them.
func (d Data) Sub(offset, n int64) (Data, error) {
	if offset < 0 || n < 0 || offset > d.size || n > d.size-offset {
		return Data{}, fmt.Errorf("%w: %d bytes wanted at %#x of %#x", ErrTruncated, n, offset, d.size)
	}
	if d.reader == nil {
		return FromBytes(d.memory[offset : offset+n : offset+n]), nil
	}
	return Data{reader: d.reader, start: d.start + offset, size: n}, nil
}

// Bytes reads the n bytes at offset.
func (d Data) Bytes(offset, n int64) ([]byte, error) {
	part, err := d.Sub(offset, n)
	if err != nil {
		return nil, err
	}
	return part.All()
}

// UpTo reads n bytes at offset, or fewer where the data ends.
func (d Data) UpTo(offset, n int64) ([]byte, error) {
	return d.Bytes(offset, min(n, d.size-offset))
}

// All reads every byte.
func (d Data) All() ([]byte, error) {
	if d.reader == nil {
		return d.memory, nil
	}
	return d.readInto(make([]byte, d.size))
}

func (d Data) readInto(b []byte) ([]byte, error) {
	if n, err := d.reader.ReadAt(b, d.start); n < len(b) {
		return nil, err
	}
	return b, nil
}

// Borrow is Bytes for those that are needed only until the buffer is next used. It spares the
// memory that a sweep over a section would otherwise leave to the collector.
func (d Data) Borrow(offset, n int64, buffer *[]byte) ([]byte, error) {
	part, err := d.Sub(offset, n)
	if err != nil || part.InMemory() {
		return part.memory, err
	}
	if int64(cap(*buffer)) < n {
		*buffer = make([]byte, n+n/4)
	}
	return part.readInto((*buffer)[:n])
}

// ReadAt implements io.ReaderAt.
func (d Data) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 || offset > d.size {
		return 0, io.EOF
	}
	wanted := len(p)
	p = p[:min(int64(wanted), d.size-offset)]
	if d.reader == nil {
		copy(p, d.memory[offset:])
	} else if n, err := d.reader.ReadAt(p, d.start+offset); n < len(p) {
		return n, err
	}
	if len(p) < wanted {
		return len(p), io.EOF
	}
	return len(p), nil
}
