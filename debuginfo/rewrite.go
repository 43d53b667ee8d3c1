package debuginfo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Motion says where code went when bytes were cut out of it.
type Motion struct {
	// End is where the code used to end. Addresses past it mark dead code, and stay.
	End Address
	// Move gives the new address of an old one. It keeps order and makes no distance longer.
	Move func(Address) Address
	// IsCode tells an old range of whole functions from a range of data.
	IsCode func(Range) bool
	// Progress, if set, is told how many units are done.
	Progress func(done, total int)
}

// Attributes that only rewriting needs to know.
const (
	attrStringLength       Attr = 0x19
	attrReturnAddr         Attr = 0x2a
	attrStartScope         Attr = 0x2c
	attrSegment            Attr = 0x46
	attrStaticLink         Attr = 0x48
	attrUseLocation        Attr = 0x4a
	attrVtableElemLocation Attr = 0x4d
	attrMacros             Attr = 0x79
	attrGNUMacros          Attr = 0x2119
	attrLLVMStmtSequence   Attr = 0x3e0c
)

// CanRewrite reports whether Rewrite keeps a section right, if only because it has no addresses.
func CanRewrite(section string) bool {
	switch section {
	case ".debug_info", ".debug_types", ".debug_line", ".debug_addr", ".debug_aranges", ".debug_macro",
		".debug_ranges", ".debug_rnglists", ".debug_loc", ".debug_loclists",
		".debug_abbrev", ".debug_str", ".debug_str_offsets", ".debug_line_str", ".debug_macinfo", ".debug_names",
		".debug_pubnames", ".debug_pubtypes", ".debug_gnu_pubnames", ".debug_gnu_pubtypes", ".debug_gdb_scripts":
		return true
	}
	return false
}

// rewriter reads old sections and writes new ones, so that a field that is reached twice is
// moved once. No distance grows, so all but line programs are changed in place.
type rewriter struct {
	Motion
	info        *Info
	old, out    map[string][]byte
	lineOffsets map[uint64]uint64 // of tables and sequences, old to new
	listBases   map[listKey]Address
	listBytes   int
	err         error
}

// Rewrite returns, by name, each section that changes when code moves. It fails rather than
// leave an address behind.
func (info *Info) Rewrite(ctx context.Context, motion Motion) (map[string][]byte, error) {
	r := &rewriter{
		Motion: motion, info: info, old: map[string][]byte{}, out: map[string][]byte{},
		lineOffsets: map[uint64]uint64{}, listBases: map[listKey]Address{},
	}
	units := slices.Concat(info.sections.units, info.sections.typeUnits)
	if slices.ContainsFunc(units, (*Unit).isSkeleton) {
		return nil, errors.New("it has split units, whose .dwo files hold addresses too")
	}
	r.rewriteLineTables(ctx, units)
	for i, u := range units {
		if r.fail(ctx.Err()); r.err == nil && u.load() {
			r.rewriteEntries(u)
		}
		if r.Progress != nil {
			r.Progress(i, len(units))
		}
	}
	r.rewriteAddressRanges()
	if problems := info.Problems(); len(problems) > 0 {
		r.fail(problems[0])
	}
	return r.out, r.err
}

func (r *rewriter) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *rewriter) read(name string) []byte {
	contents, known := r.old[name]
	if !known {
		var err error
		contents, err = r.info.lookup(name).All()
		r.fail(err)
		r.old[name] = contents
	}
	return contents
}

// field is a number in a section.
type field struct {
	section      string
	offset, size uint64
	isLEB        bool
	value        uint64
}

// readField reads a number of size bytes, or a ULEB for size 0, from a cursor over a whole section.
func readField(c *objfile.Cursor, section string, size int) field {
	f := field{section: section, offset: uint64(c.Pos()), isLEB: size == 0}
	if f.isLEB {
		f.value = c.ULEB()
	} else {
		f.value = c.Uint(size)
	}
	if c.Err() == nil {
		f.size = uint64(c.Pos()) - f.offset
	}
	return f
}

func (r *rewriter) fieldAt(section string, offset uint64, size uint8) field {
	c := objfile.NewCursor(r.read(section))
	c.MoveTo(offset)
	f := readField(&c, section, int(size))
	if c.Err() != nil {
		r.fail(fmt.Errorf("offset %#x is outside %s", offset, section))
	}
	return f
}

func (r *rewriter) put(f field, value uint64) {
	if value == f.value || f.size == 0 || r.err != nil {
		return
	}
	if r.out[f.section] == nil {
		r.out[f.section] = slices.Clone(r.read(f.section))
	}
	if bytes := r.out[f.section][f.offset:][:f.size]; f.isLEB {
		objfile.PutPaddedULEB(bytes, value)
	} else {
		objfile.PutUint(bytes, value)
	}
}

// moveAddress rewrites a field that holds an address, and returns the old one.
func (r *rewriter) moveAddress(f field) Address {
	if old := Address(f.value); old <= r.End {
		r.put(f, uint64(r.Move(old)))
	}
	return Address(f.value)
}

func (r *rewriter) moveIndexed(u *Unit, index uint64) Address {
	return r.moveAddress(r.fieldAt(".debug_addr", u.addrBase+index*uint64(u.addressSize), u.addressSize))
}

