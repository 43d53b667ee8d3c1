package objfile

import (
	"iter"
	"sort"
)

// Names is the name section. Names are read on request, since mangled ones run to tens of megabytes.
type Names struct {
	Module                       string
	functions, globals, segments nameMap
}

type nameMap struct {
	data    Data
	entries []nameEntry // by index, as the format demands
}

type nameEntry struct{ index, start, size uint32 }

// Names decodes the name section, or as much of it as is sound.
func (w *Wasm) Names() *Names { return w.names() }

// Function returns a function's name as the linker wrote it, or "".
func (n *Names) Function(index uint32) string { return n.functions.find(index) }

// Functions lists the named functions by index.
func (n *Names) Functions() iter.Seq2[uint32, string] { return n.functions.all }

// GlobalIndex finds a global, such as __tls_base, in the imports, exports or name section.
func (w *Wasm) GlobalIndex(name string) (uint32, bool) {
	iface, _ := w.iface()
	for _, imp := range iface.Imports {
		if imp.Kind == ExternGlobal && imp.Name == name && imp.Module == "env" {
			return imp.Index, true
		}
	}
	for _, export := range iface.Exports {
		if export.Kind == ExternGlobal && export.Name == name {
			return export.Index, true
		}
	}
	for index, global := range w.names().globals.all {
		if global == name {
			return index, true
		}
	}
	return 0, false
}

func (m nameMap) find(index uint32) string {
	i := sort.Search(len(m.entries), func(i int) bool { return m.entries[i].index >= index })
	if i == len(m.entries) || m.entries[i].index != index {
		return ""
	}
	name, _ := m.data.Bytes(int64(m.entries[i].start), int64(m.entries[i].size)) // A closed file has no names.
	return string(name)
}

func (m nameMap) all(yield func(uint32, string) bool) {
	w := window{data: m.data}
	for _, e := range m.entries {
		if name := w.bytes(int64(e.start), int64(e.size)); w.err != nil || !yield(e.index, string(name)) {
			return
		}
	}
}

func (w *Wasm) readNames() *Names {
	const moduleName, functionNames, globalNames, segmentNames = 0, 1, 7, 9
	names, section := &Names{}, window{data: w.Custom("name")}
	for at := int64(0); at < section.data.Size(); {
		kind, sizeAt := section.number(at)
		size, start := section.number(sizeAt)
		payload, err := section.data.Sub(start, size)
		if err != nil || section.err != nil {
			break
		}
		switch at = start + size; kind {
		case moduleName:
			name := cursorOver(payload)
			names.Module = name.Name()
		case functionNames:
			names.functions = readNameMap(payload)
		case globalNames:
			names.globals = readNameMap(payload)
		case segmentNames:
			names.segments = readNameMap(payload)
		}
	}
	return names
}

func readNameMap(payload Data) nameMap {
	w := window{data: payload}
	count, at := w.number(0)
	const shortestEntry = 2
	m := nameMap{payload, make([]nameEntry, 0, min(count, payload.Size()/shortestEntry))}
	for range count {
		index, sizeAt := w.number(at)
		size, start := w.number(sizeAt)
		if w.err != nil || size > payload.Size()-start {
			break
		}
		m.entries, at = append(m.entries, nameEntry{uint32(index), uint32(start), uint32(size)}), start+size
	}
	return m
}
