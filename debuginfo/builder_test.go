package debuginfo_test

import (
	"encoding/binary"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// builder writes DWARF 4 by hand, for the damage that no compiler here produces on request.
type builder struct {
	addressSize int
	sections    map[string][]byte
	abbrevs     uint64
}

type node struct {
	tag      debuginfo.Tag
	attrs    []attr
	children []node
}

type attr struct {
	name  debuginfo.Attr
	form  debuginfo.Form
	value []byte
}

func newBuilder(addressSize int) *builder {
	return &builder{addressSize: addressSize, sections: map[string][]byte{}}
}

func u32(n uint64) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }

func (b *builder) addresses(values ...uint64) (out []byte) {
	for _, value := range values {
		out = append(out, binary.LittleEndian.AppendUint64(nil, value)[:b.addressSize]...)
	}
	return out
}

// add appends to a section and returns an attribute that points there.
func (b *builder) add(name debuginfo.Attr, section string, data []byte) attr {
	offset := len(b.sections[section])
	b.sections[section] = append(b.sections[section], data...)
	return attr{name, debuginfo.FormSecOffset, u32(uint64(offset))}
}

func named(name string) attr {
	return attr{debuginfo.AttrName, debuginfo.FormString, []byte(name + "\x00")}
}

// code is a named entry with a low PC and a size.
func (b *builder) code(tag debuginfo.Tag, name string, low, size uint64, children ...node) node {
	return node{tag, []attr{
		named(name), {debuginfo.AttrLowPC, debuginfo.FormAddr, b.addresses(low)}, {debuginfo.AttrHighPC, debuginfo.FormData4, u32(size)},
	}, children}
}

// listed is a named entry with a range list of the given pairs.
func (b *builder) listed(tag debuginfo.Tag, name string, pairs []uint64, children ...node) node {
	return node{tag, []attr{named(name), b.add(debuginfo.AttrRanges, ".debug_ranges", b.addresses(append(pairs, 0, 0)...))}, children}
}

func (b *builder) encode(n node) []byte {
	b.abbrevs++
	abbrev := binary.AppendUvarint(nil, b.abbrevs)
	entry := binary.AppendUvarint(nil, b.abbrevs)
	abbrev = append(binary.AppendUvarint(abbrev, uint64(n.tag)), 1)
	for _, a := range n.attrs {
		abbrev = binary.AppendUvarint(binary.AppendUvarint(abbrev, uint64(a.name)), uint64(a.form))
		entry = append(entry, a.value...)
	}
	b.sections[".debug_abbrev"] = append(append(b.sections[".debug_abbrev"], abbrev...), 0, 0)
	for _, child := range n.children {
		entry = append(entry, b.encode(child)...)
	}
	return append(entry, 0)
}

// unit adds a unit that claims all code below 0x1000, and returns its offset.
func (b *builder) unit(extra []attr, children ...node) int {
	root := b.listed(debuginfo.TagCompileUnit, "unit.c", []uint64{1 + b.abbrevs, 0x1000}, children...)
	root.attrs = append(root.attrs, extra...)
	body := append([]byte{4, 0, 0, 0, 0, 0, byte(b.addressSize)}, b.encode(root)...)
	offset := len(b.sections[".debug_info"])
	b.add(0, ".debug_info", append(u32(uint64(len(body))), body...))
	return offset
}

// lines adds a line program with a sequence for each list of address and line pairs. The last
// pair of each ends it.
func (b *builder) lines(sequences ...[][2]uint64) []attr {
	header := append([]byte{1, 1, 1, 0xfb, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0}, "unit.c\x00\x00\x00\x00\x00"...)
	body := append(append([]byte{4, 0}, u32(uint64(len(header)))...), header...)
	for _, rows := range sequences {
		line := uint64(1)
		for i, row := range rows {
			body = append(append(body, 0, byte(1+b.addressSize), 2), b.addresses(row[0])...)
			body = append(body, 3, byte(row[1]-line)&0x7f)
			if line = row[1]; i < len(rows)-1 {
				body = append(body, 1)
			}
		}
		body = append(body, 0, 1, 1)
	}
	return []attr{b.add(debuginfo.AttrStmtList, ".debug_line", append(u32(uint64(len(body))), body...))}
}

func (b *builder) open(t *testing.T) *debuginfo.Info {
	t.Helper()
	b.sections[".debug_abbrev"] = append(b.sections[".debug_abbrev"], 0)
	info, err := debuginfo.Open(func(name string) objfile.Data { return objfile.FromBytes(b.sections[name]) }, debuginfo.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return info
}