// moveDistance rewrites a field that counts from an old address.
func (r *rewriter) moveDistance(f field, from Address) {
	if from <= r.End && Address(f.value) <= r.End-from {
		r.put(f, uint64(r.Move(from+Address(f.value))-r.Move(from)))
	}
}

func (r *rewriter) rewriteEntries(u *Unit) {
	c := objfile.NewCursor(u.bytes)
	for c.MoveTo(uint64(u.headerSize)); c.Len() > 0 && r.err == nil; {
		offset, code := c.Pos(), c.ULEB()
		if code == 0 {
			continue
		}
		shape := u.abbrevs.find(code)
		if shape == nil {
			c.Fail(fmt.Errorf("no entry starts at %#x", u.offset+uint64(offset)))
			break
		}
		e := Entry{u, shape, uint32(offset), uint32(c.Pos())}
		for _, spec := range shape.attrs {
			start := c.Pos()
			v := u.readValue(&c, spec)
			f := field{u.section.name, u.offset + uint64(start), uint64(c.Pos() - start), v.Form == FormUdata, v.number}
			if spec.form == FormIndirect {
				c.Fail(errors.New("it uses DW_FORM_indirect"))
			} else if c.Err() == nil {
				r.rewriteAttr(e, spec.attr, v, f)
			}
		}
	}
	if c.Err() != nil {
		u.report("the entries", c.Err())
	}
}

func (r *rewriter) rewriteAttr(e Entry, attr Attr, v Value, f field) {
	switch v.Form {
	case FormAddr:
		r.moveAddress(f)
		return
	case FormAddrx, FormAddrx1, FormAddrx2, FormAddrx3, FormAddrx4, FormGNUAddrIndex:
		r.moveIndexed(e.unit, v.number)
		return
	case FormLLVMAddrxOffset:
		const addendSize = 4
		if base := r.moveIndexed(e.unit, v.number); !e.unit.IsDead(base) {
			r.moveDistance(field{f.section, f.offset + f.size - addendSize, addendSize, false, uint64(v.size)}, base)
		}
		return
	}
	switch attr {
	case AttrLowPC, AttrHighPC, AttrEntryPC, attrStartScope:
		if attr == attrStartScope && isList(v) {
			r.rewriteList(v, false)
		} else {
			r.rewriteOffsetInScope(e, v, f)
		}
	case AttrRanges:
		r.rewriteList(v, false)
	case AttrLocation, AttrFrameBase, AttrDataMemberLocation, attrStringLength, attrReturnAddr, attrSegment,
		attrStaticLink, attrUseLocation, attrVtableElemLocation:
		if isList(v) {
			r.rewriteList(v, true)
		}
	case AttrStmtList, attrLLVMStmtSequence:
		r.moveLineOffset(f)
	case attrMacros, attrGNUMacros:
		r.rewriteMacroHeader(v.number)
	}
}

func isList(v Value) bool {
	return v.Form == FormSecOffset || v.Form == FormLoclistx || v.Form == FormRnglistx ||
		v.unit.version < 4 && (v.Form == FormData4 || v.Form == FormData8)
}

// rewriteOffsetInScope moves a constant that counts from the entry's low PC.
func (r *rewriter) rewriteOffsetInScope(e Entry, v Value, f field) {
	low, hasLow := e.OwnAttr(AttrLowPC).Address()
	if _, isNumber := v.Uint(); !hasLow || !isNumber || v.Form == FormSdata || v.Form == FormImplicitConst {
		r.fail(fmt.Errorf("the entry at %#x gives a code address in form %#x", e.Offset(), uint16(v.Form)))
	} else if !e.unit.IsDead(low) {
		r.moveDistance(f, low)
	}
}

// rewriteMacroHeader follows the line table that names a macro table's files.
func (r *rewriter) rewriteMacroHeader(offset uint64) {
	const wideOffsets, hasLineOffset = 1, 2
	if flags := r.fieldAt(".debug_macro", offset+2, 1).value; flags&hasLineOffset != 0 {
		r.moveLineOffset(r.fieldAt(".debug_macro", offset+3, 4<<(flags&wideOffsets)))
	}
}

// rewriteAddressRanges moves the code in .debug_aranges, which lists data in the same way.
func (r *rewriter) rewriteAddressRanges() {
	const name = ".debug_aranges"
	c := objfile.NewCursor(r.read(name))
	for c.Len() > 0 {
		start := c.Pos()
		length, offsetSize := readLength(&c)
		end := uint64(c.Pos()) + length
		c.Skip(2 + uint64(offsetSize)) // version and unit
		size := int(c.U8())
		if c.U8() != 0 || size != 4 && size != 8 || length > uint64(len(r.read(name))) || end < uint64(c.Pos()) {
			c.Fail(errors.New("a header is unknown"))
			break
		}
		c.Skip(uint64(-(c.Pos() - start) & (2*size - 1))) // pairs are aligned
		for uint64(c.Pos()+2*size) <= end && c.Err() == nil {
			low, length := readField(&c, name, size), readField(&c, name, size)
			if r.IsCode(Range{Address(low.value), Address(low.value + length.value)}) {
				r.moveDistance(length, r.moveAddress(low))
			}
		}
		c.MoveTo(end)
	}
	if c.Err() != nil {
		r.fail(fmt.Errorf("%s is damaged: %w", name, c.Err()))
	}
}
