package view

import (
	"bytes"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/layout"
)

// A Stop is a paused program, as `run` prints it.
type Stop struct {
	Title  string // why it stopped, such as "Breakpoint 1"
	Thread string // empty for the main thread
	Frames []Frame
	// Focus is the index of the frame that Source and Values belong to.
	Focus int
	// Source is that frame's whole file. SourceNote says why it is missing or doubtful.
	Source     []byte
	SourceNote string
	// Returned holds the values of the calls that a step has left or passed over.
	Returned []dwarfeval.Snapshot
	// Values can have byte maps only if they were taken with their bytes.
	Values []dwarfeval.Snapshot
	// Named says that the user chose the values, and that they are not simply the frame's variables.
	Named    bool
	ByteMaps ByteMaps
}

// ByteMaps says which structs of a stop get a byte map. The others get one line, with their padding.
type ByteMaps string

// The choices. The zero value is SomeByteMaps.
const (
	SomeByteMaps ByteMaps = "auto" // arguments passed by value, and values that the user named
	AllByteMaps  ByteMaps = "all"
	NoByteMaps   ByteMaps = "none"
)

// maxSourceLine cuts the one endless line of generated or minified code.
const maxSourceLine = 240

// SourceLine returns a line of a file, counted from 1, and whether the file has it.
func SourceLine(source []byte, number int) (string, bool) {
	for line := range bytes.Lines(bytes.TrimPrefix(source, []byte("\ufeff"))) {
		if number--; number == 0 {
			if line = bytes.TrimRight(line, " \t\r\n"); len(line) > maxSourceLine {
				return strings.ToValidUTF8(string(line[:maxSourceLine]), "") + "…", true
			}
			return string(line), true
		}
	}
	return "", false
}

// HasPadding reports whether a value has padding that is worth pointing out.
func HasPadding(s dwarfeval.Snapshot) bool {
	isContainer := s.Shape == dwarfeval.String || s.Shape == dwarfeval.List || s.Shape == dwarfeval.Map
	return s.Layout != nil && s.Layout.Waste() > 0 && (!isContainer || s.Layout.Kind == layout.Array)
}

// ObjectOf returns the bytes of a snapshot with its layout.
func ObjectOf(s dwarfeval.Snapshot) Object {
	return Object{Layout: s.Layout, Data: s.Bytes, Missing: s.Missing}
}
