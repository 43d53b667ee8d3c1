package objfile

const longestLEB = 5

// A window hops forward over a large section through one buffer, to keep the section out of the heap.
type window struct {
	data   Data
	seen   []byte // the bytes from start on
	buffer []byte
	start  int64
	err    error // the first failure, after which nothing is read
}

// bytes returns n bytes, or fewer where the data ends. They last until the next call.
func (w *window) bytes(offset, n int64) []byte {
	const usualSize = 64 << 10
	if w.err == nil && (offset < w.start || offset+n > w.start+int64(len(w.seen))) {
		left := w.data.Size() - offset
		w.start, n = offset, min(n, left)
		w.seen, w.err = w.data.Borrow(offset, min(max(n, usualSize), left), &w.buffer)
	}
	if w.err != nil {
		return nil
	}
	return w.seen[offset-w.start:][:n]
}

// number reads an unsigned LEB128 of up to 32 bits, and says where it ends.
func (w *window) number(offset int64) (value, next int64) {
	c := NewCursor(w.bytes(offset, longestLEB))
	if value = int64(c.ULEB()); w.err == nil {
		w.err = c.Err()
	}
	return value, offset + int64(c.Pos())
}
