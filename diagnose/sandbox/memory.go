package sandbox

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

const (
	pageSize = 4 << 10
	// maxPages bounds the memory that one sandbox touches, each page of which costs a round trip.
	maxPages = 1 << 10
	maxBulk  = 16 << 20
)

// page is a copy of some of the program's memory.
type page struct {
	bytes [pageSize]byte
	// written has a bit for each byte that the sandbox has stored. It is nil until the first.
	written *[pageSize / 8]byte
}

func (p *page) isWritten(i int) bool { return p.written[i/8]>>(i%8)&1 != 0 }

// ReadMemory fills buffer from the sandbox's memory.
func (s *Sandbox) ReadMemory(address uint64, buffer []byte) error {
	for len(buffer) > 0 {
		p, err := s.page(address)
		if err != nil {
			return err
		}
		moved := copy(buffer, p.bytes[address%pageSize:])
		buffer, address = buffer[moved:], address+uint64(moved)
	}
	return nil
}

// WriteMemory changes the sandbox's memory, and never the program's.
func (s *Sandbox) WriteMemory(address uint64, data []byte) error {
	for len(data) > 0 {
		p, err := s.page(address)
		if err != nil {
			return err
		}
		if p.written == nil {
			p.written = new([pageSize / 8]byte)
		}
		start := int(address % pageSize)
		moved := copy(p.bytes[start:], data)
		for i := start; i < start+moved; i++ {
			p.written[i/8] |= 1 << (i % 8)
		}
		data, address = data[moved:], address+uint64(moved)
	}
	return nil
}

func (s *Sandbox) page(address uint64) (*page, error) {
	number := address / pageSize
	if p := s.pages[number]; p != nil {
		return p, nil
	}
	if err := s.checkLimits(); err != nil {
		return nil, err
	}
	// A run through memory asks for a whole page of WebAssembly's, which the machine then has in its cache.
	const pagesPerWasmPage = 16
	if number%pagesPerWasmPage == 0 && s.pages[number-1] != nil {
		_ = s.machine.ReadMemory(number*pageSize, make([]byte, pagesPerWasmPage*pageSize)) // The next read says why not.
	}
	p := &page{}
	if err := s.machine.ReadMemory(number*pageSize, p.bytes[:]); err != nil {
		return nil, err
	}
	s.pages[number] = p
	return p, nil
}

// Commit hands each run of written bytes to write, and makes the sandbox read the program's memory afresh.
// Unless exact is set, runs within a page are joined, which is right only if nothing else writes to the memory.
func (s *Sandbox) Commit(exact bool, write func(address uint64, data []byte) error) error {
	defer clear(s.pages)
	type run struct {
		address uint64
		data    []byte
	}
	var runs []run
	for _, number := range slices.Sorted(maps.Keys(s.pages)) {
		p := s.pages[number]
		for start := 0; p.written != nil && start < pageSize; start++ {
			if !p.isWritten(start) {
				continue
			}
			end := start
			for i := start; i < pageSize && (p.isWritten(i) || !exact); i++ {
				if p.isWritten(i) {
					end = i + 1
				}
			}
			address, last := number*pageSize+uint64(start), len(runs)-1
			if last < 0 || runs[last].address+uint64(len(runs[last].data)) != address {
				runs, last = append(runs, run{address: address}), last+1
			}
			runs[last].data, start = append(runs[last].data, p.bytes[start:end]...), end
		}
	}
	for _, r := range runs {
		if err := write(r.address, r.data); err != nil {
			return err
		}
	}
	return nil
}

// access runs a load or a store.
func (a *activation) access(in *instruction) error {
	size, writes := in.form.size, in.form.writes
	if !in.form.isPlain {
		return unsupported(in.op)
	}
	var bytes [16]byte
	if writes {
		v := a.pop()
		binary.LittleEndian.PutUint64(bytes[:], v.lo)
		binary.LittleEndian.PutUint64(bytes[8:], v.hi)
		return a.WriteMemory(a.pop().lo+in.immediate, bytes[:size])
	}
	if err := a.ReadMemory(a.pop().lo+in.immediate, bytes[:size]); err != nil {
		return err
	}
	v := value{binary.LittleEndian.Uint64(bytes[:]), binary.LittleEndian.Uint64(bytes[8:])}
	if in.form.signed {
		if v.lo = signExtend(v.lo, 8*size); in.form.kind == "i32" {
			v.lo = uint64(uint32(v.lo))
		}
	}
	a.push(v)
	return nil
}

// Load gives what a load instruction would read at an address.
func (s *Sandbox) Load(op objfile.Opcode, address uint64) (uint64, error) {
	a := activation{Sandbox: s, stack: []value{{lo: address}}}
	if _, writes := op.Access(); writes {
		return 0, unsupported(op)
	}
	err := a.access(&instruction{op: op, form: formOf(op)})
	return a.pop().lo, err
}

// bulk runs memory.copy or memory.fill.
func (a *activation) bulk(op objfile.Opcode) error {
	size, from, to := a.pop().lo, a.pop().lo, a.pop().lo
	if size > maxBulk {
		return Unsupported(op.String() + " of so many bytes")
	}
	a.steps += int(size / 16)
	data := make([]byte, size)
	if op == objfile.OpMemoryFill {
		for i := range data {
			data[i] = byte(from)
		}
	} else if err := a.ReadMemory(from, data); err != nil {
		return err
	}
	return a.WriteMemory(to, data)
}
