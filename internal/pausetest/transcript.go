//go:build !js

package pausetest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

type transcriptStop struct {
	breakpoint string
	line       int
	checks     []string
}

func readTranscript(t *testing.T, folder string) (stops []transcriptStop) {
	for line := range strings.Lines(string(fixture.Read(t, folder+".txt"))) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "@ "); ok {
			file, marker, _ := strings.Cut(header, " ")
			number := fixture.Line(t, string(fixture.Read(t, folder, file)), "// "+marker)
			stops = append(stops, transcriptStop{breakpoint: fmt.Sprintf("%s:%d", file, number), line: number})
		} else if line != "" && line[0] != '#' {
			stops[len(stops)-1].checks = append(stops[len(stops)-1].checks, line)
		}
	}
	return stops
}

// Play builds the program in a folder, runs target, and checks each stop against
// the transcript FOLDER.txt. There, "@ FILE MARKER" starts the next stop, at the
// first line with the comment "// MARKER". The lines after it are
//
//	[VIEW:] EXPRESSION => TEXT
//
// where TEXT is the value, followed by "(recovered)" or "(uncertain)" if so
// marked, or "error: " and the reason. In TEXT, * stands for any text, and
// "(uncertain?)" for a mark that only some builds have. A VIEW is
// type, raw, count, owners, padding, children, last (two children), caller (the next
// frame), data (the kind and the Go value), or a format such as /x, which may precede a view.
// The expression "variables" lists their names. A line that starts with "unoptimised: "
// is left out if the recipe optimises.
func Play(t *testing.T, folder, recipe, target string) {
	stops := readTranscript(t, folder)
	var breakpoints []string
	for _, stop := range stops {
		breakpoints = append(breakpoints, stop.breakpoint)
	}
	slices.Sort(breakpoints)
	run := Start(t, filepath.Join(fixture.Build(t, folder, recipe), target), slices.Compact(breakpoints)...)
	for _, want := range stops {
		frames := run.Next().Frames
		if frames[0].Line != want.line {
			t.Fatalf("stopped at %s:%d, want %s", frames[0].File, frames[0].Line, want.breakpoint)
		}
		for _, check := range want.checks {
			check, needsDebugBuild := strings.CutPrefix(check, "unoptimised: ")
			if needsDebugBuild && optimises.MatchString(recipe) {
				continue
			}
			question, answer, _ := strings.Cut(check, " => ")
			if got := show(t, frames, question); !matches(answer, got) {
				t.Errorf("%s: %s\n got %s\nwant %s", want.breakpoint, question, got, answer)
			}
		}
	}
}

var optimises = regexp.MustCompile(` -O($| Release| -|[123sz])`)

func matches(pattern, text string) bool {
	if plain, ok := strings.CutSuffix(pattern, " (uncertain?)"); ok {
		pattern, text = plain, strings.TrimSuffix(text, " (uncertain)")
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
}

// show answers one line of a transcript.
func show(t *testing.T, frames []*debugger.Frame, question string) string {
	view, expression, _ := strings.Cut(question, ": ")
	switch view {
	case "caller":
		return show(t, frames[1:], expression)
	case "variables":
		var names []string
		for _, v := range Scope(t, frames[0]).Variables() {
			names = append(names, v.Name)
		}
		return strings.Join(names, " ")
	case question:
		view, expression = "", question
	}
	v, err := frames[0].Evaluate(expression)
	if err != nil {
		return "error: " + err.Error()
	}
	if strings.HasPrefix(view, "/") {
		format, err := dwarfeval.ParseFormat(view[1:2])
		check(t, err)
		v, view = v.In(format), strings.TrimSpace(view[2:])
	}
	switch view {
	case "owners":
		return fmt.Sprint(v.Snapshot(dwarfeval.SnapshotOptions{}).Owners)
	case "data":
		return describeData(v)
	case "type":
		return v.TypeName()
	case "raw":
		return describe(v.Raw())
	case "count":
		return fmt.Sprint(v.NumChildren())
	case "padding":
		return fmt.Sprint(v.Snapshot(dwarfeval.SnapshotOptions{}).Padding)
	case "children":
		return describeAll(v.Children(0, 100))
	case "last":
		return describeAll(v.Children(v.NumChildren()-2, 100))
	}
	return describe(v)
}

func describe(v *dwarfeval.Value) string {
	s := v.Snapshot(dwarfeval.SnapshotOptions{})
	switch {
	case s.Error != "":
		return "error: " + s.Error
	case s.Uncertain:
		return s.Value + " (uncertain)"
	case s.Recovered:
		return s.Value + " (recovered)"
	}
	return s.Value
}

func describeData(v *dwarfeval.Value) string {
	p, err := v.Primitive()
	if err != nil {
		return "error: " + err.Error()
	}
	return map[dwarfeval.Kind]string{
		dwarfeval.KindCompound: "compound", dwarfeval.KindNull: "null", dwarfeval.KindBool: fmt.Sprint("bool ", p.Bool),
		dwarfeval.KindInteger: fmt.Sprint("integer ", p.Int), dwarfeval.KindFloat: fmt.Sprint("float ", p.Float),
		dwarfeval.KindAddress: fmt.Sprint("address ", p.Int), dwarfeval.KindString: "string " + p.Text, dwarfeval.KindSymbol: "symbol " + p.Text,
	}[p.Kind]
}

func describeAll(values []*dwarfeval.Value) string {
	var parts []string
	for _, v := range values {
		parts = append(parts, v.Name+" = "+describe(v))
	}
	return strings.Join(parts, "; ")
}
