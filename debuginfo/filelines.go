package debuginfo

import (
	"math"
	"slices"
)

// LinesOf returns all code that comes from one line of a file, unit by unit.
func (info *Info) LinesOf(file *File, number int) []Line {
	if number <= 0 || number > math.MaxUint32 {
		return nil
	}
	return fromEachUnit(info, func(u *Unit) (lines []Line) {
		u.eachRowOf(file, uint32(number), uint32(number), func(s *Sequence, rows []Row, i int) {
			if line, ok := s.line(rows, i); ok {
				lines = append(lines, line)
			}
		})
		return lines
	})
}

// LineNumbers lists the lines of a file that have code, in order.
func (info *Info) LineNumbers(file *File) []int {
	numbers := fromEachUnit(info, func(u *Unit) (numbers []int) {
		var recent [1024]uint32 // spares sorting most repeats
		u.eachRowOf(file, 1, math.MaxUint32, func(_ *Sequence, rows []Row, i int) {
			if line := rows[i].Line; recent[line%1024] != line && startsCode(rows, i) {
				recent[line%1024], numbers = line, append(numbers, int(line))
			}
		})
		return numbers
	})
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func fromEachUnit[T any](info *Info, collect func(*Unit) []T) []T {
	units := info.Units()
	found := make([][]T, len(units))
	Parallel(len(units), func(i int) { found[i] = collect(units[i]) })
	return slices.Concat(found...)
}

// eachRowOf visits the rows from some lines of a file. It decodes only the sequences that may
// have one, and keeps none of them.
func (u *Unit) eachRowOf(file *File, first, last uint32, visit func(s *Sequence, rows []Row, i int)) {
	h := u.lineHeader()
	var wanted uint64
	for i, f := range h.files {
		if f == file {
			wanted |= 1 << ((uint64(i) + h.firstFile) % 64)
		}
	}
	if wanted == 0 {
		return
	}
	table := u.Lines()
	scratch := scratches.Get().(*scratch)
	defer scratches.Put(scratch)
	for i := range table.sequences {
		s := &table.sequences[i]
		if s.files&wanted == 0 || s.lastLine < first || s.firstLine > last || s.isDisplaced() {
			continue
		}
		scratch.rows = s.decode(scratch.rows[:0])
		for i := range scratch.rows {
			if row := &scratch.rows[i]; first <= row.Line && row.Line <= last && h.file(uint64(row.FileIndex)) == file {
				visit(s, scratch.rows, i)
			}
		}
	}
}
