package objfile

import (
	"iter"
	"slices"
	"sort"
	"unicode/utf8"
)

// Names is the name section. Strings are made on request, since mangled names run to megabytes.
type Names struct {
	Module             string
	functions, globals nameMap
}

type nameMap struct {
	bytes   []byte
	entries []nameEntry // by index, as the format demands
}

type nameEntry struct{ index, start, end uint32 }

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
	return string(m.bytes[m.entries[i].start:m.entries[i].end])
}

func (m nameMap) all(yield func(uint32, string) bool) {
	for _, e := range m.entries {
		if !yield(e.index, string(m.bytes[e.start:e.end])) {
			return
		}
	}
}

func (w *Wasm) readNames() *Names {
	const moduleName, functionNames, globalNames = 0, 1, 7
	names := &Names{}
	for c := cursorOver(w.Custom("name")); c.Len() > 0; {
		switch kind, payload := c.U8(), c.Bytes(c.ULEB()); kind {
		case moduleName:
			name := NewCursor(payload)
			names.Module = name.Name()
		case functionNames:
			names.functions = readNameMap(payload)
		case globalNames:
			names.globals = readNameMap(payload)
		}
	}
	return names
}

func readNameMap(payload []byte) nameMap {
	m := nameMap{bytes: payload}
	c := NewCursor(payload)
	for range c.Count() {
		index, name := c.ULEB(), c.Bytes(c.ULEB())
		if c.Err() != nil {
			break
		}
		m.entries = append(m.entries, nameEntry{uint32(index), uint32(c.Pos() - len(name)), uint32(c.Pos())})
	}
	return m
}

// BuildID returns the contents of the build_id section, or nil.
func (w *Wasm) BuildID() []byte { return w.customVector("build_id") }

// ExternalDebugInfo returns the URL of the module's side file as it is written, or "". Tools
// append a link without removing an earlier one, and by convention the last that is sound counts.
func (w *Wasm) ExternalDebugInfo() string {
	for _, s := range slices.Backward(w.Sections) {
		if s.Name != "external_debug_info" {
			continue
		}
		c := cursorOver(s.Data)
		if url := c.Name(); url != "" && utf8.ValidString(url) {
			return url
		}
	}
	return ""
}

// SourceMapURL returns the URL of the module's source map, or "".
func (w *Wasm) SourceMapURL() string { return string(w.customVector("sourceMappingURL")) }

func (w *Wasm) customVector(name string) []byte {
	c := cursorOver(w.Custom(name))
	return c.Bytes(c.ULEB())
}

// Producer is an entry of the producers section.
type Producer struct {
	Field         string // "language", "processed-by" or "sdk"
	Name, Version string
}

// Producers lists the tools that say they made the module.
func (w *Wasm) Producers() (producers []Producer) {
	c := cursorOver(w.Custom("producers"))
	for range c.Count() {
		field := c.Name()
		for range c.Count() {
			p := Producer{field, c.Name(), c.Name()}
			if c.Err() != nil {
				return producers
			}
			producers = append(producers, p)
		}
	}
	return producers
}
