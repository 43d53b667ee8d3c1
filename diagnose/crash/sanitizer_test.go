//go:build !js

package crash_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

func sanitized(t *testing.T) string {
	return fixture.Build(t, "testdata/sanitize", `
		emcc -g -fsanitize=address errors.c -o address.js
		emcc -g -fsanitize=undefined errors.c -o undefined.js
		emcc -g -fsanitize=address -Dpeek=glance -Dfew=some -O1 errors.c -o other.js`)
}

func TestSanitizersStopAtTheAccess(t *testing.T) {
	const address, undefined = "AddressSanitizer: ", "UndefinedBehaviorSanitizer: "
	for command, wants := range map[string][]want{
		"address.js freed 2":        {{crash.Sanitizer, address + "heap-use-after-free on address 0x*; READ of size 4; 0x* is located 8 bytes inside of 16-byte region", "peek", "slot=2"}},
		"address.js heap 4":         {{crash.Sanitizer, address + "heap-buffer-overflow * is located 0 bytes after 16-byte region", "peek", "slot=4"}},
		"address.js stack 4":        {{crash.Sanitizer, address + "stack-buffer-overflow *; WRITE of size 4; * in stack of thread T0 at offset *", "stack", ""}},
		"address.js double 0":       {{crash.Sanitizer, address + "attempting double-free on 0x*", "double", ""}},
		"address.js heap 3":         nil,
		"address.js leak 0":         nil,
		"undefined.js overflow 9":   {{crash.Sanitizer, undefined + "signed integer overflow: 2147483644 + 9 cannot be represented in type 'int'", "overflow", "slot=9"}},
		"undefined.js misaligned 1": {{crash.Sanitizer, undefined + "load of misaligned address 0x* which requires 4 byte alignment", "misaligned", ""}},
	} {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			run(t, launch.Options{Target: filepath.Join(sanitized(t), words[0]), Args: words[1:]}).expect(t, wants...)
		})
	}
	html := `<script>var Module = {arguments: ['freed', '1'], printErr: (line) => line.includes('ABORTING') && console.log('the end')}</script>
		<script src="address.js"></script>`
	run(t, launch.Options{Target: page(t, sanitized(t), "page.html", html)}).expect(t, want{crash.Sanitizer, address + "heap-use-after-free *", "peek", "slot=1"})
}

func TestSanitizerReportGetsItsLines(t *testing.T) {
	dir := sanitized(t)
	report := run(t, launch.Options{Target: filepath.Join(dir, "address.js"), Args: []string{"freed", "2"}}).output
	symbolize := func(name, text string) diagnose.Trace {
		m, err := symbols.Open(t.Context(), objfile.FromBytes(fixture.Read(t, dir, name)), symbols.Options{URL: "https://shop.test/address.wasm"})
		if err != nil {
			t.Fatal(err)
		}
		return diagnose.SymbolizeTrace(m, text)
	}
	source := string(fixture.Read(t, dir, "errors.c"))
	place := func(marker string) string {
		return fmt.Sprintf("%s/errors.c:%d:", dir, fixture.Line(t, source, marker))
	}
	for form, text := range map[string]string{
		"plain": report, "Windows": strings.ReplaceAll(report, "\n", "\r\n"), "JSON": fmt.Sprintf(`{"log": %q}`, report),
		"console": strings.ReplaceAll(report, "\n", "\naddress.js:1200 "),
	} {
		got := symbolize("address.wasm", text)
		for _, want := range []string{" in peek " + place("// peek"), " in main " + place("case 'f'"), " in main " + place("calloc"), "heap-use-after-free " + place("// peek")} {
			if !strings.Contains(got.Text, want) || got.Foreign > 0 {
				t.Errorf("%s: %d foreign frames, or no %q in\n%s", form, got.Foreign, want, got.Text)
			}
		}
	}
	if got := symbolize("other.wasm", report); len(got.Frames) > 0 {
		t.Errorf("another build gave\n%s", got.Text)
	}
}
