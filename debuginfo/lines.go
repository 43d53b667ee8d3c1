package debuginfo

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/objfile"
)

// LineTable maps a unit's code to its source. It keeps only the bounds of each sequence
// until the rows of one are asked for.
type LineTable struct {
	machine   *lineMachine
	program   []byte
	sequences []Sequence
	index     lazy[spanIndex]
	traces    rowTraces // of all its rows
}

// Sequence is a run of rows for contiguous code: one function, in WebAssembly.
type Sequence struct {
	summary
	table *LineTable
	rows  lazy[[]Row]
}

type summary struct {
	Range
	start, size         uint32 // in the program
	count               uint32 // of rows
	files               uint64 // a bit for each file index that occurs, modulo 64
	firstLine, lastLine uint32 // in any of those files
}

// Lines returns the unit's line table; an empty one if it has none or it cannot be read.
func (u *Unit) Lines() *LineTable {
	u = u.outer()
	return u.lines.get(func() *LineTable { return u.readLines(u.extent()) })
}

func (u *Unit) readLines(wanted Range) *LineTable {
	h := u.lineHeader()
	scratch := scratches.Get().(*scratch)
	defer scratches.Put(scratch)
	data := u.sections.line.data
	program, err := data.Borrow(int64(h.programStart), int64(h.programEnd-h.programStart), &scratch.bytes)
	table := &LineTable{machine: newLineMachine(u, h, wanted), program: program}
	if err == nil {
		err = table.scan(scratch)
	}
	if err != nil {
		u.report(linesPart, err)
	}
	if !data.InMemory() {
		table.copySequences()
	}
	return table
}

func (t *LineTable) scan(scratch *scratch) error {
	scratch.found = scratch.found[:0]
	c := objfile.NewCursor(t.program)
	for c.Err() == nil {
		start := t.machine.skipUnwanted(t.program, c.Pos())
		if c.MoveTo(uint64(start)); c.Len() == 0 {
			break
		}
		rows := t.machine.sequence(&c, scratch.rows[:0])
		scratch.rows = rows
		t.noteTraces(rows)
		if rows = t.beforeMisreading(rows); len(rows) < 2 || c.Err() != nil {
			continue
		}
		if found := summarize(rows, start, c.Pos()); found.Low < found.High {
			scratch.found = append(scratch.found, found)
		}
	}
	if t.IsGarbled() {
		scratch.found = slices.DeleteFunc(scratch.found, func(s summary) bool { return !t.startsFunction(s.Low) })
	}
	t.sequences = make([]Sequence, len(scratch.found))
	for i, found := range scratch.found {
		s := &t.sequences[i]
		s.summary, s.table = found, t
	}
	return c.Err()
}

// copySequences replaces a borrowed program with the parts of it that are in use.
func (t *LineTable) copySequences() {
	size := 0
	for i := range t.sequences {
		size += int(t.sequences[i].size)
	}
	kept := make([]byte, 0, size)
	for i := range t.sequences {
		s := &t.sequences[i]
		s.start, kept = uint32(len(kept)), append(kept, t.program[s.start:][:s.size]...)
	}
	t.program = kept
}

func (t *LineTable) spans() spanIndex {
	return t.index.get(func() spanIndex {
		spans := make(spanIndex, len(t.sequences))
		for i := range spans {
			spans[i] = span{Range: t.sequences[i].Range, owner: i}
		}
		spans.finish()
		return spans
	})
}

func summarize(rows []Row, start, end int) summary {
	low, high := rows[0].Address, rows[0].Address
	var files uint64
	var beforeFirst, last uint32 = math.MaxUint32, 0
	for i := range rows {
		row := &rows[i]
		low, high = min(low, row.Address), max(high, row.Address)
		beforeFirst, last = min(beforeFirst, row.Line-1), max(last, row.Line) // line 0 wraps out of the way
		files |= 1 << (row.FileIndex % 64)
	}
	return summary{Range{low, high}, uint32(start), uint32(end - start), uint32(len(rows)), files, beforeFirst + 1, last}
}

// Sequences lists the live sequences in the order written.
func (t *LineTable) Sequences() (sequences []*Sequence) {
	for i := range t.sequences {
		if s := &t.sequences[i]; !s.isDisplaced() {
			sequences = append(sequences, s)
		}
	}
	return sequences
}

// isDisplaced goes by the end, since a function's first row may come after its start.
func (s *Sequence) isDisplaced() bool {
	low, found := s.table.machine.unit.displacedByEnd()[s.High]
	return found && low <= s.Low
}

// File returns the file of a row's FileIndex, or nil.
func (t *LineTable) File(index uint32) *File { return t.machine.header.file(uint64(index)) }

// Table is the line table that holds the sequence.
func (s *Sequence) Table() *LineTable { return s.table }

// Rows returns the rows by address. The last one only marks the end.
func (s *Sequence) Rows() []Row {
	return s.rows.get(func() []Row { return s.decode(make([]Row, 0, s.count)) })
}

func (s *Sequence) decode(into []Row) []Row {
	c := objfile.NewCursor(s.table.program[s.start:])
	rows := s.table.beforeMisreading(s.table.machine.sequence(&c, into))
	for i := 1; i < len(rows); i++ {
		if rows[i].Address < rows[i-1].Address { // as Zig's own backend writes them
			slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Address, b.Address) })
			break
		}
	}
	return rows
}

// Line is a stretch of code that comes from one place in the source.
type Line struct {
	Range
	Position
	Flags RowFlags
}

func startsCode(rows []Row, i int) bool {
	return i+1 < len(rows) && rows[i+1].Address != rows[i].Address && rows[i].Flags&RowEndSequence == 0
}

// line returns the stretch that rows[i] starts. Of several rows at one address the last
// gives the position, and each adds its marks.
func (s *Sequence) line(rows []Row, i int) (Line, bool) {
	row := rows[i]
	if !startsCode(rows, i) {
		return Line{}, false
	}
	for j := i - 1; j >= 0 && rows[j].Address == row.Address; j-- {
		row.Flags |= rows[j].Flags &^ RowEndSequence
	}
	position := positionIn(s.table.File(row.FileIndex), row.Line, row.Column)
	return Line{Range{row.Address, rows[i+1].Address}, position, row.Flags}, true
}

// LineAt returns the line that holds an address.
func (info *Info) LineAt(address Address) (Line, bool) {
	for line := range info.LinesIn(point(address)) {
		return line, true
	}
	return Line{}, false
}

// LinesIn lists the lines that meet a range. Within one sequence they come by address.
func (info *Info) LinesIn(r Range) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for u := range info.unitsMeeting(r) {
			table := u.Lines()
			for index := range table.spans().meeting(r) {
				s := &table.sequences[index]
				if s.isDisplaced() {
					continue
				}
				rows := s.Rows()
				i := sort.Search(len(rows), func(i int) bool { return rows[i].Address > r.Low })
				for i = max(i-1, 0); i < len(rows) && rows[i].Address < r.High; i++ {
					if line, ok := s.line(rows, i); ok && !yield(line) {
						return
					}
				}
			}
		}
	}
}
