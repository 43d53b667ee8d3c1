package debuginfo_test

import (
	"io/fs"
	"maps"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

func FuzzUnits(f *testing.F)  { fuzzSections(f, "info", "abbrev") }
func FuzzLines(f *testing.F)  { fuzzSections(f, "line", "line_str") }
func FuzzLists(f *testing.F)  { fuzzSections(f, "ranges", "loc") }
func FuzzLists5(f *testing.F) { fuzzSections(f, "rnglists", "loclists") }

// FuzzPublicNames replaces the index that tells which split units to fetch for a name.
func FuzzPublicNames(f *testing.F) {
	indexes := []string{".debug_gnu_pubnames", ".debug_gnu_pubtypes", ".debug_names"}
	modules := map[string]*objfile.Wasm{}
	for i, name := range indexes {
		flags := map[bool]string{true: "-gdwarf-5 -gsplit-dwarf -gpubnames", false: "-gdwarf-4 -gsplit-dwarf -ggnu-pubnames"}[name == ".debug_names"]
		modules[name] = buildTypes(f, flags)
		index, err := modules[name].Custom(name).All()
		if err != nil || len(index) == 0 {
			f.Fatalf("the module has no %s: %v", name, err)
		}
		f.Add(uint8(i), index)
	}
	f.Fuzz(func(t *testing.T, which uint8, index []byte) {
		replaced := indexes[int(which)%len(indexes)]
		info, err := debuginfo.Open(func(name string) objfile.Data {
			if name == replaced {
				return objfile.FromBytes(index)
			}
			return modules[replaced].Custom(name)
		}, debuginfo.Options{Split: noSplitFiles{}})
		if err != nil {
			t.Fatalf("a damaged index cost the module its DWARF: %v", err)
		}
		findOfEveryKind(info)
	})
}

type noSplitFiles struct{}

func (noSplitFiles) Package(*debuginfo.Info) *debuginfo.Package { return nil }

func (noSplitFiles) File(debuginfo.SplitRef, func(debuginfo.Sections) error) error {
	return fs.ErrNotExist
}

// fuzzSections replaces two sections of a real module and then asks for everything.
func fuzzSections(f *testing.F, first, second string) {
	first, second = ".debug_"+first, ".debug_"+second
	var modules []map[string][]byte
	for i, flags := range []string{"-O2 -gdwarf-4", "-O2 -gdwarf-5", "-gdwarf-5 -fdebug-types-section"} {
		sections := map[string][]byte{}
		for _, s := range buildTypes(f, flags).Sections {
			sections[s.Name], _ = s.Data.All()
		}
		modules = append(modules, sections)
		f.Add(uint8(i), sections[first], sections[second])
	}
	f.Fuzz(func(t *testing.T, module uint8, a, b []byte) {
		sections := maps.Clone(modules[int(module)%len(modules)])
		sections[first], sections[second] = a, b
		info, err := debuginfo.Open(func(name string) objfile.Data {
			data := objfile.FromBytes(sections[name])
			return objfile.FromReader(data, data.Size())
		}, debuginfo.Options{})
		if err == nil {
			exercise(t, info)
		}
	})
}

func exercise(t *testing.T, info *debuginfo.Info) {
	for _, u := range info.AllUnits() {
		exerciseEntry(t, u.Root())
		for _, f := range u.Functions() {
			for _, r := range f.Ranges {
				if r.Low >= r.High || f.ScopeAt(r.Low) == nil {
					t.Errorf("range %v has no scope", r)
				}
				if line, ok := info.LineAt(r.Low); ok && !line.Contains(r.Low) {
					t.Errorf("the line at %#x is %v", r.Low, line.Range)
				}
			}
		}
	}
	for _, file := range info.Files() {
		for _, number := range info.LineNumbers(file) {
			if len(info.LinesOf(file, number)) == 0 {
				t.Errorf("line %d is listed but has no code", number)
			}
		}
	}
	findOfEveryKind(info)
}

func findOfEveryKind(info *debuginfo.Info) {
	for _, kind := range []debuginfo.NameKind{debuginfo.NameType, debuginfo.NameFunction, debuginfo.NameVariable, debuginfo.NameEnumerator} {
		for e := range info.Find(kind, "outer::Holder", nil) {
			e.QualifiedName()
		}
	}
}

func exerciseEntry(t *testing.T, e debuginfo.Entry) {
	e.QualifiedName()
	e.Declared()
	locations, _ := e.Locations(debuginfo.AttrLocation)
	for _, location := range locations {
		if location.Low >= location.High {
			t.Errorf("location %v is empty", location.Range)
		}
	}
	typ := e.AsType().Underlying()
	if size, _ := typ.Size(); typ.Align() < 1 || size < 0 {
		t.Errorf("alignment %d, size %d", typ.Align(), size)
	}
	typ.Name()
	typ.Variants()
	typ.Enumerators()
	for child := range e.Children() {
		exerciseEntry(t, child)
	}
}
