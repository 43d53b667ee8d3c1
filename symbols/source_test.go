package symbols_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
	"golang.org/x/text/encoding/unicode"
)

const (
	mainText = "int util(void);\nint main(void) { return util(); }\n"
	utilText = "int util(void) { return 0; }\n"
)

// buildIn compiles two files as if in the folder compDir.
func buildIn(t *testing.T, compDir, flags string) string {
	t.Helper()
	return fixture.BuildFiles(t, map[string]string{"src/main.c": mainText, "src/lib/main.c": utilText},
		fmt.Sprintf("$CC %s '-fdebug-compilation-dir=%s' src/main.c src/lib/main.c -o app.wasm", flags, compDir)) + "/app.wasm"
}

func checkout(t *testing.T, files map[string]string) symbols.Search {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		writeFile(t, dir+"/"+name, []byte(text))
	}
	return symbols.Search{Folders: []string{FolderURL(dir)}}
}

// readSource opens the module as if from bytes, so that nothing is found beside it.
func readSource(t *testing.T, module string, search symbols.Search, suffix string) (*symbols.Source, error) {
	t.Helper()
	m := openModule(t, module, symbols.Options{URL: "wasm://wasm/1", Search: search})
	path, err := m.MatchSource(suffix)
	if err != nil {
		t.Fatal(err)
	}
	return m.ReadSource(t.Context(), path)
}

func TestSourcesAreFoundWhateverTheCompilationFolder(t *testing.T) {
	for _, compDir := range []string{"//a b", `C:\src`, "..", ".", "/sandbox/execroot/_main/", "/50%/#1?"} {
		for _, root := range []string{"", "projects/app/"} {
			search := checkout(t, map[string]string{root + "src/main.c": mainText, root + "src/lib/main.c": utilText})
			for suffix, want := range map[string]string{"src/main.c": mainText, "lib/main.c": utilText} {
				if source, err := readSource(t, buildIn(t, compDir, "-g"), search, suffix); err != nil || string(source.Text) != want {
					t.Errorf("%s built in %q, under %q: %v, %v", suffix, compDir, root, source, err)
				}
			}
		}
	}
}

func TestAFileOfTheSameNameIsNotTakenForAMissingOne(t *testing.T) {
	for _, name := range []string{"main.c", "src/main.c"} {
		_, err := readSource(t, buildIn(t, "/build", "-gdwarf-4"), checkout(t, map[string]string{name: mainText}), "lib/main.c")
		var missing *symbols.MissingError
		if !errors.As(err, &missing) || !slices.Contains(missing.Tried, "/build/src/lib/main.c") {
			t.Errorf("with %s: %v", name, err)
		}
	}
	_, err := readSource(t, buildIn(t, "/build", "-gdwarf-4"), checkout(t, map[string]string{"src/lib/main.c": utilText}), "src/main.c")
	if !errors.As(err, new(*symbols.MissingError)) {
		t.Errorf("with only the deeper file: %v", err)
	}
}

func TestPathMaps(t *testing.T) {
	dir := symbols.DisplayURL(checkout(t, map[string]string{"main.c": mainText}).Folders[0])
	for _, rule := range []string{`C:\src\src=` + dir, "C:/src/src/=" + strings.TrimSuffix(dir, "/")} {
		pathMap, err := symbols.ParsePathMap(rule)
		if err != nil {
			t.Fatal(err)
		}
		search := symbols.Search{SourceMap: []symbols.PathMap{{From: "C:/src/s", To: "/not/a/whole/name"}, pathMap}}
		if source, err := readSource(t, buildIn(t, `C:\src`, "-g"), search, dir+"main.c"); err != nil || string(source.Text) != mainText {
			t.Errorf("%s: %v, %v", rule, source, err)
		}
	}
}

func TestChecksumShowsAChangedSource(t *testing.T) {
	for text, changed := range map[string]bool{
		mainText: false,
		strings.ReplaceAll(mainText, "\n", "\r\n"): false,
		"// a new first line\n" + mainText:         true,
	} {
		source, err := readSource(t, buildIn(t, "/build", "-gdwarf-5"), checkout(t, map[string]string{"src/main.c": text}), "src/main.c")
		if err != nil || source.Changed != changed {
			t.Errorf("%q: %+v, %v", text, source, err)
		}
	}
}

func TestEmbeddedSourceComesFirst(t *testing.T) {
	source, err := readSource(t, buildIn(t, "/build", "-gdwarf-5 -gembed-source"), checkout(t, map[string]string{"src/main.c": "edited"}), "src/main.c")
	if err != nil || string(source.Text) != mainText {
		t.Errorf("%+v, %v", source, err)
	}
}

