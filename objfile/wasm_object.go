package objfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Relocation types of the WebAssembly linking convention that place code and debug sections.
const (
	relocFunctionOffset32 = 8
	relocSectionOffset32  = 9
	relocFunctionOffset64 = 22
	// relocsWithAddend has a bit for each type whose entry ends in an addend.
	relocsWithAddend = 1<<3 | 1<<4 | 1<<5 | 1<<8 | 1<<9 | 1<<11 | 1<<14 | 1<<15 | 1<<16 | 1<<17 | 1<<21 | 1<<22 | 1<<23 | 1<<25
	lastRelocType    = 26
)

// IsObject reports whether the file is a compiler's output or a partial link, not a program.
// A program linked with --emit-relocs has a linking section too, but it has a memory and exports.
// A partial link exports nothing, and a compiler imports memory under a name of its own.
func (w *Wasm) IsObject() bool {
	if w.Custom("linking").Size() == 0 || w.IsRelocatable() {
		return false
	}
	iface, _ := w.iface()
	return len(iface.Exports) == 0 || len(iface.Memories) == 0 ||
		slices.ContainsFunc(iface.Imports, func(imp Import) bool { return imp.Name == "__linear_memory" })
}

// IsRelocatable reports whether a dynamic loader chooses where the module's data goes.
func (w *Wasm) IsRelocatable() bool { return w.Custom("dylink.0").Size() > 0 }

// ZeroIsLive reports whether address 0 can be real, and not the mark of something removed.
func (w *Wasm) ZeroIsLive() bool { return w.IsObject() }

// DebugSection returns a DWARF section; empty if there is none. In an object it is relocated,
// and sections of one name, as type units have, are joined.
func (w *Wasm) DebugSection(name string) (Data, error) {
	if !w.IsObject() {
		return w.Custom(name), nil
	}
	// A .dwo file or a package is an object too, but has no relocations and must stay lazy.
	parts := 0
	for _, s := range w.Sections {
		if s.Name == name || w.relocates(s, name) {
			parts++
		}
	}
	if parts <= 1 {
		return w.Custom(name), nil
	}
	r := wasmRelocator{w: w, bases: make([]uint64, len(w.Sections))}
	sizes := map[string]uint64{}
	var joined []byte
	for i, s := range w.Sections {
		r.bases[i] = sizes[s.Name]
		sizes[s.Name] += uint64(s.Data.Size())
		if s.Name == name {
			part, err := s.Data.All()
			if err != nil {
				return Data{}, err
			}
			joined = append(joined, part...)
		}
	}
	if err := r.relocate(name, joined); err != nil {
		return Data{}, fmt.Errorf("the relocations of %s are damaged: %w", name, err)
	}
	return FromBytes(joined), nil
}

// relocates reports whether s holds relocations for a section with a name. Only the index that it
// starts with says so: the rest of its own name is a custom.
func (w *Wasm) relocates(s Section, name string) bool {
	if !strings.HasPrefix(s.Name, "reloc.") {
		return false
	}
	head, _ := s.Data.UpTo(0, binary.MaxVarintLen64)
	target, size := binary.Uvarint(head)
	return size > 0 && target < uint64(len(w.Sections)) && w.Sections[target].Name == name
}

// linkSymbol is a symbol of the linking section. Index is a function's or a section's.
type linkSymbol struct {
	index   uint64
	defined bool
}

type wasmRelocator struct {
	w       *Wasm
	bases   []uint64 // of each section among those of its name
	symbols []linkSymbol
}

func (r *wasmRelocator) relocate(name string, joined []byte) (err error) {
	if r.symbols, err = readLinkSymbols(r.w.Custom("linking")); err != nil {
		return err
	}
	for _, s := range r.w.Sections {
		if !r.w.relocates(s, name) {
			continue
		}
		c := cursorOver(s.Data)
		target := c.ULEB()
		part := joined[r.bases[target]:][:r.w.Sections[target].Data.Size()]
		for n := c.Count(); n > 0 && c.Err() == nil; n-- {
			r.applyNext(&c, part)
		}
		if c.Err() != nil {
			return c.Err()
		}
	}
	return nil
}

// applyNext reads one relocation. Data addresses and indices stay as the producer guessed
// them: they mean nothing until the program is linked.
func (r *wasmRelocator) applyNext(c *Cursor, section []byte) {
	kind, offset, index := c.U8(), c.ULEB(), c.ULEB()
	var addend int64
	if relocsWithAddend>>uint32(kind)&1 != 0 {
		addend = c.SLEB()
	}
	width := uint64(4)
	switch kind {
	case relocFunctionOffset32, relocSectionOffset32:
	case relocFunctionOffset64:
		width = 8
	default:
		if kind > lastRelocType {
			c.Fail(fmt.Errorf("type %d is unknown", kind))
		}
		return
	}
	if index >= uint64(len(r.symbols)) || offset > uint64(len(section)) || width > uint64(len(section))-offset {
		c.Fail(fmt.Errorf("the one at %#x is out of range", offset))
		return
	}
	field := section[offset : offset+width]
	// A partial link marks the copies of a function that it dropped, but keeps their relocations.
	if binary.LittleEndian.Uint32(field) >= math.MaxUint32-1 {
		return
	}
	if base, ok := r.place(kind, r.symbols[index]); ok {
		PutUint(field, base+uint64(addend))
	}
}

func (r *wasmRelocator) place(kind uint8, symbol linkSymbol) (uint64, bool) {
	if kind == relocSectionOffset32 {
		if symbol.index >= uint64(len(r.bases)) {
			return 0, false
		}
		return r.bases[symbol.index], true
	}
	body, ok := r.w.BodyOf(uint32(symbol.index))
	return uint64(body.Start), ok && symbol.defined
}

func readLinkSymbols(linking Data) ([]linkSymbol, error) {
	const symbolTable = 8
	c := cursorOver(linking)
	for c.ULEB(); c.Len() > 0; {
		if kind, payload := c.U8(), c.Bytes(c.ULEB()); kind == symbolTable {
			table := NewCursor(payload)
			var symbols []linkSymbol
			for n := table.Count(); n > 0 && table.Err() == nil; n-- {
				symbols = append(symbols, readLinkSymbol(&table))
			}
			return symbols, table.Err()
		}
	}
	return nil, c.Err()
}

func readLinkSymbol(c *Cursor) linkSymbol {
	const (
		data, section           = 1, 3
		undefined, explicitName = 0x10, 0x40
	)
	kind, flags := c.U8(), c.ULEB()
	symbol := linkSymbol{defined: flags&undefined == 0}
	if kind == data {
		c.Skip(c.ULEB())
		if symbol.defined {
			_, _, _ = c.ULEB(), c.ULEB(), c.ULEB() // segment, offset and size
		}
		return symbol
	}
	symbol.index = c.ULEB()
	if kind != section && (symbol.defined || flags&explicitName != 0) {
		c.Skip(c.ULEB())
	}
	return symbol
}
