//go:build !js

package objfile

import (
	"debug/elf"
	"errors"
	"fmt"
	"strings"
)

// relocOp is what a relocation does with the value of its symbol plus its addend.
type relocOp uint8

const (
	relocIgnore relocOp = iota
	relocSet
	relocAdd
	relocSubtract
	relocRelative // to the field's own place
)

// relocRule describes a relocation type. Bits is the field's width, or 0 for a ULEB.
type relocRule struct {
	op   relocOp
	bits uint8
}

// RISC-V types that debug/elf does not name.
const (
	riscvSetULEB128 elf.R_RISCV = 60
	riscvSubULEB128 elf.R_RISCV = 61
)

// relocRules lists the types that appear in a machine's debug sections.
func relocRules(machine elf.Machine) map[uint32]relocRule {
	switch machine {
	case elf.EM_X86_64:
		return byNumber(map[elf.R_X86_64]relocRule{
			elf.R_X86_64_64: {relocSet, 64}, elf.R_X86_64_32: {relocSet, 32}, elf.R_X86_64_32S: {relocSet, 32},
			elf.R_X86_64_DTPOFF64: {relocSet, 64}, elf.R_X86_64_DTPOFF32: {relocSet, 32},
			elf.R_X86_64_PC64: {relocRelative, 64}, elf.R_X86_64_PC32: {relocRelative, 32},
		})
	case elf.EM_AARCH64:
		return byNumber(map[elf.R_AARCH64]relocRule{
			elf.R_AARCH64_ABS64: {relocSet, 64}, elf.R_AARCH64_ABS32: {relocSet, 32}, elf.R_AARCH64_ABS16: {relocSet, 16},
			elf.R_AARCH64_PREL64: {relocRelative, 64}, elf.R_AARCH64_PREL32: {relocRelative, 32},
			elf.R_AARCH64_TLS_DTPMOD64: {}, elf.R_AARCH64_TLS_DTPREL64: {},
		})
	case elf.EM_RISCV:
		return byNumber(map[elf.R_RISCV]relocRule{
			elf.R_RISCV_32: {relocSet, 32}, elf.R_RISCV_64: {relocSet, 64}, elf.R_RISCV_32_PCREL: {relocRelative, 32},
			elf.R_RISCV_TLS_DTPREL32: {}, elf.R_RISCV_TLS_DTPREL64: {}, elf.R_RISCV_RELAX: {},
			elf.R_RISCV_ADD8: {relocAdd, 8}, elf.R_RISCV_ADD16: {relocAdd, 16},
			elf.R_RISCV_ADD32: {relocAdd, 32}, elf.R_RISCV_ADD64: {relocAdd, 64},
			elf.R_RISCV_SUB6: {relocSubtract, 6}, elf.R_RISCV_SUB8: {relocSubtract, 8}, elf.R_RISCV_SUB16: {relocSubtract, 16},
			elf.R_RISCV_SUB32: {relocSubtract, 32}, elf.R_RISCV_SUB64: {relocSubtract, 64},
			elf.R_RISCV_SET6: {relocSet, 6}, elf.R_RISCV_SET8: {relocSet, 8},
			elf.R_RISCV_SET16: {relocSet, 16}, elf.R_RISCV_SET32: {relocSet, 32},
			riscvSetULEB128: {relocSet, 0}, riscvSubULEB128: {relocSubtract, 0},
		})
	}
	return nil
}

func byNumber[T ~int](rules map[T]relocRule) map[uint32]relocRule {
	numbered := map[uint32]relocRule{0: {}} // 0 is "none" on every machine
	for kind, rule := range rules {
		numbered[uint32(kind)] = rule
	}
	return numbered
}

