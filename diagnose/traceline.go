package diagnose

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// maxFrameText bounds how far before its offset a frame's name and URL are sought.
const maxFrameText = 8 << 10

// traceFrame is a WebAssembly frame as some engine printed it:
//
//	at NAME (URL:wasm-function[3]:0x1a4)    V8
//	at URL:wasm-function[3]:0x1a4           V8, without a name
//	NAME@URL:wasm-function[3]:0x1a4         Firefox
//	NAME @ URL:0x1a4                        copied from the DevTools console
type traceFrame struct {
	start, end int // in the line
	name, url  string
	location   string // the URL with all that follows it
	separator  string // between name and location; "" for V8's styles
	function   int64  // -1 if not stated
	offset     objfile.FileOffset
}

// parseFrames finds the frames in a line. There are several if a logger joined a trace's lines.
func parseFrames(line string) (frames []traceFrame) {
	const marker = ":0x"
	if f, found := parseSanitizerFrame(line); found {
		return []traceFrame{f}
	}
	for from := 0; ; {
		i := strings.Index(line[from:], marker)
		if i < 0 {
			return frames
		}
		colon, digits := from+i, from+i+len(marker)
		end := len(line) - len(strings.TrimLeft(line[digits:], "0123456789abcdefABCDEF"))
		if offset, err := strconv.ParseInt(line[digits:end], 16, 64); err == nil {
			f := traceFrame{start: max(from, colon-maxFrameText), end: end, offset: objfile.FileOffset(offset)}
			if f.parseHead(line, colon) {
				frames, end = append(frames, f), f.end
			}
		}
		from = end
	}
}

// parseHead reads what stands between f.start and the colon before the offset.
func (f *traceFrame) parseHead(line string, colon int) bool {
	head, offset := line[f.start:colon], line[colon:f.end]
	var urlEnd int
	urlEnd, f.function = cutFunctionIndex(head)
	first, urlStart := 0, 0
	switch open, at := strings.LastIndex(head[:urlEnd], " ("), separatorIndex(head); {
	case open >= 0 && strings.HasPrefix(line[f.end:], ")"):
		f.end, urlStart = f.end+1, open+len(" (")
		first, f.name = cutV8Name(head[:open])
	case at >= 0 && at < len(head) && at <= urlEnd:
		f.separator = "@"
		if strings.HasPrefix(head[at:], "@ ") {
			f.separator = " @ "
		}
		urlStart = min(urlEnd, len(head)-len(strings.TrimLeft(head[at+1:], " ")))
		named := strings.TrimRight(head[:at], " \t")
		if first = nameStart(named); f.separator == "@" && len(named) < at {
			first, named = at, head[:at]
		}
		f.name = named[first:]
	default:
		urlStart = strings.LastIndexAny(head[:urlEnd], " \t\"'") + 1
		first = len(strings.TrimSuffix(head[:urlStart], "at "))
	}
	f.start, f.url, f.location = f.start+first, head[urlStart:urlEnd], head[urlStart:]+offset
	return f.function >= 0 || namesModule(f.url)
}

// cutFunctionIndex returns where the URL ends, and the index that follows it or -1.
func cutFunctionIndex(head string) (urlEnd int, index int64) {
	const marker = "wasm-function["
	if i := strings.LastIndex(head, marker); i >= 0 && strings.HasSuffix(head, "]") {
		if index, err := strconv.ParseUint(head[i+len(marker):len(head)-1], 10, 32); err == nil {
			return len(strings.TrimSuffix(head[:i], ":")), int64(index)
		}
	}
	return len(head), -1
}

// namesModule tells a module's URL, or the hash that DevTools shows for one, from other text.
func namesModule(url string) bool {
	const hashLength = 8
	_, err := strconv.ParseUint(url[max(0, len(url)-hashLength):], 16, 32)
	return strings.Contains(url, ".wasm") || len(url) >= hashLength && err == nil
}

