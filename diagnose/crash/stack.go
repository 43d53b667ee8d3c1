package crash

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/diagnose/sandbox"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

const (
	// runtimeDepth is how many calls a runtime may put between the user's code and the trap.
	runtimeDepth = 24
	// maxMessage is where a program's message is cut.
	maxMessage = 8 << 10
)

func (s Stack) innermost() Stack { return s[:min(len(s), runtimeDepth)] }

func (s Stack) firstWasm() (int, bool) {
	i := slices.IndexFunc(s, func(c Call) bool { return c.Script == nil })
	return i, i >= 0
}

// find returns the innermost WebAssembly call, near the top, of a function with one of some names.
func (s Stack) find(names ...string) (int, bool) {
	i := slices.IndexFunc(s.innermost(), func(c Call) bool { return slices.Contains(names, c.name()) })
	return i, i >= 0
}

// has is find for inlined calls too.
func (s Stack) has(names ...string) bool {
	_, found := s.find(names...)
	return found || s.hasFrame(func(f symbols.Frame) bool { return slices.Contains(names, f.Function) })
}

func (s Stack) hasFrame(match func(symbols.Frame) bool) bool {
	return slices.ContainsFunc(s.innermost(), func(c Call) bool { return slices.ContainsFunc(c.frames(), match) })
}

// callerOf returns the WebAssembly call near the top that is calling an import.
func (s Stack) callerOf(imported string) (Call, bool) {
	for i, c := range s.innermost() {
		if i == 0 || s[i-1].Script == nil {
			continue
		}
		if in := c.trace().at; in.Op == objfile.OpCall && c.calleeName(in.Index()) == imported {
			return c, true
		}
	}
	return Call{}, false
}

// name is that of the WebAssembly function, as the linker knew it.
func (c Call) name() string {
	if c.Module == nil {
		return ""
	}
	body, found := c.Module.Wasm.BodyAt(c.Offset)
	if !found {
		return ""
	}
	return c.Module.BodyName(body)
}

func (c Call) declared() *objfile.Interface {
	declared, _ := c.Module.Wasm.Interface() // A damaged module still has what came before the damage.
	return declared
}

// calleeName also knows an import of a module without a name section.
func (c Call) calleeName(function uint32) string {
	if name := c.Module.FunctionName(function); name != "" {
		return name
	}
	for _, imported := range c.declared().Imports {
		if imported.Kind == objfile.ExternFunction && imported.Index == function {
			return imported.Name
		}
	}
	return ""
}

// exported finds a function among the exports, whose own names may be minified.
func (c Call) exported(name string) (uint32, bool) {
	for _, export := range c.declared().Exports {
		if export.Kind == objfile.ExternFunction && (export.Name == name || c.Module.SymbolName(export.Index) == name) {
			return export.Index, true
		}
	}
	return 0, false
}

func (c Call) frames() []symbols.Frame {
	if c.Module == nil {
		return nil
	}
	return c.Module.Frames(c.Offset)
}

// variable reads a variable of one of the call's frames, unless there is any doubt about it.
func (c Call) variable(inlineIndex int, name string) (*dwarfeval.Value, bool) {
	if c.Program == nil {
		return nil, false
	}
	frame, err := c.Program.Frame(c.Offset, inlineIndex, c.Machine)
	if err != nil {
		return nil, false
	}
	value := frame.Lookup(name)
	return value, value.Err == nil && !value.Uncertain
}

func (c Call) code() *objfile.Wasm { return cmp.Or(c.Running, c.Module.Wasm) }

// instructions decodes the call's function from its start.
func (c Call) instructions() (d *objfile.Decoder, found bool) {
	body, found := c.code().BodyAt(c.Offset)
	return c.code().Decode(body), found
}

func (c Call) sandbox() *sandbox.Sandbox { return sandbox.New(c.code(), c.Machine) }

// memory reads a program's memory. After the first failure every read gives zero, so a run of them needs one
// check of err.
type memory struct {
	source interface {
		ReadMemory(address uint64, buffer []byte) error
	}
	word uint64 // the size of a pointer
	err  error
}

func (c Call) memory() *memory {
	m := &memory{source: c.Machine, word: 4}
	if memories := c.declared().Memories; len(memories) > 0 && memories[0].Is64 {
		m.word = 8
	}
	return m
}

func (m *memory) bytes(address, size uint64) []byte {
	data := make([]byte, size)
	if m.err == nil {
		m.err = m.source.ReadMemory(address, data)
	}
	if m.err != nil {
		clear(data)
	}
	return data
}

func (m *memory) uint(address, size uint64) uint64 {
	var padded [8]byte
	copy(padded[:], m.bytes(address, size))
	return binary.LittleEndian.Uint64(padded[:])
}

// pointer reads the word that lies a number of words after an address.
func (m *memory) pointer(address uint64, words int) uint64 {
	return m.uint(address+uint64(words)*m.word, m.word)
}

// signed reads a word's bits as a signed number.
func (m *memory) signed(word uint64) int64 {
	if m.word == 4 {
		return int64(int32(word))
	}
	return int64(word)
}

func (m *memory) text(address, size uint64) string {
	return message(m.bytes(address, min(size, maxMessage+1)))
}

func (m *memory) cString(address uint64) string {
	const chunk = 256 // Aligned chunks never cross the end of memory.
	var text []byte
	for ended := false; !ended && len(text) <= maxMessage; {
		var part []byte
		part, _, ended = bytes.Cut(m.bytes(address, chunk-address%chunk), []byte{0})
		text, address = append(text, part...), address+uint64(len(part))
	}
	return message(text)
}

func message(text []byte) string {
	if len(text) > maxMessage {
		return strings.ToValidUTF8(string(text[:maxMessage]), "") + "…"
	}
	return strings.ToValidUTF8(string(text), "\ufffd")
}
