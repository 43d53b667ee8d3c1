//go:build !js

package view

import (
	"cmp"

	"github.com/wasmscope/wasmscope/symbols"
)

const (
	// maxTextFrames cuts the middle out of a runaway recursion.
	maxTextFrames = 40
	// outerFrames is how many of those are from the outer end.
	outerFrames = 8
	// minFoldedFrames is the fewest frames of a toolchain that are worth a line saying so.
	minFoldedFrames = 2
)

// A stackRow is one frame, or several of a toolchain folded into one line.
type stackRow struct{ first, count int }

// foldLibraries folds each run of a toolchain's frames, but for the outermost, which is what the
// program called. The innermost frame of all and the one in focus always show.
func foldLibraries(frames []Frame, focus int) (rows []stackRow) {
	folds := func(i int) bool {
		return i > 0 && i != focus && i+1 < len(frames) && frames[i].isLibrary() && frames[i+1].isLibrary()
	}
	for i := 0; i < len(frames); {
		count := 0
		for folds(i + count) {
			count++
		}
		if count < minFoldedFrames {
			count = 1
		}
		rows, i = append(rows, stackRow{i, count}), i+count
	}
	return rows
}

func (p *page) stack(frames []Frame, focus int) {
	rows, skipped := foldLibraries(frames, focus), 0
	for i, row := range rows {
		if i >= maxTextFrames-outerFrames && i < len(rows)-outerFrames && row.first != focus {
			skipped += row.count
			continue
		}
		if skipped > 0 {
			p.put(faint, "  … "+Count(skipped, "more frame")).end()
			skipped = 0
		}
		if row.count > 1 {
			p.put(faint, "      … "+Count(row.count, "library frame")).end()
		} else {
			p.frame(row.first, frames[row.first], row.first == focus)
		}
	}
}

func (p *page) frame(number int, f Frame, inFocus bool) {
	style := plain
	if inFocus {
		style = strong
	} else if f.isLibrary() {
		style = faint
	}
	f = f.Brief()
	p.putf(faint, "  #%-2d ", number).put(style, cmp.Or(f.Function, "(unknown)"))
	if f.Inlined {
		p.put(faint, " (inlined)")
	}
	p.put(faint, "  "+symbols.Place(f.File, f.Line, f.Column)).put(plain, f.mark()).end()
}
