package symbols_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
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
