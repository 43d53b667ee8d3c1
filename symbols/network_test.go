//go:build !js

package symbols_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
)

// countingWriter adds up the bytes of the responses.
type countingWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countingWriter) Write(p []byte) (int, error) {
	w.sent.Add(int64(len(p)))
	return w.ResponseWriter.Write(p)
}

// bigPackage stamps two thousand split units from one, each with its own names and ID.
const bigPackage = `
{ echo 'struct uNNNN_record {'; seq -f 'int uNNNN_member_with_a_long_name_%g;' 100; echo '};'
  echo 'int uNNNN_run(struct uNNNN_record *r) { return r != 0; }'; } >uNNNN_.c
$CC -gdwarf-5 -gsplit-dwarf -c uNNNN_.c
node -e '
  const fs = require("fs");
  const [object, dwo] = ["o", "dwo"].map((end) => fs.readFileSync("uNNNN_." + end, "latin1"));
  const id = Buffer.from(process.argv[1].slice(2), "hex").reverse().toString("latin1");
  for (let i = 1000; i < 3000; i++) {
    const own = require("crypto").createHash("md5").update("" + i).digest("latin1").slice(0, 8);
    const stamp = (text) => text.replaceAll("uNNNN_", "u" + i + "_").replaceAll(id, () => own);
    fs.writeFileSync("u" + i + "_.o", stamp(object), "latin1");
    fs.writeFileSync("u" + i + "_.dwo", stamp(dwo), "latin1");
  }' "$(llvm-dwarfdump-22 uNNNN_.dwo | grep -o -m1 'DWO_id = 0x[0-9a-f]*' | cut -d' ' -f3)"
wasm-ld-22 --no-entry --export-all u[0-9]*.o -o app.wasm
llvm-dwp-22 u[0-9]*.dwo -o app.wasm.dwp
rm u*.o u*.dwo`

func TestPackageIsReadByRanges(t *testing.T) {
	dir := fixture.BuildFiles(t, nil, bigPackage)
	var sent atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.FileServer(http.Dir(dir)).ServeHTTP(countingWriter{w, &sent}, r)
	}))
	defer server.Close()

	m := openModule(t, dir+"/app.wasm", symbols.Options{URL: server.URL + "/app.wasm?v=2", Fetcher: symbols.LocalFetcher{}})
	sites, err := m.ResolveFunction("u2345_run")
	if err != nil || sites[0].Scope == nil {
		t.Fatal(sites, err, m.Info.Problems())
	}
	params, _ := sites[0].Scope.Entry.Params()
	if members := params[0].Type().Elem().Members(); members[99].Name != "u2345_member_with_a_long_name_100" {
		t.Errorf("last member: %s", members[99].Name)
	}
	if size := int64(len(fixture.Read(t, dir, "app.wasm.dwp"))); sent.Load() > size/10 {
		t.Errorf("one unit cost %d bytes of the package's %d", sent.Load(), size)
	}
}

func TestServerWithoutRanges(t *testing.T) {
	dir := buildShapes(t, "-gdwarf-5 -gsplit-dwarf", pack)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Range")
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	}))
	defer server.Close()
	wantMeasure(t, openModule(t, dir+"/app.wasm", symbols.Options{URL: server.URL + "/app.wasm", Fetcher: symbols.LocalFetcher{}}))
}

func TestSourcesOnThePagesServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/src/main.c" {
			fmt.Fprint(w, mainText)
		} else {
			fmt.Fprint(w, "<!DOCTYPE html>\n<title>Every other path gives the application</title>")
		}
	}))
	defer server.Close()
	m := openModule(t, buildIn(t, "/home/builder/app", "-g"), symbols.Options{
		URL: server.URL + "/assets/app.wasm", PageURL: server.URL + "/play/", Fetcher: symbols.LocalFetcher{},
	})
	if source, err := m.ReadSource(t.Context(), "/home/builder/app/src/main.c"); err != nil || string(source.Text) != mainText {
		t.Errorf("%+v, %v", source, err)
	}
	if _, err := m.ReadSource(t.Context(), "/home/builder/app/src/lib/main.c"); !strings.Contains(fmt.Sprint(err), "it is a web page") {
		t.Errorf("a missing file: %v", err)
	}
}

func TestLibrarySourcesInInstalledToolchains(t *testing.T) {
	for _, c := range []struct{ toolchain, recipe, file, text string }{
		{"rust", "rustc -g --crate-type cdylib --target wasm32-unknown-unknown lib.rs -o app.wasm", "std/src/alloc.rs", "pub struct System"},
		{"emscripten", "em++ -g shapes.cpp util.cpp -o app.js", "libc/musl/src/stdio/fflush.c", "int fflush("},
	} {
		t.Run(c.toolchain, func(t *testing.T) {
			dir := fixture.Build(t, "testdata/programs", c.recipe)
			t.Setenv("PATH", filepath.Join(dir, "../../toolchains", c.toolchain, "bin")+":"+os.Getenv("PATH"))
			source, err := readSource(t, dir+"/app.wasm", symbols.Search{Libraries: symbols.InstalledLibraries(t.Context())}, c.file)
			if err != nil || !strings.Contains(string(source.Text), c.text) || source.Changed {
				t.Error(err)
			}
		})
	}
}

func TestRebuiltFileIsNotMixedWithTheOldOne(t *testing.T) {
	dir := copyFiles(t, buildShapes(t, "-g", "")+"/app.wasm", "app.wasm")
	data, err := symbols.LocalFetcher{}.Fetch(t.Context(), symbols.FileURL(dir+"/app.wasm"))
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir+"/app.wasm", fixture.Read(t, buildShapes(t, "-g -O2", ""), "app.wasm"))
	if _, err := data.Bytes(0, 100); !strings.Contains(fmt.Sprint(err), "has changed") {
		t.Errorf("got %v", err)
	}
}
