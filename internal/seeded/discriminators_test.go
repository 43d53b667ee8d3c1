//go:build !js

package seeded_test

import (
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

// withoutDiscriminators returns a folder's module with each discriminator of its line tables
// overwritten by an advance of nothing. Zig writes them, and wasm-opt misreads them so badly that
// it aborts on most modules. Package symbols tests one on which it does not.
func withoutDiscriminators(t *testing.T, dir string) string {
	const extended, advancePC, fixedAdvancePC, setDiscriminator = 0, 2, 9, 4
	module := fixture.Read(t, dir, "a.wasm")
	for _, section := range fixture.Wasm(t, dir, "a.wasm").Sections {
		if section.Name != ".debug_line" {
			continue
		}
		tables := module[int64(section.End())-section.Data.Size() : section.End()]
		for all := objfile.NewCursor(tables); all.Len() > 0; {
			table := all.Bytes(all.Uint(4))
			c := objfile.NewCursor(table)
			if version := c.U16(); version != 4 {
				t.Fatalf("a line table has version %d", version)
			}
			header := c.Bytes(c.Uint(4))
			opcodeBase, operandCounts := header[5], header[6:]
			for c.Len() > 0 {
				switch start, op := c.Pos(), c.U8(); {
				case op == extended && c.Bytes(c.ULEB())[0] == setDiscriminator:
					for i := start; i < c.Pos(); i++ {
						table[i] = 0x80
					}
					table[start], table[c.Pos()-1] = advancePC, 0
				case op == fixedAdvancePC:
					c.U16()
				case op != extended && op < opcodeBase && operandCounts[op-1] > 0:
					c.ULEB()
				}
			}
		}
	}
	return string(module)
}