// cutV8Name returns where "at NAME" starts, and the name.
func cutV8Name(head string) (start int, name string) {
	for i := len(head); ; {
		if i = strings.LastIndex(head[:i], "at "); i < 0 {
			start = nameStart(head)
			return start, head[start:]
		}
		if i == 0 || strings.ContainsRune(" \t\"'", rune(head[i-1])) { // not the end of "float "
			return i, head[i+len("at "):]
		}
	}
}

// separatorIndex finds the @ before a URL, which may itself hold one, as may a log's prefix.
func separatorIndex(head string) int {
	for i := len(head); ; {
		if i = strings.LastIndexByte(head[:i], '@'); i < 0 {
			return -1
		}
		rest := strings.TrimLeft(head[i+1:], "abcdefghijklmnopqrstuvwxyz-")
		isURL := strings.HasPrefix(rest, "://") || strings.HasPrefix(rest, ":http") || strings.HasPrefix(rest, ":wasm-function") ||
			strings.HasPrefix(head[i+1:], "wasm-function") || strings.HasPrefix(rest, " eval code")
		if isURL || i > 0 && strings.ContainsRune(" \t", rune(head[i-1])) && strings.HasPrefix(head[i:], "@ ") {
			return i
		}
	}
}

// nameStart returns where the function name at the end of text starts, after any log prefix.
// A C++ name has spaces inside brackets, and before its qualifiers.
func nameStart(text string) int {
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == ')' || c == '>' && strings.Contains(text[:i], "<"):
			depth++
		case c == '(' || c == '<':
			depth--
		case depth <= 0 && strings.ContainsRune(" \t\"'", rune(c)) && !strings.HasSuffix(text[:i], ")"):
			return i + 1
		}
	}
	return 0
}

// splitTrace cuts text into lines, also at the line breaks inside a JSON string, and drops the
// colours that a terminal log has.
func splitTrace(text string) (lines []string) {
	const maxQuoting = 3 // a log that holds a log that holds a trace
	text = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\r", "\n")
	for line := range strings.SplitSeq(text, "\n") {
		for i := 0; i < maxQuoting && isQuotedTrace(line); i++ {
			line = unescape(line)
		}
		lines = slices.AppendSeq(lines, strings.SplitSeq(withoutColours(line), "\n"))
	}
	return lines
}

// traceLines is splitTrace for a text that comes line by line, each with its line break.
func traceLines(text iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		for raw := range text {
			if content, ended := strings.CutSuffix(raw, "\n"); ended {
				raw = strings.TrimSuffix(content, "\r")
			}
			for _, line := range splitTrace(raw) {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// isQuotedTrace tells escapes from the backslashes of a Windows path.
func isQuotedTrace(line string) bool {
	if !strings.Contains(line, ":0x") && !strings.Contains(line, "+0x") {
		return false
	}
	quote := strings.IndexAny(line, `"'`)
	return strings.Contains(line, `\n `) || strings.Contains(line, `\n\t`) || strings.Contains(line, `:\/\/`) ||
		quote >= 0 && !strings.Contains(line, "\n") && strings.Contains(line[quote:], `\n`)
}

func unescape(line string) string {
	var out strings.Builder
	for {
		plain, escape, found := strings.Cut(line, `\`)
		if out.WriteString(plain); !found {
			return out.String()
		}
		r, _, rest, err := strconv.UnquoteChar(line[len(plain):], '"')
		if line = rest; strings.HasPrefix(escape, "/") {
			line = escape
		} else if err != nil {
			out.WriteByte('\\')
			line = escape
		} else if r != '\r' {
			out.WriteRune(r)
		}
	}
}

func withoutColours(line string) string {
	if !strings.Contains(line, "\x1b[") {
		return line
	}
	parts := strings.Split(line, "\x1b[")
	for i, part := range parts[1:] {
		if rest, isColour := strings.CutPrefix(strings.TrimLeft(part, "0123456789;"), "m"); isColour {
			parts[i+1] = rest
		} else {
			parts[i+1] = "\x1b[" + part
		}
	}
	return strings.Join(parts, "")
}