func TestWithoutAChecksumASourceNewerThanItsModuleHasChanged(t *testing.T) {
	built := time.Now().Add(-time.Hour)
	for _, c := range []struct {
		name, flags, url string
		edited           time.Duration // after the build
		rebuilt, changed bool
	}{
		{name: "older", flags: "-gdwarf-4", edited: -time.Minute},
		{name: "newer", flags: "-gdwarf-4", edited: time.Minute, changed: true},
		{name: "newer, from bytes", flags: "-gdwarf-4", url: "wasm://wasm/1", edited: time.Minute, changed: true},
		{name: "newer, with the same checksum", flags: "-gdwarf-5", edited: time.Minute},
		{name: "rebuilt, and not edited", flags: "-gdwarf-4", edited: -time.Minute, rebuilt: true},
		{name: "edited and rebuilt while it runs", flags: "-gdwarf-4", edited: time.Minute, rebuilt: true, changed: true},
	} {
		running := buildIn(t, "/build", c.flags)
		dir := copyFiles(t, running, "app.wasm")
		writeFile(t, dir+"/src/main.c", []byte(mainText))
		if err := errors.Join(os.Chtimes(dir+"/app.wasm", built, built), os.Chtimes(dir+"/src/main.c", built, built.Add(c.edited))); err != nil {
			t.Fatal(err)
		}
		if c.rebuilt {
			writeFile(t, dir+"/app.wasm", fixture.Read(t, buildIn(t, "/other", c.flags)))
		}
		m := openModule(t, running, symbols.Options{
			URL: cmp.Or(c.url, symbols.FileURL(dir+"/app.wasm")), PageURL: symbols.FileURL(dir + "/main.js"),
			Started: func() time.Time { return built.Add(time.Second) },
		})
		if source, err := m.ReadSource(t.Context(), "/build/src/main.c"); err != nil || source.Changed != c.changed {
			t.Errorf("%s: %+v, %v", c.name, source, err)
		}
	}
}

func TestSourcesInUTF16AreText(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(mainText)
		source, err := readSource(t, buildIn(t, "/build", "-gdwarf-5"), checkout(t, map[string]string{"src/main.c": saved}), "src/main.c")
		if err != nil || string(source.Text) != mainText || source.Changed {
			t.Errorf("%+v, %v", source, err)
		}
	}
}

func TestAPathFromTheWorkingFolderIsNotAmbiguous(t *testing.T) {
	files := map[string]string{"app/src/lib.c": mainText, "app/vendor/util/src/lib.c": utilText}
	for _, flags := range []string{"", "-fdebug-compilation-dir=/elsewhere"} {
		dir := fixture.BuildFiles(t, files, "cd app; $CC -g "+flags+" src/lib.c vendor/util/src/lib.c -o ../app.wasm")
		for _, c := range []struct{ folder, typed, want string }{
			{"app", "src/lib.c", "/src/lib.c"},
			{"app", "./src/lib.c", "/src/lib.c"},
			{"app/src", "lib.c", "/src/lib.c"},
			{"app/vendor/util", "src/lib.c", "/vendor/util/src/lib.c"},
			{"app/vendor", "src/lib.c", ""},
		} {
			m := openModule(t, dir+"/app.wasm", symbols.Options{Search: symbols.Search{Folders: []string{FolderURL(dir, c.folder)}}})
			got, err := m.MatchSource(c.typed)
			got = strings.TrimPrefix(strings.TrimPrefix(got, dir+"/app"), "/elsewhere")
			if got != c.want {
				t.Errorf("%s from %s, built with %q: %q, %v", c.typed, c.folder, flags, got, err)
			}
		}
	}
}

func TestAFullPathOnThisDiskMeansTheSourceThatIsThere(t *testing.T) {
	for _, compDir := range []string{"/built/elsewhere", "."} {
		search := checkout(t, map[string]string{"src/main.c": mainText, "src/lib/main.c": utilText, "other/src/main.c": "int other;\n"})
		root := symbols.DisplayURL(search.Folders[0])
		if err := os.Symlink(root+"src", root+"linked"); err != nil {
			t.Fatal(err)
		}
		m := openModule(t, buildIn(t, compDir, "-g"), symbols.Options{URL: "wasm://wasm/1", Search: search})
		for file, want := range map[string]string{"src/main.c": "src/main.c", "src/lib/main.c": "src/lib/main.c", "linked/main.c": "src/main.c"} {
			if got, err := m.MatchSource(root + file); err != nil || !strings.HasSuffix(got, want) {
				t.Errorf("built in %s, %s is taken for %q: %v", compDir, file, got, err)
			}
		}
		if got, err := m.MatchSource(root + "other/src/main.c"); err == nil {
			t.Errorf("built in %s, another project's file is taken for %s", compDir, got)
		}
	}
}
