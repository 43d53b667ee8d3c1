package compact

import (
	"encoding/binary"
	"io"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

const (
	buildIDSection   = "build_id"
	debugLinkSection = "external_debug_info"
)

// Output is a module that is ready to be written: its parts in order, most of them still lying
// in the input.
type Output []objfile.Data

func newOutput() Output { return Output{objfile.FromBytes([]byte("\x00asm\x01\x00\x00\x00"))} }

// Size is the length of the file.
func (o Output) Size() (size int64) {
	for _, part := range o {
		size += part.Size()
	}
	return size
}

// Reader returns the bytes of the file.
func (o Output) Reader() io.Reader {
	readers := make([]io.Reader, len(o))
	for i, part := range o {
		readers[i] = io.NewSectionReader(part, 0, part.Size())
	}
	return io.MultiReader(readers...)
}

// copy adds a section of w byte for byte.
func (o *Output) copy(w *objfile.Wasm, s objfile.Section) {
	whole, _ := w.Data.Sub(int64(s.Start), int64(s.End()-s.Start)) // checked when w was opened
	*o = append(*o, whole)
}

// add adds a section. Only a custom one has a name.
func (o *Output) add(id objfile.SectionID, name string, payload objfile.Data) {
	var label []byte
	if id == objfile.SectionCustom {
		label = vector([]byte(name))
	}
	header := binary.AppendUvarint([]byte{byte(id)}, uint64(len(label))+uint64(payload.Size()))
	*o = append(*o, objfile.FromBytes(append(header, label...)), payload)
}

// addVector adds a custom section that holds one string of bytes.
func (o *Output) addVector(name string, contents []byte) {
	o.add(objfile.SectionCustom, name, objfile.FromBytes(vector(contents)))
}

func vector(contents []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(contents))), contents...)
}

func isDWARF(s objfile.Section) bool { return strings.HasPrefix(s.Name, ".debug_") }

func isCodeMetadata(s objfile.Section) bool { return strings.HasPrefix(s.Name, "metadata.code.") }

// holdsNoOffsets reports whether a custom section is known to stay right when code moves.
func holdsNoOffsets(name string) bool {
	switch name {
	case "name", "producers", "target_features", "dylink", "dylink.0", buildIDSection, debugLinkSection,
		"emscripten_metadata", "__wasm_bindgen_unstable", ".llvmbc", ".llvmcmd", "go:buildid", retiredLinkSection:
		return true
	}
	return strings.HasPrefix(name, "component-type") || strings.HasPrefix(name, "llvm.func_attr.")
}
