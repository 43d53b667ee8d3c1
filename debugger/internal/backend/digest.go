package backend

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// DigestedSections are those that a [Digest] covers.
var DigestedSections = []string{
	".debug_info", ".debug_abbrev", ".debug_types", ".debug_line", ".debug_str", ".debug_line_str", ".debug_str_offsets",
	".debug_addr", ".debug_ranges", ".debug_rnglists", ".debug_loc", ".debug_loclists", "name",
}

// Digest sums up the DWARF and names in a module, or is "" if they cannot be read. It tells builds apart, and is
// no defence against forgery. A page can compute the same from a compiled module, which shows its custom sections
// but not its code.
func Digest(module *objfile.Wasm) string {
	var sums []string
	var buffer []byte
	for _, name := range DigestedSections {
		sum, err := digestSection(module.Custom(name), &buffer)
		if err != nil {
			return ""
		}
		sums = append(sums, sum)
	}
	return strings.Join(sums, " ")
}

// digestSection must agree with digest.js. The hashes of the web's crypto API would not do: they are
// asynchronous, and no promise settles while a page is paused.
func digestSection(section objfile.Data, buffer *[]byte) (string, error) {
	const chunk = 1 << 20
	mix := func(state, word uint32) uint32 {
		state = (state ^ word) * 0x2c1b3c6d
		return state ^ state>>15
	}
	var even, odd uint32
	for at := int64(0); at < section.Size(); at += chunk {
		bytes, err := section.Borrow(at, min(chunk, section.Size()-at), buffer)
		if err != nil {
			return "", err
		}
		for ; len(bytes) >= 8; bytes = bytes[8:] {
			pair := binary.LittleEndian.Uint64(bytes)
			even, odd = mix(even, uint32(pair)), mix(odd, uint32(pair>>32))
		}
		for _, b := range bytes {
			even = mix(even, uint32(b))
		}
	}
	return fmt.Sprintf("%d:%d:%d", section.Size(), even, odd), nil
}
