package compact

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// moveCodeMetadata rewrites a section such as the branch hints, whose items name an instruction
// by its offset in the body.
func moveCodeMetadata(w *objfile.Wasm, s objfile.Section, code *shrunkCode) ([]byte, error) {
	old, err := s.Data.All()
	if err != nil {
		return nil, err
	}
	c := objfile.NewCursor(old)
	var out []byte
	copyNumber := func() uint64 {
		n := c.ULEB()
		out = binary.AppendUvarint(out, n)
		return n
	}
	for functions := copyNumber(); functions > 0 && c.Err() == nil; functions-- {
		body, ok := w.BodyOf(uint32(copyNumber()))
		if !ok {
			c.Fail(errors.New("it names a function that has no body"))
			break
		}
		start := debuginfo.Address(body.Start)
		for items := copyNumber(); items > 0 && c.Err() == nil; items-- {
			out = binary.AppendUvarint(out, uint64(code.move(start+debuginfo.Address(c.ULEB()))-code.move(start)))
			out = append(out, c.Bytes(copyNumber())...)
		}
	}
	if c.Err() != nil {
		return nil, fmt.Errorf("the section %q is damaged (%w); --drop-section leaves it out", s.Name, c.Err())
	}
	return out, nil
}
