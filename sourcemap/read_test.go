package sourcemap_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/sourcemap"
	"github.com/wasmscope/wasmscope/symbols"
	"pgregory.net/rapid"
)

func built(t testing.TB, name string) (*objfile.Wasm, []byte) {
	dir := fixture.Build(t, "testdata", ". ./build.sh")
	return fixture.Wasm(t, dir, name+".wasm"), fixture.Read(t, dir, name+".wasm.map")
}

func read(text []byte, module *objfile.Wasm) (*sourcemap.Table, error) {
	return sourcemap.Read(text, module, path.Base)
}

func TestEveryLineIsTheDWARFs(t *testing.T) {
	for name, mixed := range map[string]bool{"plain": false, "copies-O0": false, "copies-O2": true, "copies-O2-swapped": true} {
		module, text := built(t, name)
		table, err := read(text, module)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		dwarf, _ := symbols.Open(t.Context(), module.Data, symbols.Options{})
		compared := 0
		for line := range table.LinesIn(debuginfo.Everywhere) {
			want, _ := dwarf.Info.LineAt(line.Low)
			if want.Line == 0 { // The map leaves out such rows, but for a function's last.
				continue
			}
			compared++
			if line.File.Path != path.Base(want.File.Path) || line.Line != want.Line || line.Column != max(want.Column, 1) {
				t.Errorf("%s: %#x is at %v:%d:%d, want %v:%d:%d", name, line.Low, line.File.Path, line.Line, line.Column, want.File.Path, want.Line, want.Column)
			}
			if body, _ := module.BodyAt(objfile.CodeOffset(line.Low)); objfile.CodeOffset(line.High) > body.End {
				t.Errorf("%s: the line at %#x reaches into the next function", name, line.Low)
			}
		}
		if compared < 20 || mixed != (table.Mixed > 0) {
			t.Errorf("%s: %d lines were compared, and %d functions are mixed", name, compared, table.Mixed)
		}
	}
}

func TestTheMapOfAnotherBuildIsRefused(t *testing.T) {
	names := []string{"plain", "edited", "optimised", "copies-O0", "copies-O2", "copies-O2-swapped"}
	for _, moduleName := range names {
		for _, mapName := range names {
			module, _ := built(t, moduleName)
			_, text := built(t, mapName)
			if _, err := read(text, module); errors.Is(err, sourcemap.ErrAnotherBuild) != (moduleName != mapName) {
				t.Errorf("%s with the map of %s: %v", moduleName, mapName, err)
			}
		}
	}
}

// withField returns a map in which one field has been replaced.
func withField(text []byte, name string, change func(old any) any) []byte {
	var fields map[string]any
	_ = json.Unmarshal(text, &fields)
	fields[name] = change(fields[name])
	changed, _ := json.Marshal(fields)
	return changed
}

func TestDamageIsRefusedWithItsReason(t *testing.T) {
	module, text := built(t, "optimised")
	appended := func(more string) []byte {
		return withField(text, "mappings", func(old any) any { return fmt.Sprint(old, more) })
	}
	for want, damaged := range map[string][]byte{
		"not a source map":       []byte("<!doctype html>"),
		"unexpected end":         text[:len(text)/2],
		"version 3":              withField(text, "version", func(any) any { return 2 }),
		"maps no code":           withField(text, "mappings", func(any) any { return "" }),
		"of a script":            appended(";AAAA"),
		"not base64":             appended(",A!AA"),
		"wrong number of fields": appended(",AA"),
		"is not listed":          withField(text, "sources", func(any) any { return []string{"app.c"} }),
		"out of range":           withField(text, "mappings", func(old any) any { return strings.Replace(fmt.Sprint(old), ",", ",AA/////BA,", 1) }),
	} {
		if _, err := read(damaged, module); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMapsAsServersAndEditorsLeaveThem(t *testing.T) {
	module, text := built(t, "optimised")
	var indented bytes.Buffer
	_ = json.Indent(&indented, text, "", "\t")
	for _, variant := range []string{
		"\ufeff" + string(text), ")]}'\n" + string(text), strings.ReplaceAll(indented.String(), "\n", "\r\n") + "\r\n",
		string(withField(text, "sourcesContent", func(any) any { return []any{nil} })),
	} {
		if _, err := read([]byte(variant), module); err != nil {
			t.Errorf("%.20q: %v", variant, err)
		}
	}
}

func TestBothDirectionsAgree(t *testing.T) {
	module, text := built(t, "optimised")
	table, err := read(text, module)
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Collect(table.LinesIn(debuginfo.Everywhere))
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.SampledFrom(all).Draw(t, "line")
		at := rapid.Uint64Range(uint64(line.Low), uint64(line.High)-1).Draw(t, "address")
		found := slices.Collect(table.LinesIn(debuginfo.Range{Low: debuginfo.Address(at), High: debuginfo.Address(at + 1)}))
		if !slices.Equal(found, []debuginfo.Line{line}) || !slices.Contains(table.LinesOf(line.File, line.Line), line) ||
			!slices.Contains(table.LineNumbers(line.File), line.Line) {
			t.Fatalf("%+v is not found both ways: %+v", line, found)
		}
	})
}

func FuzzRead(f *testing.F) {
	module, text := built(f, "copies-O2")
	f.Add(text)
	f.Add([]byte(`{"version":3,"sources":["a",""],"names":["n"],"sourceRoot":"r","sourcesContent":["x"],"mappings":"yZAAAA,C,ACAA"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		table, err := read(text, module)
		if err != nil {
			return
		}
		var end debuginfo.Address
		for line := range table.LinesIn(debuginfo.Everywhere) {
			body, _ := module.BodyAt(objfile.CodeOffset(line.Low))
			if line.Low < end || line.High <= line.Low || objfile.CodeOffset(line.High) > body.End || line.Line < 1 || line.Column < 1 {
				t.Fatalf("%+v follows %#x, in %+v", line, end, body)
			}
			end = line.High
		}
	})
}
