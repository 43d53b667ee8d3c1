package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// producers names the tools. The units know every compiler; the producers section lists only
// one version of each, but also knows the tools that ran later.
func producers(m *symbols.Module) []Finding {
	compilers := map[string]bool{}
	if m.Info != nil {
		for _, u := range m.Info.Units() {
			tool, _, _ := strings.Cut(u.Producer(), " (http") // a repository and commit follow
			compilers[tool] = true
		}
		delete(compilers, "")
	}
	tools := slices.Sorted(maps.Keys(compilers))
	for _, p := range m.Wasm.Producers() {
		version, _, _ := strings.Cut(p.Version, " (")
		if p.Field != "language" && !slices.ContainsFunc(tools[:len(compilers)], func(tool string) bool { return strings.Contains(tool, p.Name) }) {
			tools = append(tools, strings.TrimSpace(p.Name+" "+version))
		}
	}
	if isEmscripten(m.Wasm) {
		tools = append(tools, "Emscripten")
	}
	if len(tools) == 0 {
		tools = []string{"not recorded"}
	}
	const most = 12
	return []Finding{{Severity: OK, Topic: TopicProducers, Message: strings.Join(tools[:min(most, len(tools))], ", ")}}
}

// isEmscripten goes by the runtime's functions, since emcc removes the producers section.
func isEmscripten(w *objfile.Wasm) bool {
	iface, _ := w.Interface()
	return slices.ContainsFunc(iface.Exports, func(e objfile.Export) bool { return strings.Contains(e.Name, "emscripten_") }) ||
		slices.ContainsFunc(iface.Imports, func(i objfile.Import) bool { return strings.Contains(i.Name, "emscripten_") })
}

func hasProducer(w *objfile.Wasm, match func(objfile.Producer) bool) bool {
	return slices.ContainsFunc(w.Producers(), match)
}

// withoutDWARF says why there is no DWARF, as far as the module shows it.
func withoutDWARF(m *symbols.Module) Finding {
	_, isMissing := errors.AsType[*symbols.MissingError](m.NoLines)
	switch {
	case errors.Is(m.NoLines, symbols.ErrOnlySourceMap): // The host reads the map itself.
		return fromError(Warning, TopicVariables, m.NoLines)
	case isMissing:
		return fromError(Error, TopicSideFiles, m.NoLines)
	case errors.Is(m.NoInfo, symbols.ErrOnlySourceMap):
		return fromError(Error, TopicSourceMap, m.NoLines)
	case !errors.Is(m.NoInfo, symbols.ErrNoDebugInfo):
		return fromError(Error, TopicDWARF, m.NoInfo)
	}
	f := Finding{Severity: Error, Topic: TopicDWARF}
	orName := ", or keep an unstripped build and " + m.Advice().DebugFile
	switch w := m.Wasm; {
	case hasProducer(w, func(p objfile.Producer) bool { return p.Name == "wasm-bindgen" }):
		f.Message = "there is no DWARF: wasm-bindgen removes it unless told to keep it"
		f.Remedy = "build with debug = true in the Cargo profile, and run wasm-bindgen with --keep-debug (wasm-pack: dwarf-debug-info = true)"
	case isEmscripten(w):
		f.Message = "there is no DWARF: emcc removes it when linking unless -g is given then too, even if the objects were compiled with -g"
		f.Remedy = "pass -g both when compiling and when linking (-g1 and -g2 keep only names)" + orName
	case hasProducer(w, func(p objfile.Producer) bool { return p.Name == "Rust" }):
		f.Message = "there is no DWARF: the Rust build made none, or it was stripped"
		f.Remedy = "set debug = true and strip = false in the Cargo profile (rustc -g), and give wasm-opt -g" + orName
	case hasProducer(w, func(p objfile.Producer) bool { return p.Field == "language" }):
		// LLVM learns the language from debug info, so it records one only under -g.
		f.Message = "there is no DWARF, although code was compiled with -g: it was stripped when linking or afterwards"
		f.Remedy = "link with -g and without -s, --strip-debug or --strip-all, and give wasm-opt -g" + orName
	default:
		f.Message = "there is no DWARF"
		f.Remedy = "pass -g both when compiling and when linking (Zig: -fno-strip)" + orName
	}
	return f
}

// onlyMapped says why a module whose lines come from a source map has no variables.
func onlyMapped(m *symbols.Module) []Finding {
	if m.NoInfo == nil {
		return []Finding{{Warning, TopicVariables, "a tool that ran after the linker wiped the code addresses from the DWARF", "leave that tool out to see variables"}}
	}
	return []Finding{fromError(Warning, TopicVariables, m.NoInfo)}
}

func mapLines(m *symbols.Module) []Finding {
	bodies, _ := m.Wasm.Bodies()
	findings := []Finding{
		{Severity: OK, Topic: TopicSourceMap, Message: cmp.Or(symbols.DisplayURL(m.MapURL), "the chosen file") + " fits the code"},
		{Severity: OK, Topic: TopicLines, Message: share(m.Map.Functions, len(bodies), "functions") +
			" have lines; code that was inlined has its own line under its caller's name"},
	}
	if m.Map.Mixed > 0 {
		findings = append(findings, Finding{Warning, TopicLines,
			fmt.Sprintf("functions without lines, because the map mixes in those of another copy of an inline function or template: %d", m.Map.Mixed),
			"compile all files at one optimisation level, or use DWARF (-g)"})
	}
	return findings
}

