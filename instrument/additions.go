package instrument

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// exportPrefix starts the name of each added export. The agent hides them from the program.
const exportPrefix = "wasmscope."

// vector is the encoded entries that follow a section's own.
type vector struct {
	first uint32 // the index of the first
	count uint32
	bytes []byte
}

func (v *vector) add(entry []byte) (index uint32) {
	v.bytes = append(v.bytes, entry...)
	v.count++
	return v.first + v.count - 1
}

// additions is what the twin declares beyond the original.
type additions struct {
	types, functions, tables, globals vector
	addedBodies                       []byte
	exports                           []objfile.Export // the original's too

	typeIndices       map[string]uint32
	exportedFunctions map[uint32]string
}

func newAdditions(w *objfile.Wasm, iface *objfile.Interface) additions {
	a := additions{
		types:     vector{first: uint32(len(iface.Types))},
		functions: vector{first: uint32(len(iface.FunctionTypes))},
		globals:   vector{first: uint32(len(iface.Globals))},
		exports:   slices.Clone(iface.Exports),

		typeIndices: map[string]uint32{}, exportedFunctions: map[uint32]string{},
	}
	for _, imported := range iface.Imports {
		if imported.Kind == objfile.ExternTable {
			a.tables.first++
		}
	}
	if tables, ok := w.Section(objfile.SectionTable); ok {
		head, _ := tables.Data.UpTo(0, binary.MaxVarintLen32) // A failure shows when the section is copied.
		count, _ := binary.Uvarint(head)
		a.tables.first += uint32(count)
	}
	for _, export := range iface.Exports {
		if export.Kind == objfile.ExternFunction {
			a.exportedFunctions[export.Index] = export.Name
		}
	}
	return a
}

type types = []objfile.ValueType

func appendTypes(b []byte, list types) []byte {
	b = binary.AppendUvarint(b, uint64(len(list)))
	for _, t := range list {
		b = append(b, byte(t))
	}
	return b
}

func (a *additions) addType(params, results types) uint32 {
	const functionType = 0x60
	entry := appendTypes(appendTypes([]byte{functionType}, params), results)
	index, known := a.typeIndices[string(entry)]
	if !known {
		index = a.types.add(entry)
		a.typeIndices[string(entry)] = index
	}
	return index
}

func (a *additions) addFunction(params, results, locals types, code *assembler) uint32 {
	body := appendLocals(binary.AppendUvarint(nil, uint64(len(locals))), locals)
	a.addedBodies = objfile.AppendVector(a.addedBodies, append(body, code.end().bytes...))
	return a.functions.add(binary.AppendUvarint(nil, uint64(a.addType(params, results))))
}

// appendLocals declares each local as a group of its own.
func appendLocals(b []byte, locals types) []byte {
	for _, t := range locals {
		b = append(b, 1, byte(t))
	}
	return b
}

// addGlobal adds a mutable integer, which the agent finds under a name.
func (a *additions) addGlobal(name string, t objfile.ValueType) uint32 {
	const mutable = 1
	entry := assembler{bytes: []byte{byte(t), mutable}}
	index := a.globals.add(entry.integer(t, 0).end().bytes)
	a.export(name, objfile.ExternGlobal, index)
	return index
}

func (a *additions) export(name string, kind objfile.ExternKind, index uint32) {
	a.exports = append(a.exports, objfile.Export{Name: exportPrefix + name, Kind: kind, Index: index})
}

// sectionOrder is the order that the format demands, which is not that of the IDs.
var sectionOrder = []objfile.SectionID{
	objfile.SectionType, objfile.SectionImport, objfile.SectionFunction, objfile.SectionTable, objfile.SectionMemory,
	objfile.SectionTag, objfile.SectionGlobal, objfile.SectionExport, objfile.SectionStart, objfile.SectionElement,
	objfile.SectionDataCount, objfile.SectionCode, objfile.SectionData,
}

// writeModule returns the twin, and the offset in it of the first body's size.
func (r *rewriter) writeModule() (out objfile.Output, firstBody objfile.FileOffset, err error) {
	for _, s := range r.wasm.Sections {
		if s.ID != objfile.SectionCustom && !slices.Contains(sectionOrder, s.ID) {
			return nil, 0, fmt.Errorf("section %d is unknown", s.ID)
		}
	}
	extended := map[objfile.SectionID]vector{
		objfile.SectionType: r.types, objfile.SectionFunction: r.functions,
		objfile.SectionTable: r.tables, objfile.SectionGlobal: r.globals,
	}
	out = objfile.NewOutput()
	for _, id := range sectionOrder {
		section, exists := r.wasm.Section(id)
		added, isExtended := extended[id]
		switch {
		case isExtended:
			payload, err := extend(section, added)
			if err != nil {
				return nil, 0, err
			}
			out.Add(id, "", objfile.FromBytes(payload))
		case id == objfile.SectionExport:
			out.Add(id, "", objfile.FromBytes(encodeExports(r.exports)))
		case id == objfile.SectionCode:
			count := binary.AppendUvarint(nil, uint64(len(r.bodies))+uint64(r.functions.count))
			out.Add(id, "", objfile.FromBytes(slices.Concat(count, r.written, r.addedBodies)))
			firstBody = objfile.FileOffset(out.Size() - int64(len(r.written)+len(r.addedBodies)))
			r.offsets.codeStart = firstBody - objfile.FileOffset(len(count))
			r.offsets.addedStart, r.offsets.addedEnd = len(r.written), len(r.written)+len(r.addedBodies)
		case exists && id != objfile.SectionStart:
			out.Copy(r.wasm, section)
		}
	}
	return out, firstBody, nil
}

// extend returns a section's entries followed by the added ones. The section may be missing.
func extend(section objfile.Section, added vector) ([]byte, error) {
	payload, err := section.Data.All()
	count, size := binary.Uvarint(payload)
	return slices.Concat(binary.AppendUvarint(nil, count+uint64(added.count)), payload[max(size, 0):], added.bytes), err
}

func encodeExports(exports []objfile.Export) []byte {
	b := binary.AppendUvarint(nil, uint64(len(exports)))
	for _, export := range exports {
		b = append(objfile.AppendVector(b, []byte(export.Name)), byte(export.Kind))
		b = binary.AppendUvarint(b, uint64(export.Index))
	}
	return b
}
