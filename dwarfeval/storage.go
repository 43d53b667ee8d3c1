package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"

	"github.com/wasmscope/wasmscope/layout"
)

// MaxObjectSize is the most bytes that are read as one value. Larger objects
// are read by member or by element.
const MaxObjectSize = 16 << 20

// storage is where a value's bits are: in memory, or else scattered in pieces.
type storage struct {
	inMemory bool
	address  uint64
	// pieces, if not nil, overrule the address. They are in order and leave no gaps.
	pieces []piece
	// origin is the same for all parts of one scattered object.
	origin *piece
	// bitOffset is where the value starts in pieces, or in the byte at address.
	bitOffset int64
}

// piece is a run of an object's bits.
type piece struct {
	layout.Span
	err     error
	data    []byte // nil if the bits are at address
	address uint64
	skip    int64         // bits to leave out at the start of data or address
	target  func() *Value // what an optimised-out pointer points to
	doubt   string        // why it is uncertain
}

func inMemory(address uint64) storage { return storage{inMemory: true, address: address} }

func immediate(data []byte) storage {
	return scattered([]piece{{Span: layout.Span{BitSize: 8 * int64(len(data))}, data: append([]byte{}, data...)}})
}

func scattered(pieces []piece) storage { return storage{pieces: pieces, origin: &pieces[0]} }

// part returns the storage of size bits at an offset. A part that lies wholly in
// one piece of memory gets an address of its own.
func (s storage) part(offset, size int64) storage {
	offset += s.bitOffset
	if s.pieces == nil {
		return storage{inMemory: s.inMemory, address: s.address + uint64(offset>>3), bitOffset: offset & 7}
	}
	part := storage{pieces: []piece{}, origin: s.origin, bitOffset: offset}
	if s.inMemory && (offset-s.bitOffset)%8 == 0 {
		part.inMemory, part.address = true, s.address+uint64((offset-s.bitOffset)/8)
	}
	for _, p := range s.pieces {
		if p.BitOffset < offset+size && offset < p.End() {
			part.pieces = append(part.pieces, p)
		}
	}
	if len(part.pieces) == 1 {
		if p := part.pieces[0]; p.err == nil && p.data == nil && p.doubt == "" && offset >= p.BitOffset && offset+size <= p.End() {
			return inMemory(p.address).part(p.skip+offset-p.BitOffset, size)
		}
	}
	return part
}

// doubt returns why some of the bits are uncertain, or "".
func (s storage) doubt() string {
	for _, p := range s.pieces {
		if p.doubt != "" && p.err == nil {
			return p.doubt
		}
	}
	return ""
}

// lost returns why none of the bits can be had, or nil if some can.
func (s storage) lost() error {
	var reason error
	for _, p := range s.pieces {
		if p.err == nil || p.target != nil {
			return nil
		}
		if reason == nil || reason == ErrOptimisedOut { //nolint:errorlint // the bare error says least
			reason = p.err
		}
	}
	return reason
}

// read returns size bits. Those that cannot be had are zero, and are listed in
// missing; err then says why. Without data, nothing could be read.
func (s storage) read(m Machine, size int64) (data []byte, missing []layout.Span, err error) {
	if size > 8*MaxObjectSize {
		return nil, nil, fmt.Errorf("%d bytes are too many to read at once (the limit is %d)", size/8, MaxObjectSize)
	}
	if s.pieces == nil {
		data, err = readBits(m, s.address, s.bitOffset, size)
		return data, nil, err
	}
	data = make([]byte, (size+7)/8)
	done := int64(0)
	for _, p := range s.pieces {
		from, to := max(p.BitOffset-s.bitOffset, 0), min(p.End()-s.bitOffset, size)
		if from >= to {
			continue
		}
		if failure := p.copyTo(m, data, from, from+s.bitOffset-p.BitOffset, to-from); failure != nil {
			missing, err = append(missing, layout.Span{BitOffset: from, BitSize: to - from}), cmp.Or(err, failure)
		}
		done = to
	}
	if done < size {
		missing = append(missing, layout.Span{BitOffset: done, BitSize: size - done})
		err = cmp.Or(err, errors.New("the value reaches past the end of its object"))
	}
	return data, missing, err
}

func (p piece) copyTo(m Machine, target []byte, to, from, size int64) error {
	if p.err != nil {
		return p.err
	}
	source, start := p.data, p.skip+from
	if source == nil {
		var err error
		if source, err = readBits(m, p.address+uint64(start/8), start%8, size); err != nil {
			return err
		}
		start = 0
	}
	copyBits(target, to, source, start, size)
	return nil
}

func readBits(m Machine, address uint64, skip, size int64) ([]byte, error) {
	data := make([]byte, (skip+size+7)/8)
	if len(data) == 0 {
		return data, nil
	}
	if _, carry := bits.Add64(address, uint64(len(data)), 0); carry != 0 {
		return nil, fmt.Errorf("address %#x is outside memory", address)
	}
	if err := m.ReadMemory(address, data); err != nil {
		return nil, err
	}
	if skip == 0 && size%8 == 0 {
		return data, nil
	}
	shifted := make([]byte, (size+7)/8)
	copyBits(shifted, 0, data, skip, size)
	return shifted, nil
}

func copyBits(target []byte, to int64, source []byte, from, size int64) {
	if (to|from|size)%8 == 0 {
		copy(target[to/8:], source[from/8:][:size/8])
		return
	}
	for i := range size {
		bit := source[(from+i)/8] >> ((from + i) % 8) & 1
		target[(to+i)/8] = target[(to+i)/8]&^(1<<((to+i)%8)) | bit<<((to+i)%8)
	}
}

// write changes size bits of memory, and leaves their neighbours as they are.
func (s storage) write(m Machine, data []byte, size int64) error {
	if s.bitOffset == 0 && size%8 == 0 {
		return m.WriteMemory(s.address, data[:size/8])
	}
	around := make([]byte, (s.bitOffset+size+7)/8)
	if err := m.ReadMemory(s.address, around); err != nil {
		return err
	}
	copyBits(around, s.bitOffset, data, 0, size)
	return m.WriteMemory(s.address, around)
}
