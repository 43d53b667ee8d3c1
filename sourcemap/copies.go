package sourcemap

import (
	"slices"

	codec "github.com/neelance/sourcemap"
)

// copies finds the functions whose segments cannot be trusted in a map that is otherwise sound.
//
// The linker keeps one copy of an inline function or a template, and points the lines of every copy
// at it. Emscripten writes them all into the map. Where the copies were compiled differently, their
// segments are mixed up, and those of a longer copy spill into the functions that follow.
type copies struct {
	seen     bool              // some function so far had several copies
	lines    map[fileLine]bool // of the mixed functions whose segments may still be spilling
	spillEnd int               // the offset up to which a spilt segment is expected
}

// longestGap is more than the bytes of code that one segment of a spilling copy is likely to cover.
const longestGap = 512

type fileLine struct {
	file string
	line int
}

// areMixedInto reports whether another copy's segments are among those of the function at start.
func (c *copies) areMixedInto(segments []*codec.Mapping, start int) bool {
	if start > c.spillEnd {
		c.lines = nil
	}
	segments = segments[slices.IndexFunc(segments, hasSource):]
	mixed := false
	if len(segments) > 1 && segments[0].GeneratedColumn == start && segments[1].GeneratedColumn == start {
		c.seen, mixed = true, !allRepeated(segments)
	}
	if mixed && c.lines == nil {
		c.lines = map[fileLine]bool{}
	}
	spilt := false
	for i := 0; i < len(segments) && c.lines != nil; i++ {
		if at := (fileLine{segments[i].OriginalFile, segments[i].OriginalLine}); mixed || c.lines[at] {
			c.lines[at], c.spillEnd, spilt = true, segments[i].GeneratedColumn+longestGap, true
		}
	}
	return spilt
}

// allRepeated reports whether each offset has several segments, as it has when the copies are alike.
func allRepeated(segments []*codec.Mapping) bool {
	sameOffset := func(i, j int) bool {
		return j >= 0 && j < len(segments) && segments[i].GeneratedColumn == segments[j].GeneratedColumn
	}
	for i := range segments {
		if !sameOffset(i, i-1) && !sameOffset(i, i+1) {
			return false
		}
	}
	return true
}
