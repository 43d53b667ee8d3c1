package sandbox

import (
	"encoding/binary"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

const (
	pageSize = 4 << 10
	// maxPages bounds the memory that one sandbox touches, each page of which costs a round trip.
	maxPages = 1 << 10
)

// ReadMemory fills buffer from the sandbox's memory.
func (s *Sandbox) ReadMemory(address uint64, buffer []byte) error {
	return s.eachPage(address, buffer, func(part, page []byte) int { return copy(part, page) })
}

// WriteMemory changes the sandbox's memory, and never the program's.
func (s *Sandbox) WriteMemory(address uint64, data []byte) error {
	return s.eachPage(address, data, func(part, page []byte) int { return copy(page, part) })
}

func (s *Sandbox) eachPage(address uint64, rest []byte, move func(part, page []byte) int) error {
	for len(rest) > 0 {
		number := address / pageSize
		page := s.pages[number]
		if page == nil {
			if len(s.pages) >= maxPages {
				return errBudget
			}
			page = new([pageSize]byte)
			if err := s.machine.ReadMemory(number*pageSize, page[:]); err != nil {
				return err
			}
			s.pages[number] = page
		}
		moved := move(rest, page[address%pageSize:])
		rest, address = rest[moved:], address+uint64(moved)
	}
	return nil
}

// access runs a load or a store. Nothing else runs in the sandbox, so atomic ones are plain ones here.
func (a *activation) access(in *instruction) error {
	size, writes := in.op.Access()
	kind, operation, _ := strings.Cut(strings.Replace(in.op.String(), "atomic.", "", 1), ".")
	if plain := strings.TrimRight(operation, "0123456789_su"); plain != "load" && plain != "store" {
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
	if strings.HasSuffix(operation, "_s") {
		if v.lo = signExtend(v.lo, 8*size); kind == "i32" {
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
	err := a.access(&instruction{op: op})
	return a.pop().lo, err
}

// bulk runs memory.copy or memory.fill.
func (a *activation) bulk(op objfile.Opcode) error {
	size, from, to := a.pop().lo, a.pop().lo, a.pop().lo
	if size > maxPages*pageSize {
		return errBudget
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
