package page

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

const (
	// valueLines is how far above the current line values are shown.
	valueLines = 40
	// maxValueRunes shortens a value that is shown beside a line.
	maxValueRunes = 48
)

// names tells whether a name on some line of the source is what the paused frame means by it. The
// same name in another function or block is another variable, and must not get this one's value.
type names struct {
	*function
	source *text
	scope  *debuginfo.Scope // the innermost at the pause
	line   int
}

// function is what stays the same while a user steps through one.
type function struct {
	call         *debuginfo.Scope
	first, last  int
	ownLines     map[int]bool
	declarations map[string][]declaration
}

type declaration struct {
	scope *debuginfo.Scope
	line  int
}

// namesAt returns nil where DWARF does not describe the frame's function.
func namesAt(module *symbols.Module, frame *debugger.Frame, source *text, before *names) *names {
	calls := module.Frames(frame.Offset)
	if frame.InlineIndex >= len(calls) || calls[frame.InlineIndex].Scope == nil {
		return nil
	}
	n := &names{source: source, scope: calls[frame.InlineIndex].Scope, line: frame.Line}
	if before != nil && before.call == n.scope.Call() && before.source == source {
		n.function = before.function
	} else {
		n.function = describeFunction(module, n.scope.Call(), frame)
	}
	return n
}

func describeFunction(module *symbols.Module, call *debuginfo.Scope, frame *debugger.Frame) *function {
	f := &function{call: call, first: frame.Line, last: frame.Line, ownLines: map[int]bool{}, declarations: map[string][]declaration{}}
	if declared := call.Entry.Declared(); declared.Line > 0 && module.Path(declared.File) == frame.File {
		f.first = min(f.first, declared.Line)
		f.ownLines[declared.Line] = true
	}
	own, callees := module.ScopeSpans(call), module.CalleeSpans(call)
	for _, row := range module.BodyLines(frame.Offset) {
		if row.File == frame.File && covers(own, row.Start) && !covers(callees, row.Start) {
			f.ownLines[row.Line], f.last = true, max(f.last, row.Line)
		}
	}
	f.declare(call)
	return f
}

// covers needs spans that are in order.
func covers(spans []symbols.Span, offset objfile.CodeOffset) bool {
	_, found := slices.BinarySearchFunc(spans, offset, func(span symbols.Span, offset objfile.CodeOffset) int {
		if span.Contains(offset) {
			return 0
		}
		return int(span.Start) - int(offset) | 1
	})
	return found
}

func (f *function) declare(scope *debuginfo.Scope) {
	for e := range scope.Entry.Children() {
		if e.Tag() == debuginfo.TagVariable || e.Tag() == debuginfo.TagFormalParameter {
			f.declarations[e.Name()] = append(f.declarations[e.Name()], declaration{scope, e.Declared().Line})
		}
	}
	for _, block := range scope.Children {
		if !block.IsCall() {
			f.declare(block)
		}
	}
}

// isOwnLine leaves out the lines of a closure or a local function, which have code, but not this one's.
func (n *names) isOwnLine(line int) bool {
	if line < n.first || line > n.last {
		return false
	}
	if line == n.line || n.ownLines[line] {
		return true
	}
	_, hasCode := slices.BinarySearch(n.source.codeLines(), line)
	return !hasCode
}

// visible finds the declaration that a name stands for at the pause.
func (n *names) visible(name string) (declaration, bool) {
	for scope := n.scope; ; scope = scope.Parent {
		for _, d := range slices.Backward(n.declarations[name]) {
			if d.scope == scope && d.line <= n.line {
				return d, true
			}
		}
		if scope == n.call {
			return declaration{}, false
		}
	}
}

// means reports that a name on a line surely is the same thing as at the pause.
func (n *names) means(name string, line int) bool {
	all := n.declarations[name]
	if !n.isOwnLine(line) || len(all) == 0 {
		return n.isOwnLine(line)
	}
	meant, ok := n.visible(name)
	if !ok || line < meant.line || line > n.line && len(all) > 1 {
		return false
	}
	return line == n.line || !slices.ContainsFunc(all, func(d declaration) bool { return meant.line < d.line && d.line <= line })
}

func (n *names) allVisible(expression string, line int) bool {
	return !slices.ContainsFunc(namesIn(expression), func(name string) bool { return !n.means(name, line) })
}

type valueMark struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// values puts each variable's present value beside the last line, up to the current one, that names it.
func (n *names) values(frame *debugger.Frame) (marks []valueMark) {
	if n == nil {
		return nil
	}
	scope, err := frame.Scope()
	if err != nil {
		return nil
	}
	pending := map[string]dwarfeval.Variable{}
	for _, variable := range scope.Variables() {
		// On the line of its declaration, a local holds nothing yet.
		if d, ok := n.visible(variable.Name); ok && (d.line < n.line || variable.Kind == dwarfeval.Argument) {
			pending[variable.Name] = variable
		}
	}
	for line := n.line; line > n.line-valueLines && line >= n.first && len(pending) > 0; line-- {
		var parts []string
		for _, name := range namesIn(n.source.line(line)) {
			if variable, ok := pending[name]; ok && n.means(name, line) {
				delete(pending, name)
				parts = appendValue(parts, scope.Read(variable))
			}
		}
		if parts != nil {
			marks = append(marks, valueMark{line, strings.Join(parts, ", ")})
		}
	}
	return marks
}

func appendValue(parts []string, value *dwarfeval.Value) []string {
	snapshot := value.Snapshot(dwarfeval.SnapshotOptions{})
	if snapshot.Error != "" {
		return parts
	}
	if runes := []rune(snapshot.Value); len(runes) > maxValueRunes {
		snapshot.Value = string(runes[:maxValueRunes]) + "…"
	}
	return append(parts, value.Name+" = "+snapshot.Marked())
}