func dwarfKind(m *symbols.Module) Finding {
	var versions []string
	split := 0
	for _, u := range m.Info.Units() {
		if version := fmt.Sprint(u.Version()); !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
		if _, isSplit := u.Split(); isSplit {
			split++
		}
	}
	slices.Sort(versions)
	where := "embedded in the module"
	if m.DebugWasm != m.Wasm {
		where = strings.TrimSpace("in the side file " + symbols.DisplayURL(m.DebugURL))
	}
	message := fmt.Sprintf("DWARF %s, %s; compile units: %d", strings.Join(versions, " and "), where, len(m.Info.Units()))
	if split > 0 {
		message += fmt.Sprintf(", of which split: %d", split)
	}
	if id := m.Wasm.BuildID(); id != nil {
		message += fmt.Sprintf("; build_id %.32x", id)
	}
	return Finding{Severity: OK, Topic: TopicDWARF, Message: message}
}

func recovered() Finding {
	return Finding{
		Note, TopicCode,
		"compacted, with DWARF for the expanded code: offsets are recovered, and the few instructions where that is ambiguous have no line",
		"for exact offsets keep the code section in the debug file, or shrink the module with `wasmscope compact` instead of the linker",
	}
}

func codeForm(ctx context.Context, m *symbols.Module) Finding {
	switch mapping, _ := m.Mapping(); mapping {
	case symbols.MappingRecovered:
		return recovered()
	case symbols.MappingTwin:
		return Finding{Severity: OK, Topic: TopicCode, Message: "compacted, and mapped exactly through its twin, the debug file"}
	}
	bodies, _ := m.Wasm.Bodies()
	padding := 0
	for i := 0; i < len(bodies) && ctx.Err() == nil; i++ {
		d := m.Wasm.Decode(bodies[i])
		for d.Next() {
			for _, imm := range d.Immediates {
				padding += int(imm.Width - imm.MinimalWidth())
			}
		}
		if d.Err() != nil {
			message := fmt.Sprintf("function %d cannot be decoded: %v", m.Wasm.FunctionIndex(bodies[i]), d.Err())
			return Finding{Warning, TopicDamage, message, "build the module again, without experimental WebAssembly features"}
		}
	}
	if padding == 0 {
		return Finding{Severity: OK, Topic: TopicCode, Message: "compacted, and the DWARF was updated to match"}
	}
	message := fmt.Sprintf("expanded, as the linker wrote it: %s are LEB padding, which `wasmscope compact` can remove", share(padding, int(m.Wasm.Code().Size()), "bytes"))
	return Finding{Severity: OK, Topic: TopicCode, Message: message}
}

func names(m *symbols.Module) []Finding {
	switch {
	case m.Wasm.Custom("name").Size() > 0 && m.Info == nil:
		return []Finding{{Severity: OK, Topic: TopicNames, Message: "the name section gives function names, for stack traces and function breakpoints"}}
	case m.Wasm.Custom("name").Size() == 0 && m.Info == nil:
		return []Finding{{Warning, TopicNames, "there is no name section either, so only exported functions have names",
			"link with --strip-debug instead of --strip-all (emcc: --profiling-funcs) to keep them"}}
	}
	return nil
}

// problems reports the missing files and the damage that have been met so far.
func problems(m *symbols.Module) (findings []Finding) {
	var missing, damaged []error
	for _, err := range m.Info.Problems() {
		if file := new(symbols.MissingError); errors.As(err, &file) {
			missing = append(missing, err)
		} else {
			damaged = append(damaged, err)
		}
	}
	if len(missing) > 0 {
		f := fromError(Warning, TopicSideFiles, missing[0])
		f.Message += andOthers(len(missing)-1) + "; those units have lines but no variables"
		findings = append(findings, f)
	}
	const rebuild = "build again, and leave out the tools that run after the linker, such as wasm-opt and wasm-bindgen, to find the one at fault"
	if len(damaged) > 0 {
		findings = append(findings, Finding{Warning, TopicDamage, damaged[0].Error() + andOthers(len(damaged)-1), rebuild})
	}
	if _, misfits := m.Mapping(); misfits > 0 {
		findings = append(findings, Finding{Warning, TopicDamage, fmt.Sprintf("functions whose addresses fit no code, and so have no lines: %d", misfits), rebuild})
	}
	return findings
}

func andOthers(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(", and %d more like it", n)
}

// maxSourcesChecked bounds the files that are sought, each of which may cost several requests.
const maxSourcesChecked = 2000

func sources(ctx context.Context, m *symbols.Module) (findings []Finding) {
	paths := slices.DeleteFunc(m.OwnSources(), func(path string) bool { return strings.HasSuffix(path, ">") }) // such as <stdin>
	paths = paths[:min(len(paths), maxSourcesChecked)]
	var missing, changed []string
	for _, path := range paths {
		if source, err := m.ReadSource(ctx, path); err != nil {
			missing = append(missing, path)
		} else if source.Changed {
			changed = append(changed, path)
		}
	}
	found := share(len(paths)-len(missing), len(paths), "source files") + " were found, not counting the toolchain's"
	if len(missing) > 0 {
		findings = append(findings, Finding{Warning, TopicSources, found + "; missing: " + some(missing),
			m.Advice().Sources + "; -gdwarf-5 -gembed-source puts them in the module"})
	} else if len(paths) > 0 {
		findings = append(findings, Finding{Severity: OK, Topic: TopicSources, Message: found})
	}
	if len(changed) > 0 {
		findings = append(findings, Finding{Warning, TopicSources, "changed since the build, so their lines may be off: " + some(changed),
			"build again, or check out the revision that was built"})
	}
	return findings
}

// renumberedLocals says whether an optimiser has spoiled the locations of variables.
func renumberedLocals(m *symbols.Module) []Finding {
	if !trust.NewProgram(m).LocalsRenumbered() {
		return nil
	}
	return []Finding{{
		Warning, TopicVariables,
		"wasm-opt renumbered the locals without updating the DWARF: variables in memory are still found, but most that the compiler optimised into locals are withheld",
		skipWasmOpt,
	}}
}
