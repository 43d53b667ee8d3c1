package sourcemap

import (
	"iter"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// Table holds the lines of a module. Its addresses are offsets in the code section, and it answers
// as debuginfo.Info does. It is safe for concurrent use.
type Table struct {
	// Functions is how many have lines. Mixed is how many more have none, because the map mixes
	// the lines of another copy of a function into theirs.
	Functions, Mixed int

	files []*debuginfo.File
	rows  []row // by address
}

// row is a stretch of one function's code that comes from one place in the source.
type row struct {
	start, end         uint32
	file, line, column int32
	endsPrologue       bool
}

func (t *Table) line(r row) debuginfo.Line {
	// A map does not tell statements from their parts, so a step may stop at any row.
	flags := debuginfo.RowIsStmt
	if r.endsPrologue {
		flags |= debuginfo.RowPrologueEnd
	}
	return debuginfo.Line{
		Range:    debuginfo.Range{Low: debuginfo.Address(r.start), High: debuginfo.Address(r.end)},
		Position: debuginfo.Position{File: t.files[r.file], Line: int(r.line), Column: int(r.column)},
		Flags:    flags,
	}
}

// Files lists the source files.
func (t *Table) Files() []*debuginfo.File { return t.files }

// LinesIn lists the lines that meet a range, by address.
func (t *Table) LinesIn(r debuginfo.Range) iter.Seq[debuginfo.Line] {
	return func(yield func(debuginfo.Line) bool) {
		first := sort.Search(len(t.rows), func(i int) bool { return debuginfo.Address(t.rows[i].end) > r.Low })
		for _, row := range t.rows[first:] {
			if debuginfo.Address(row.start) >= r.High || !yield(t.line(row)) {
				return
			}
		}
	}
}

// LinesOf returns all code that comes from one line of a file.
func (t *Table) LinesOf(file *debuginfo.File, number int) (lines []debuginfo.Line) {
	for _, r := range t.rows {
		if int(r.line) == number && t.files[r.file] == file {
			lines = append(lines, t.line(r))
		}
	}
	return lines
}

// LineNumbers lists the lines of a file that have code, in order.
func (t *Table) LineNumbers(file *debuginfo.File) (numbers []int) {
	for _, r := range t.rows {
		if t.files[r.file] == file {
			numbers = append(numbers, int(r.line))
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
