package diagnose

import (
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/internal/warmup"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Emscripten's sanitizers name the script where other traces have the module:
//
//	#1 0x00000c9b in main+0xc9b (/app/main.js+0xc9b)
//	SUMMARY: AddressSanitizer: heap-use-after-free (/app/main.js+0xc97) in main+0xc97
var (
	sanitizerFrame   = warmup.Regexp(`#\d+ +0x[0-9a-f]+ +((?:in (.+?)(?:\+0x[0-9a-f]+)? )?(\(([^()]*)\+0x([0-9a-f]+)\)))`)
	sanitizerSummary = warmup.Regexp(`SUMMARY: \w+Sanitizer: \S+ (\([^()]*\+0x([0-9a-f]+)\)(?: in .*\+0x[0-9a-f]+)?)`)
)

// sanitizerStyle is the separator of a sanitizer's frames.
const sanitizerStyle = " "

// parseSanitizerFrame reads a line of a sanitizer's report. JavaScript's frames have the address's top bit set.
func parseSanitizerFrame(line string) (traceFrame, bool) {
	if !strings.Contains(line, "+0x") {
		return traceFrame{}, false
	}
	at := sanitizerFrame().FindStringSubmatchIndex(line)
	if at == nil {
		return traceFrame{}, false
	}
	group := func(n int) string { return line[max(0, at[2*n]):max(0, at[2*n+1])] }
	offset, err := strconv.ParseInt(group(5), 16, 32)
	return traceFrame{
		start: at[2], end: at[3], name: group(2), location: group(3), url: group(4),
		separator: sanitizerStyle, function: -1, offset: objfile.FileOffset(offset),
	}, err == nil && group(4) != "JavaScript"
}

// withSummaryPlace gives a report's last line the source of one of the frames before it.
func withSummaryPlace(line string, before map[objfile.FileOffset][]symbols.Frame) string {
	const stepBack = 4 // The sanitizer takes a frame's address for that of the next instruction.
	if !strings.Contains(line, "SUMMARY: ") {
		return line
	}
	at := sanitizerSummary().FindStringSubmatchIndex(line)
	if at == nil {
		return line
	}
	offset, _ := strconv.ParseInt(line[at[4]:at[5]], 16, 32)
	calls := before[objfile.FileOffset(offset+stepBack)]
	if len(calls) == 0 || calls[0].Line == 0 {
		return line
	}
	call := calls[0]
	return line[:at[2]] + oneLine(symbols.Place(call.File, call.Line, call.Column)+" in "+call.Function) + line[at[3]:]
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }
