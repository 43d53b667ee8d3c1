package crash

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/internal/warmup"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// A sanitizer prints its report and then exits or goes on, so it never traps. The debugger stops instead in the
// functions through which every report passes, while the access is still on the stack.
const (
	summaryHook    = "__sanitizer_report_error_summary"
	undefinedHook  = "__ubsan::UndefinedBehaviorReport::UndefinedBehaviorReport"
	addressReport  = "__asan::ScopedInErrorReport::~ScopedInErrorReport"
	sanitizerDeath = "__sanitizer::Die"
)

// SanitizerSites returns where to pause a module, for [Stack.SanitizerReport]. For a module without a
// sanitizer it reads only the imports.
func SanitizerSites(m *symbols.Module) (sites []objfile.CodeOffset) {
	declared, _ := m.Wasm.Interface()
	if !slices.ContainsFunc(declared.Imports, func(i objfile.Import) bool { return strings.HasPrefix(i.Name, "_emscripten_sanitizer_") }) {
		return nil
	}
	bodies, _ := m.Wasm.Bodies()
	for _, body := range bodies {
		if symbol := m.SymbolName(m.Wasm.FunctionIndex(body)); strings.Contains(symbol, summaryHook) || strings.Contains(symbol, "UndefinedBehaviorReport") {
			if name := m.BodyName(body); name == summaryHook || name == undefinedHook {
				sites = append(sites, entry(m.Wasm, body))
			}
		}
	}
	return sites
}

// entry returns the first instruction of a function at which V8 can pause.
func entry(wasm *objfile.Wasm, body objfile.Body) objfile.CodeOffset {
	d := wasm.Decode(body)
	for d.Next() && d.Op.OpensBlock() { // This skips to the first instruction that takes a breakpoint.
	}
	return d.Offset
}

// SanitizerReport says what a sanitizer has found, at a pause at one of [SanitizerSites]. It is false for a
// note, and for the leaks at the end, which no access on the stack has caused.
func (s Stack) SanitizerReport() (Verdict, bool) {
	var text string
	var found bool
	if len(s) > 0 && s[0].name() == undefinedHook {
		text, found = s.undefinedBehaviour()
	} else if i, reporting := s.find(addressReport); reporting {
		text, found = s.addressError(i), true
	}
	return Verdict{Crash: Crash{Sanitizer, text}, Fatal: true, WillAbort: true}, found
}

// undefinedBehaviour reads the arguments of UndefinedBehaviorReport(kind, Location &, InternalScopedString &).
func (s Stack) undefinedBehaviour() (string, bool) {
	const errorLevel = 0
	args, known := s.arguments(0, 4)
	if !known {
		return "", false
	}
	// The location starts a diagnostic, whose level comes next.
	m := s[0].memory()
	level, text := m.uint(args[2]+4*m.word+8, 4), m.cString(m.pointer(args[3], 0))
	return "UndefinedBehaviorSanitizer: " + text, level == errorLevel && m.err == nil
}

var (
	colours = warmup.Regexp("\x1b\\[[0-9;]*m")
	// addressFacts are the parts of a report that say what happened, without its stacks and registers.
	addressFacts = warmup.Regexp(`(?m)ERROR: (AddressSanitizer: .*?)(?: at pc .*| in thread T.*|:)?$|^((?:READ|WRITE) of size \d+)|` +
		`^(?:Address )?(0x\w+ is located .*?)(?: \[0x.*| in frame)?$`)
)

// addressError condenses the report, which the sanitizer keeps in a buffer. Without DWARF there is only its summary.
func (s Stack) addressError(reporter int) string {
	m := s[reporter].memory()
	var facts []string
	if buffer, known := s[reporter].variable(len(s[reporter].frames())-1, "error_message_buffer"); known {
		address, _ := buffer.Uint()
		const largestReport = 1 << 16
		report := colours().ReplaceAllString(string(m.bytes(m.pointer(address, 0), min(m.pointer(address, 2), largestReport))), "")
		for _, match := range addressFacts().FindAllStringSubmatch(report[max(0, strings.LastIndex(report, "ERROR: AddressSanitizer")):], 3) {
			facts = append(facts, strings.Join(match[1:], ""))
		}
	}
	if len(facts) > 0 {
		return message([]byte(strings.Join(facts, "; ")))
	}
	if args, known := s.arguments(0, 1); known {
		summary, _, _ := strings.Cut(strings.TrimPrefix(s[0].memory().cString(args[0]), "SUMMARY: "), " (")
		return summary
	}
	return "AddressSanitizer found an error"
}
