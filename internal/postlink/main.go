// Command postlink removes costs that Go's toolchain leaves in a wasm program, and that every start of the
// core would pay. They come from Go's own conventions, which a general optimiser has to keep.
//
//	postlink IN OUT
package main

import (
	"encoding/binary"
	"go/version"
	"log"
	"os"
	"runtime"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// knownGo is the release whose conventions these rewrites rest on. Another's output is left as it is.
const knownGo = "go1.26"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: postlink IN OUT")
	}
	module, err := os.ReadFile(os.Args[1])
	if err == nil && version.Lang(runtime.Version()) == knownGo {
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
		objfile.SectionCode: rewriteCode,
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

func rewriteCode(wasm *objfile.Wasm) ([]byte, error) {
	bodies, err := wasm.Bodies()
	if err != nil {
		return nil, err
	}
	payload := binary.AppendUvarint(nil, uint64(len(bodies)))
	for _, body := range bodies {
		linked, err := wasm.BodyBytes(body)
		if err != nil {
			return nil, err
		}
		locals, code, err := decode(linked)
		if err != nil {
			return nil, err
		}
		// Only assembly with a convention of its own starts otherwise.
		if startsWith(code, with(objfile.OpGlobalGet, spGlobal), set(spLocal)) {
			code = acceptReturnAddress(straightenJumps(shorten(code), label(len(code))))
		}
		payload = appendSized(payload, encode(slices.Clone(locals), code))
	}
	return payload, nil
}

func appendSized(to, bytes []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(bytes))), bytes...)
}