// relocate applies the relocations of the sections that lie at starts in joined.
func (e *ELF) relocate(joined []byte, starts map[uint32]int) error {
	var symbols []uint64
	rules, unclaimed := relocRules(e.file.Machine), uint64(e.data.Size())
	for _, s := range e.file.Sections {
		start, wanted := starts[s.Info]
		if !wanted || s.Type != sectionRelocsWithAddends && s.Type != elf.SHT_REL && s.Type != sectionCompactRelocs {
			continue
		}
		if rules == nil {
			return fmt.Errorf("objects for %v are not read; link the program, or build for x86-64, AArch64 or RISC-V", e.file.Machine)
		}
		if s.Type != sectionRelocsWithAddends {
			return fmt.Errorf("%s is in a format that is not read; build without --crel, or link the program", s.Name)
		}
		if unclaimed < s.FileSize {
			return errors.New("the relocation tables overlap; build the file again")
		}
		unclaimed -= s.FileSize
		entries, err := e.contents(s)
		if err == nil && symbols == nil {
			symbols, err = e.symbolValues()
		}
		if err == nil {
			err = e.applyAll(joined[start:], entries, rules, symbols)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const (
	sectionRelocsWithAddends                 = elf.SHT_RELA //nolint:misspell // ELF's own name
	sectionCompactRelocs     elf.SectionType = 0x40000014
)

func (e *ELF) applyAll(section, entries []byte, rules map[uint32]relocRule, symbols []uint64) error {
	word := e.AddressSize()
	for c := NewCursor(entries); c.Len() >= 3*word; {
		offset, info, addend := c.Uint(word), c.Uint(word), c.Uint(word)
		kind, symbol := uint32(info), info>>32
		if word == 4 {
			kind, symbol, addend = uint32(info&0xff), info>>8, uint64(int32(addend))
		}
		rule, known := rules[kind]
		if !known {
			return fmt.Errorf("relocation type %d of %v is unknown; link the program first", kind, e.file.Machine)
		}
		if symbol >= uint64(len(symbols)) || offset > uint64(len(section)) ||
			!rule.apply(section[offset:], symbols[symbol]+addend, offset) {
			return fmt.Errorf("the relocation at %#x is out of range; build the file again", offset)
		}
	}
	return nil
}

// apply changes the field at the start of rest, and reports whether there was room for it.
// Sums wrap, so that the first half of a pair may overflow a field that the difference fits.
func (r relocRule) apply(rest []byte, value, place uint64) bool {
	if r.op == relocIgnore {
		return true
	}
	c := NewCursor(rest)
	var old uint64
	if r.bits == 0 {
		old = c.ULEB()
	} else {
		old = c.Uint(int(r.bits+7) / 8)
	}
	if c.Err() != nil {
		return false
	}
	switch r.op {
	case relocAdd:
		value = old + value
	case relocSubtract:
		value = old - value
	case relocRelative:
		value -= place
	}
	if r.bits == 0 {
		PutPaddedULEB(rest[:c.Pos()], value)
		return true
	}
	mask := uint64(1)<<r.bits - 1 // six bits share their byte with an opcode
	PutUint(rest[:c.Pos()], old&^mask|value&mask)
	return true
}

// symbolValues gives each symbol's address, or its offset within the joined debug sections.
func (e *ELF) symbolValues() ([]uint64, error) {
	var tables [2]Cursor
	for i, kind := range []elf.SectionType{elf.SHT_SYMTAB, elf.SHT_SYMTAB_SHNDX} {
		if s := e.file.SectionByType(kind); s != nil {
			contents, err := e.contents(s)
			if err != nil {
				return nil, err
			}
			tables[i] = NewCursor(contents)
		}
	}
	symbols, largeIndices := &tables[0], &tables[1]
	bases := e.sectionBases()
	var values []uint64
	for symbols.Len() > 0 {
		value, index := e.readSymbol(symbols)
		section, large := uint32(index), largeIndices.U32()
		if index == elf.SHN_XINDEX {
			section = large
		} else if index >= elf.SHN_LORESERVE {
			section = 0
		}
		if int(section) < len(bases) {
			value += bases[section]
		}
		values = append(values, value)
	}
	return values, symbols.Err()
}

func (e *ELF) readSymbol(c *Cursor) (value uint64, section elf.SectionIndex) {
	c.Skip(4) // name
	if e.file.Class == elf.ELFCLASS32 {
		value = uint64(c.U32())
		c.Skip(6) // size, type and visibility
		return value, elf.SectionIndex(c.U16())
	}
	c.Skip(2)
	section, value = elf.SectionIndex(c.U16()), c.U64()
	c.Skip(8)
	return value, section
}

func (e *ELF) sectionBases() []uint64 {
	bases := make([]uint64, len(e.file.Sections))
	sizes := map[string]uint64{}
	for i, s := range e.file.Sections {
		if s.Flags&elf.SHF_ALLOC != 0 {
			bases[i] = e.address(s)
		} else if name := debugName(s); strings.HasPrefix(name, ".debug_") {
			bases[i] = sizes[name]
			sizes[name] += s.Size
		}
	}
	return bases
}
