package view

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/layout"
)

// amount gives a number of bits in bytes where it can: "15 B", "3 bits", "19 B + 4 bits".
func amount(bits int64) string {
	bytes := strconv.FormatInt(bits/8, 10) + " B"
	switch {
	case bits%8 == 0:
		return bytes
	case bits < 8:
		return Count(int(bits), "bit")
	}
	return bytes + " + " + Count(int(bits%8), "bit")
}

// Count gives a number with its noun, such as "1 hit" or "2 hits".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// PaddingTotal gives a type's padding, nested members included, such as "15 B padding".
func PaddingTotal(l *layout.Layout) string {
	if l.PaddingBits == 0 {
		return "no padding"
	}
	return amount(l.PaddingBits) + " padding"
}

// paddingShare gives the part of a type that is padding, such as "38%".
func paddingShare(l *layout.Layout) string {
	return strconv.FormatFloat(100*float64(l.PaddingBits)/float64(max(l.Bits(), 1)), 'f', 0, 64) + "%"
}

// totals gives a type's size, alignment and padding on one line.
func totals(l *layout.Layout) string {
	return sizeSummary(l) + ", " + paddingSummary(l)
}

func sizeSummary(l *layout.Layout) string { return fmt.Sprintf("%d B, aligned to %d", l.Size, l.Align) }

func paddingSummary(l *layout.Layout) string {
	text := PaddingTotal(l)
	if l.PaddingBits > 0 {
		text += " (" + paddingShare(l) + ")"
	}
	if l.HasVariants() {
		text += " common to all variants"
	}
	return text
}

// offsetText gives a bit offset as its byte, and its bit if that is not the first: "24", "24:4".
func offsetText(bit int64) string {
	if bit%8 == 0 {
		return strconv.FormatInt(bit/8, 10)
	}
	return fmt.Sprintf("%d:%d", bit/8, bit%8)
}

// sizeText gives a member's size for a narrow column: "4", "3 bits".
func sizeText(bits int64) string {
	if bits%8 == 0 {
		return strconv.FormatInt(bits/8, 10)
	}
	return Count(int(bits), "bit")
}

// FileName returns the last part of a path or URL, whichever system wrote it.
func FileName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func savingText(r *layout.Reordering) string {
	return fmt.Sprintf("This order saves %d B, leaving %d B", r.Saves, r.Size)
}

// listedHoles is how many runs of padding one line names.
const listedHoles = 8

// PaddingRuns gives a total and the runs of padding, as byte offsets with any bit after a dot.
func PaddingRuns(l *layout.Layout) string {
	place := func(bit int64, whole bool) string {
		if whole {
			return strconv.FormatInt(bit/8, 10)
		}
		return fmt.Sprintf("%d.%d", bit/8, bit%8)
	}
	var runs []string
	for _, span := range l.Padding[:min(len(l.Padding), listedHoles)] {
		end := span.BitOffset + span.BitSize
		first, last := place(span.BitOffset, span.BitOffset%8 == 0), place(end-1, end%8 == 0)
		if first != last {
			first += "–" + last
		}
		runs = append(runs, first)
	}
	if len(l.Padding) > listedHoles {
		runs = append(runs, "…")
	}
	return PaddingTotal(l) + " at " + strings.Join(runs, ", ")
}
