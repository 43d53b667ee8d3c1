// Command postlink removes two costs that Go's toolchain leaves in a wasm program, and that every
// start of the core would pay. What it does not recognise it leaves as it is.
//
//	postlink IN OUT
package main

import (
	"encoding/binary"
	"log"
	"os"

	"github.com/wasmscope/wasmscope/objfile"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: postlink IN OUT")
	}
	module, err := os.ReadFile(os.Args[1])
	if err == nil {
		module, err = rewrite(module)
	}
	if err == nil {
		err = os.WriteFile(os.Args[2], module, 0o666)
	}
	if err != nil {
		log.Fatal("postlink: ", err)
	}
}

func rewrite(module []byte) ([]byte, error) {
	wasm, err := objfile.OpenWasm(objfile.FromBytes(module))
	if err != nil {
		return nil, err
	}
	rewriters := map[objfile.SectionID]func(*objfile.Wasm) ([]byte, error){
		objfile.SectionCode: threadJumps,
		objfile.SectionData: thinData,
	}
	out := append([]byte(nil), module[:objfile.HeaderSize]...)
	for _, section := range wasm.Sections {
		rewriter := rewriters[section.ID]
		if rewriter == nil {
			out = append(out, module[section.Start:section.End()]...)
			continue
		}
		payload, err := rewriter(wasm)
		if err != nil {
			return nil, err
		}
		out = appendSized(append(out, byte(section.ID)), payload)
	}
	return out, nil
}

func appendSized(to, bytes []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(bytes))), bytes...)
}
