package objfile

import (
	"encoding/binary"
	"io"
)

// Output is a module that is ready to be written: its parts in order, most of them still lying
// in the input.
type Output []Data

// NewOutput returns a module without sections.
func NewOutput() Output { return Output{FromBytes([]byte("\x00asm\x01\x00\x00\x00"))} }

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

// Copy adds a section of w byte for byte.
func (o *Output) Copy(w *Wasm, s Section) {
	whole, _ := w.Data.Sub(int64(s.Start), int64(s.End()-s.Start)) // checked when w was opened
	*o = append(*o, whole)
}

// Add adds a section. Only a custom one has a name.
func (o *Output) Add(id SectionID, name string, payload Data) {
	var label []byte
	if id == SectionCustom {
		label = AppendVector(nil, []byte(name))
	}
	header := binary.AppendUvarint([]byte{byte(id)}, uint64(len(label))+uint64(payload.Size()))
	*o = append(*o, FromBytes(append(header, label...)), payload)
}

// AddVector adds a custom section that holds one string of bytes.
func (o *Output) AddVector(name string, contents []byte) {
	o.Add(SectionCustom, name, FromBytes(AppendVector(nil, contents)))
}
