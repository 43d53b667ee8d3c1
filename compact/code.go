package compact

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"sort"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// cut records that the code up to an old offset has become shorter by so many bytes in all.
type cut struct{ end, removed uint32 }

// shrunkCode is a code section without padding, and the way from old offsets to new.
type shrunkCode struct {
	payload []byte
	cuts    []cut
	last    int // where the last search of cuts ended: DWARF mostly asks in order
}

func shrinkCode(ctx context.Context, w *objfile.Wasm) (*shrunkCode, error) {
	bodies, err := w.Bodies()
	if err != nil {
		return nil, err
	}
	old, err := w.Code().All()
	if err != nil || len(bodies) == 0 {
		return &shrunkCode{payload: old}, err
	}
	s := &shrunkCode{payload: make([]byte, 0, len(old))}
	s.appendLength(len(bodies), bodies[0].Header)
	var d objfile.Decoder
	var padded []objfile.Immediate
	for _, body := range bodies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		size := int(body.End - body.Start)
		padded = padded[:0]
		d.Reset(old[body.Start:body.End], body.Start)
		for more := true; more; more = d.Next() {
			for _, imm := range d.Immediates {
				if padding := imm.Width - imm.MinimalWidth(); padding > 0 {
					padded, size = append(padded, imm), size-int(padding)
				}
			}
		}
		if d.Err() != nil {
			return nil, fmt.Errorf("function %d cannot be decoded: %w", w.FunctionIndex(body), d.Err())
		}
		s.appendLength(size, body.Start)
		s.appendBody(old, body, padded)
	}
	if int(bodies[len(bodies)-1].End) != len(old) {
		return nil, errors.New("the code section has bytes after its last function")
	}
	return s, nil
}

// appendLength writes a count or size field that used to end at an offset.
func (s *shrunkCode) appendLength(n int, oldEnd objfile.CodeOffset) {
	s.payload = binary.AppendUvarint(s.payload, uint64(n))
	s.markCut(oldEnd)
}

func (s *shrunkCode) appendBody(old []byte, body objfile.Body, padded []objfile.Immediate) {
	from := body.Start
	for _, imm := range padded {
		// A LEB's padding is its last bytes, so dropping them and ending it early is enough.
		s.payload = append(s.payload, old[from:imm.Offset+objfile.CodeOffset(imm.MinimalWidth())]...)
		s.payload[len(s.payload)-1] &= 0x7f
		from = imm.Offset + objfile.CodeOffset(imm.Width)
		s.markCut(from)
	}
	s.payload = append(s.payload, old[from:body.End]...)
}

// markCut notes that the payload so far stands for the old code up to an offset.
func (s *shrunkCode) markCut(oldEnd objfile.CodeOffset) {
	removed := uint32(int(oldEnd) - len(s.payload))
	if n := len(s.cuts); removed > 0 && (n == 0 || s.cuts[n-1].removed != removed) {
		s.cuts = append(s.cuts, cut{uint32(oldEnd), removed})
	}
}

// move returns the new offset of an old one.
func (s *shrunkCode) move(old debuginfo.Address) debuginfo.Address {
	after := func(i int) bool { return i >= len(s.cuts) || debuginfo.Address(s.cuts[i].end) > old }
	const nearby = 16
	from, to := max(0, s.last-nearby), s.last+nearby
	if from > 0 && after(from-1) || !after(to) {
		from, to = 0, len(s.cuts)
	}
	next := from + sort.Search(to-from, func(i int) bool { return after(from + i) })
	s.last = next
	if next > 0 {
		old -= debuginfo.Address(s.cuts[next-1].removed)
	}
	if next < len(s.cuts) { // an offset inside padding must not overtake what follows
		return min(old, debuginfo.Address(s.cuts[next].end-s.cuts[next].removed))
	}
	return old
}
