// Command postlink removes costs that Go's toolchain leaves in a wasm program, and that every start of the
// core would pay. They come from Go's own conventions, which a general optimiser has to keep.
//
//	postlink IN OUT
//	postlink -check    fails if this release of Go would get the module back unchanged
package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// verifiedGo lists the releases, between spaces, on which the tests have passed with these rewrites. They rest on
// private conventions that even a patch release may change. Add a release here, and keep it if ./build.sh test
// then passes with it.
var verifiedGo = "go1.26.8"

func main() {
	log.SetFlags(0)
	log.SetPrefix("postlink: ")
	if err := run(os.Args[1:], runtime.Version(), log.Printf); err != nil {
		log.Fatal(err)
	}
}

func run(args []string, goRelease string, warn func(string, ...any)) error {
	var unverified error
	if !slices.Contains(strings.Fields(verifiedGo), goRelease) {
		unverified = fmt.Errorf("the faster core is verified only with %s, and this is %s", verifiedGo, goRelease)
	}
	switch {
	case slices.Equal(args, []string{"-check"}):
		return unverified
	case len(args) != 2:
		return errors.New("usage: postlink IN OUT, or postlink -check")
	}
	module, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	if unverified != nil {
		warn("made the slower core, which works the same: %v", unverified)
	} else if module, err = rewrite(module); err != nil {
		return err
	}
	return os.WriteFile(args[1], module, 0o666)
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
		out = objfile.AppendVector(append(out, byte(section.ID)), payload)
	}
	return out, nil
}

func rewriteCode(wasm *objfile.Wasm) ([]byte, error) {
	bodies, err := wasm.Bodies()
	if err != nil {
		return nil, err
	}
	calls := callCheck{map[uint32]bool{}, map[uint32]bool{}, map[uint32]bool{}}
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
			if err := calls.note(wasm.FunctionIndex(body), code); err != nil {
				return nil, err
			}
		} else if startsWith(code, i32(0), bare(objfile.OpEnd)) {
			calls.accepting[wasm.FunctionIndex(body)] = true // The build ID poses as a function, which nothing calls.
		}
		payload = objfile.AppendVector(payload, encode(slices.Clone(locals), code))
	}
	return payload, calls.verify(wasm)
}
