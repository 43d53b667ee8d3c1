package inspect

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
)

const (
	// contextLines is how many lines on each side of a statement are remembered.
	contextLines = 4
	// maxStatement is how much of a line's text is kept.
	maxStatement = 200
)

// A Statement describes a breakpoint's line well enough to find it again in an edited file.
type Statement struct {
	// Text is the line, with each run of spaces as one.
	Text     string `json:"text"`
	Function string `json:"function,omitempty"`
	// Before and After hold checksums of the lines around it that are not blank, nearest first.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Of the Copies lines in the file that have this text, it is the one with index Copy.
	Copy   int `json:"copy,omitempty"`
	Copies int `json:"copies,omitempty"`
	// Build is a checksum of the code that the line had. While that stays, the line is where it was.
	Build string `json:"build,omitempty"`
}

// sourceText is a file without its blank lines.
type sourceText []textLine

type textLine struct {
	number int
	text   string
}

func newSourceText(source []byte) (lines sourceText) {
	number := 0
	for line := range bytes.Lines(source) {
		text := strings.Join(strings.Fields(string(line)), " ")
		if number++; text != "" {
			lines = append(lines, textLine{number, strings.ToValidUTF8(text[:min(len(text), maxStatement)], "?")})
		}
	}
	return lines
}

// around gives the checksums of up to count lines on one side of an index.
func (s sourceText) around(index, direction, count int) (sums []string) {
	for i := index + direction; 0 <= i && i < len(s) && len(sums) < count; i += direction {
		sums = append(sums, checksum([]byte(s[i].text)))
	}
	return sums
}

func checksum(data []byte) string { return strconv.FormatUint(uint64(crc32.ChecksumIEEE(data)), 36) }

// copiesOf lists the indices of the lines that have a text.
func (s sourceText) copiesOf(text string) (indices []int) {
	for i, line := range s {
		if line.text == text {
			indices = append(indices, i)
		}
	}
	return indices
}

// describe returns the statement at a line, which is zero if that is blank or missing.
func (s sourceText) describe(number int) Statement {
	index := slices.IndexFunc(s, func(line textLine) bool { return line.number == number })
	if index < 0 {
		return Statement{}
	}
	copies := s.copiesOf(s[index].text)
	return Statement{
		Text: s[index].text, Copy: slices.Index(copies, index), Copies: len(copies),
		Before: strings.Join(s.around(index, -1, contextLines), " "), After: strings.Join(s.around(index, 1, contextLines), " "),
	}
}

// likeness scores how well the surroundings of a line fit a statement's, from 0 to 1. A neighbour
// counts in full in its old place, and half if it is still close by.
func (s sourceText) likeness(index int, st Statement) float64 {
	score, full := 0, 0
	for direction, remembered := range map[int]string{-1: st.Before, 1: st.After} {
		found := s.around(index, direction, 2*contextLines)
		for i, sum := range strings.Fields(remembered) {
			weight := max(contextLines-i, 1)
			if full += 2 * weight; i < len(found) && found[i] == sum {
				score += 2 * weight
			} else if slices.Contains(found, sum) {
				score += weight
			}
		}
	}
	return float64(score) / float64(max(full, 1))
}

// likeliest returns those of some indices that fit a statement's surroundings best, and how well.
func (s sourceText) likeliest(indices []int, st Statement) (best []int, likeness float64) {
	for _, index := range indices {
		if score := s.likeness(index, st); best == nil || score > likeness {
			best, likeness = []int{index}, score
		} else if score == likeness {
			best = append(best, index)
		}
	}
	return best, likeness
}

// find returns the line that a statement is on now, and whether that is sure. If it is not, the line
// is the one between the statement's old neighbours, or 0. functionAt names the function of a line.
func (s sourceText) find(st Statement, functionAt func(line int) string) (line int, sure bool) {
	copies := s.copiesOf(st.Text)
	if len(copies) == 1 && st.Copies <= 1 {
		return s[copies[0]].number, true
	}
	// Among lines of the same text, the statement is recognised by its function, its neighbours and its index among them.
	own := slices.DeleteFunc(slices.Clone(copies), func(i int) bool { return functionAt(s[i].number) != st.Function })
	if len(own) == 0 { // The function may have been renamed.
		own = copies
	}
	best, likeness := s.likeliest(own, st)
	turn := -1
	if len(copies) == st.Copies && 0 <= st.Copy && st.Copy < len(copies) {
		turn = copies[st.Copy]
	}
	switch {
	case turn >= 0 && (slices.Contains(best, turn) || slices.Contains(own, turn) && s.hasAllNeighbours(turn, st)):
		return s[turn].number, true
	case len(best) != 1:
	case len(copies) >= st.Copies && (likeness >= 0.5 || len(own) == 1), likeness >= 0.75 && s.isBetweenNeighbours(best[0], st):
		return s[best[0]].number, true
	}
	return s.successor(st), false
}

// hasAllNeighbours reports whether a statement's neighbours are around a line, in their old order,
// with at most some new lines among them.
func (s sourceText) hasAllNeighbours(index int, st Statement) bool {
	for direction, remembered := range map[int]string{-1: st.Before, 1: st.After} {
		missing := strings.Fields(remembered)
		for _, sum := range s.around(index, direction, 8*contextLines) {
			if len(missing) > 0 && missing[0] == sum {
				missing = missing[1:]
			}
		}
		if len(missing) > 0 {
			return false
		}
	}
	return true
}

func (s sourceText) isBetweenNeighbours(index int, st Statement) bool {
	return s.isBeside(index, -1, st.Before) && s.isBeside(index, 1, st.After)
}

func (s sourceText) isBeside(index, direction int, remembered string) bool {
	nearest, _, _ := strings.Cut(remembered, " ")
	return nearest == strings.Join(s.around(index, direction, 1), "")
}

// successor returns the line that has taken the place of a statement that is gone, or 0.
func (s sourceText) successor(st Statement) int {
	// Whether the statement was edited or deleted, its successor is the line next to one of its old neighbours.
	for _, side := range []struct {
		direction  int
		remembered string
	}{{-1, st.Before}, {1, st.After}} {
		var candidates []int
		for i := range s {
			if s.isBeside(i, side.direction, side.remembered) {
				candidates = append(candidates, i)
			}
		}
		if best, likeness := s.likeliest(candidates, st); len(best) == 1 && likeness >= 0.5 {
			return s[best[0]].number
		}
	}
	return 0
}
