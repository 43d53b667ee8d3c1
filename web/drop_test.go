//go:build !js

package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

// buildShop has two sources of one name. Each folder holds one build, under the same file names.
func buildShop(t testing.TB) string {
	return fixture.BuildFiles(t, map[string]string{
		"a/util.c": "struct Apple { char kind; int count; };\nint apples(struct Apple *a) {\n  return a->count; // APPLES\n}\n",
		"b/util.c": "// Berries.\n\nint berries(int n) {\n  return n * 2; // BERRIES\n}\n",
		"main.c":   "int apples(void *), berries(int);\nint main(void) {\n  int crate[2] = {1, 2};\n  return apples(crate) + berries(3) - 8; // MAIN\n}\n",
		"pear.c":   "struct Pear { char ripe; double weight; } pear;\nint main(void) { return pear.ripe; }\n",
	}, `
		point() { printf '\0\x24\x13external_debug_info\x0fshop.debug.wasm' >> "$1"; }
		shop() {
			dir=$1; shift; mkdir $dir
			for f in a/util b/util main; do $CC "$@" -fdebug-compilation-dir=/nowhere -c $f.c -o $dir/${f/\//}.o; done
			$CC $dir/*.o -o $dir/shop.wasm
		}
		shop v4 -gdwarf-4
		shop v5 -gdwarf-5
		shop split -gdwarf-5 -gsplit-dwarf
		llvm-dwp-22 split/*.dwo -o split/shop.wasm.dwp
		mkdir side other
		cp v4/shop.wasm side/shop.debug.wasm
		llvm-strip-22 --strip-debug v4/shop.wasm -o side/shop.wasm
		cp side/shop.wasm stripped.wasm
		point side/shop.wasm
		$CC -g pear.c -o pear.wasm
		cp pear.wasm other/shop.debug.wasm
		$CC -gdwarf-5 -gsplit-dwarf -c pear.c -o other/pear.o
		llvm-dwp-22 other/pear.dwo -o other/shop.wasm.dwp`) + "/"
}

func writeTemp(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestDroppingModulesAndDebugFiles(t *testing.T) {
	dir, host := buildShop(t), hostStatically(t)
	p := openPage(t, host.url)
	p.WaitText(".dropzone", "")
	shows := func(title, wanted, unwanted string) {
		t.Helper()
		p.WaitText(".target", title)
		p.tool("Types")
		p.WaitText(types, wanted)
		p.WaitGone(types, unwanted)
	}

	// A second module replaces the first, with DWARF or without.
	p.drop(dir + "v4/shop.wasm")
	shows("shop.wasm", "Apple", "Pear")
	p.drop(dir + "pear.wasm")
	shows("pear.wasm", "Pear", "Apple")
	p.drop(dir + "stripped.wasm")
	p.WaitText(doctor, "stripped.wasm", "no debug info", "drop it here")
	p.WaitGone(doctor, "--debug")
	p.drop(dir + "pear.wasm")
	shows("pear.wasm", "Pear", "Apple")
	p.WaitGone(banner, "")

	// What is of no use is refused as on the start screen.
	for path, message := range map[string]string{
		writeTemp(t, "index.html", "<!doctype html>"): "index.html: ",
		writeTemp(t, "pear.wasm", "<!doctype html>"):  "HTML",
		writeTemp(t, "pear.c", ""):                    "empty",
		t.TempDir():                                   "is a folder with no .wasm file",
		dir + "a":                                     "a is a folder",
	} {
		p.drop(path)
		p.WaitText(banner, message)
		p.Click(banner+" button", "Dismiss")
		shows("pear.wasm", "Pear", "Apple")
	}

	// The debug file may come first, and another build's never takes its place.
	p.drop(dir + "side/shop.debug.wasm")
	p.WaitText(".target", "shop.debug.wasm")
	p.drop(dir + "side/shop.wasm")
	shows("shop.wasm", "Apple", "Pear")
	p.drop(dir + "other/shop.debug.wasm")
	p.WaitText(banner, "shop.debug.wasm is not the debug file")
	p.drop(dir + "main.c")
	p.WaitGone(banner, "")
	shows("shop.wasm", "Apple", "Pear")

	// The same goes for a package.
	p.drop(dir + "split/shop.wasm")
	p.WaitText(banner, ".dwp")
	p.WaitGone(types, "No padding")
	p.Screenshot("page-no-package")
	p.drop(dir + "split/shop.wasm.dwp")
	shows("shop.wasm", "Apple", "Pear")
	p.WaitGone(banner, "")
	p.drop(dir + "other/shop.wasm.dwp")
	p.WaitText(banner, "shop.wasm.dwp is not from the build")
	shows("shop.wasm", "Apple", "Pear")
	host.wantNoStrays(t)
	p.wantNoProblems()
}

func TestDroppingSourcesOfOneName(t *testing.T) {
	dir := buildShop(t)
	p := openPage(t, hostStatically(t).url)
	for build, drops := range map[string][][]string{
		"v5":    {{dir + "a/util.c", dir + "b/util.c"}},
		"v4":    {{dir + "b/util.c"}, {dir + "a/util.c"}},
		"split": {{dir + "a", dir + "b"}},
	} {
		p.reload()
		p.WaitText(".dropzone", "")
		p.drop(dir + build + "/shop.wasm")
		p.goTo("a/util.c")
		p.WaitText(".placeholder", "Cannot show util.c")
		p.WaitGone(".placeholder", "wasmscope serve")
		for _, files := range drops {
			p.drop(files...)
		}
		p.WaitText(".cm-line", "APPLES")
		p.goTo("b/util.c")
		p.WaitText(".cm-line", "BERRIES")
		p.WaitText(activeTab, "b/util.c")
	}
	p.wantNoProblems()
}

func TestDroppingACorrectedSourceWhilePaused(t *testing.T) {
	dir := buildShop(t)
	right := string(fixture.Read(t, dir, "main.c"))
	for _, build := range []string{"v4", "v5"} {
		module := writeTemp(t, "shop.wasm", string(fixture.Read(t, dir, build+"/shop.wasm")))
		must(t, os.WriteFile(filepath.Join(filepath.Dir(module), "main.c"), []byte("// Stale.\n"+right), 0o600))
		server := servePage(t, target(module))
		server.breakAt(t, "main.c:4")
		p := openPage(t, server.URL)
		p.WaitText(current, "int crate")
		p.drop(writeTemp(t, "main.c", "// Wrong too.\n\n"+strings.TrimSpace(right)), dir+"pear.c")
		p.drop(dir + "main.c")
		p.WaitText(current, "MAIN")
		p.WaitGone(".notice", "")
		p.waitValues("crate = [1, 2]")
		server.stop()
	}
}

func TestAPastedTraceOutlivesItsModule(t *testing.T) {
	p := openPage(t, hostStatically(t).url)
	p.ChooseFiles(chooser, buildShop(t)+"pear.wasm")
	p.tool("Stack trace")
	p.Fill(".trace textarea", p.crashTrace(gameFile(t, "game.wasm")))
	p.WaitText(".trace", "another module or build", "drop that build")
	p.Click(".target", "")
	p.ChooseFiles(chooser, gameFile(t, "game.wasm"))
	p.WaitText(".target", "game.wasm")
	p.tool("Stack trace")
	p.WaitText(".trace pre", "game.c:")
}
