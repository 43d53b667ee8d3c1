package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/layout"
)

// bytesPerRow is the width of a byte map, in a terminal and in a narrow sidebar alike.
const bytesPerRow = 8

// An Object is what a byte map shows: a layout, and the bytes of a value if there is one.
type Object struct {
	Layout *layout.Layout
	// Data holds the object's bytes from offset From on. It may be short, or nil for a bare type.
	Data []byte
	From int64
	// Missing lists the bits of Data that could not be had, as in a partly optimised-out struct.
	Missing []layout.Span
}

// byteAt returns the object's byte at an offset, if it is known.
func (o Object) byteAt(offset int64) (byte, bool) {
	if slices.ContainsFunc(o.Missing, layout.Span{BitOffset: offset * 8, BitSize: 8}.Overlaps) {
		return 0, false
	}
	if offset -= o.From; offset >= 0 && offset < int64(len(o.Data)) {
		return o.Data[offset], true
	}
	return 0, false
}

// hexAt gives the byte at an offset as two digits, or unknown in their place.
func (o Object) hexAt(offset int64, unknown string) string {
	b, ok := o.byteAt(offset)
	if !ok {
		return unknown
	}
	const digits = "0123456789abcdef"
	return string([]byte{digits[b>>4], digits[b&15]})
}

// bitAt gives one bit as a digit, or unknown in its place.
func (o Object) bitAt(bit int64, unknown string) string {
	b, ok := o.byteAt(bit / 8)
	if !ok {
		return unknown
	}
	return string('0' + rune(b>>(bit%8)&1))
}

// isDirty reports whether a run is padding that is not zero.
func (o Object) isDirty(run layout.Run) bool {
	return run.IsPadding() && !layout.Span{BitOffset: run.BitOffset - o.From*8, BitSize: run.BitSize}.IsZero(o.Data)
}

// runs divides a window of the object so that each run is whole bytes, or lies within one byte.
func (o Object) runs(window layout.Span) []layout.Run {
	var runs []layout.Run
	for _, run := range o.Layout.Runs(window) {
		for _, part := range splitAtBytes(run.Span) {
			run.Span = part
			runs = append(runs, run)
		}
	}
	return runs
}

func isBits(run layout.Run) bool { return run.BitSize < 8 }

// label names what covers a run. An object without members goes by its type.
func (o Object) label(run layout.Run) string {
	if run.IsPadding() {
		return "padding"
	}
	return cmp.Or(strings.Join(run.Paths, " | "), o.Layout.Name)
}

// dirtyPaddingWarning points out padding that is not zero, or returns "".
func (o Object) dirtyPaddingWarning() string {
	const maxOffsets = 6
	var offsets []string
	for _, s := range o.Layout.PaddingIn(layout.Span{BitOffset: o.From * 8, BitSize: int64(len(o.Data)) * 8}) {
		if !o.isDirty(layout.Run{Span: s}) {
			continue
		}
		if len(offsets) == maxOffsets {
			offsets = append(offsets, "…")
			break
		}
		offsets = append(offsets, offsetText(s.BitOffset))
	}
	if len(offsets) == 0 {
		return ""
	}
	return fmt.Sprintf("The padding at offset %s is not zero. Such bytes break memcmp and hashes, "+
		"and leak when the object is copied out.", strings.Join(offsets, ", "))
}
