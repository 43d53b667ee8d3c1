//go:build !js

package extension_test

import (
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

// postRecipe builds testdata/c in every way that a module can carry its debug information.
const postRecipe = `
cc() { $CC -O0 -g -DBONUS=7 "$@"; }
link() { $CC -nostdlib -Wl,--no-entry "$@"; }
# point FILE URL: appends an external_debug_info section.
point() {
  printf "\\$(printf %03o ${#2})%s" "$2" >url
  llvm-objcopy-22 --add-section=external_debug_info=url "$1"
}

cc -c post.c -o post.o
link post.o -o post.wasm
llvm-strip-22 --strip-debug post.wasm -o stripped.wasm

cp post.wasm post.debug.wasm
for name in external lost; do cp stripped.wasm $name.wasm; done
point external.wasm post.debug.wasm
point lost.wasm lost.debug.wasm

link post.o -Wl,--compress-relocations,--strip-debug -o bare-compacted.wasm
cp bare-compacted.wasm compacted.wasm
point compacted.wasm post.debug.wasm

cc -gdwarf-5 -gsplit-dwarf -c post.c -o split.o
link split.o -o split.wasm
cc -gdwarf-5 -gsplit-dwarf -c post.c -o halved.o
link halved.o -o halved.wasm
rm halved.dwo

$CC -O2 -g -c leaf.c -o leaf.o
link leaf.o -o leaf.wasm

# Built elsewhere: the source is not at its recorded path.
cc -fdebug-compilation-dir=/nowhere/build -c post.c -o served.o
link served.o -o served.wasm
mkdir private && cp post.c private/secret.c
(cd private && cc -fdebug-compilation-dir=/nowhere/build -c secret.c -o ../unserved.o)
link unserved.o -o unserved.wasm
`

// The results of run(1) and run(2) in testdata/c.
const (
	postOnce  = 66 + 34
	postTwice = postOnce + 47
)

func buildPost(t testing.TB) string { return fixture.Build(t, "testdata/c", postRecipe) }

func postLine(t testing.TB, marker string) int {
	return fixture.Line(t, readText(t, "testdata/c/post.c"), marker)
}

// buildEditedPost builds post.wasm after replacing pairs of texts in its source. Every edit
// records the same source path, as a rebuild in place does.
func buildEditedPost(t testing.TB, edits ...string) string {
	source := strings.NewReplacer(edits...).Replace(readText(t, "testdata/c/post.c"))
	return fixture.BuildFiles(t, map[string]string{"post.c": source},
		"$CC -O0 -g -DBONUS=7 -fdebug-compilation-dir=/nowhere/build -nostdlib -Wl,--no-entry post.c -o post.wasm")
}

func buildLibrary(t testing.TB) string {
	return fixture.Build(t, "testdata/cpp", "em++ -O0 -g -gseparate-dwarf -sEXPORT_ES6 -sENVIRONMENT=web --no-entry library.cpp -o library.mjs")
}

func buildBank(t testing.TB) string {
	return fixture.Build(t, "testdata/rust", "rustc -g --target wasm32-unknown-unknown --crate-type cdylib bank.rs")
}
