//go:build !js

package wasmscope

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/wasmscope/wasmscope"

// layers lists the top-level packages from the top down. Each may import only those after it.
var layers = []string{
	"cmd", "wasm_exec", "extension", "web", "script", "prompt", "dap", "view", "inspect", "launch", "debugger", "diagnose", "instrument",
	"dwarfeval", "compact", "symbols", "layout", "offsetmap", "sourcemap", "debuginfo", "objfile", "cdp", "examples", "",
}

// forAll are the packages below every layer.
var forAll = []string{modulePath + "/internal/qualified", modulePath + "/internal/warmup"}

// onlyImports narrows that for packages that must know less.
var onlyImports = map[string][]string{
	"cdp":       {},
	"objfile":   {},
	"debuginfo": {"objfile"},
	"dwarfeval": {"symbols", "layout", "debuginfo", "objfile"},
}

func goList(t *testing.T, env []string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func layerOf(importPath string) (string, bool) {
	rest, ours := strings.CutPrefix(importPath, modulePath)
	layer, _, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/")
	return layer, ours
}

var asWasm = []string{"GOOS=js", "GOARCH=wasm"}

func TestImportsPointDown(t *testing.T) {
	for _, env := range [][]string{nil, asWasm} {
		for _, line := range goList(t, env, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
			importer, imports, _ := strings.Cut(line, " ")
			from, _ := layerOf(importer)
			if from == "internal" || from == "bench" {
				continue
			}
			if !slices.Contains(layers, from) {
				t.Fatalf("%s is in no layer", importer)
			}
			allowed, narrowed := onlyImports[from]
			if !narrowed {
				allowed = layers[slices.Index(layers, from):]
			}
			for imported := range strings.FieldsSeq(imports) {
				if to, ours := layerOf(imported); ours && to != from && !slices.Contains(forAll, imported) && !slices.Contains(allowed, to) {
					t.Errorf("%s must not import %s", importer, imported)
				}
				if imported == "debug/dwarf" || imported == "syscall/js" && from != "wasm_exec" {
					t.Errorf("%s must not import %s", importer, imported)
				}
			}
		}
	}
}

// A pattern that is compiled as a package starts delays each start of the core: see warmup.Regexp.
func TestCoreCompilesNoPatternAsItStarts(t *testing.T) {
	eager := regexp.MustCompile(`(?m)^(var |\t)\w+ += regexp\.MustCompile\(`)
	for _, path := range goList(t, asWasm, "-deps", "-f", `{{if .Module}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`, "./wasm_exec") {
		if source, err := os.ReadFile(path); err != nil || eager.Match(source) {
			t.Errorf("%s: %v %s", path, err, eager.Find(source))
		}
	}
}

func TestCoreLeavesOutNativeCode(t *testing.T) {
	linked := goList(t, asWasm, "-deps", "./wasm_exec")
	for _, heavy := range []string{"net/http", "os/exec", "debug/elf", "go.starlark.net/starlark", modulePath + "/launch"} {
		if slices.Contains(linked, heavy) {
			t.Errorf("the wasm core links %s", heavy)
		}
	}
}
