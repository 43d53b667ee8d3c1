//go:build !js

package main

import (
	"context"
	"encoding/json"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/view"
)

// How much of each value a stop holds.
const (
	stopValueDepth    = 4
	stopValueChildren = 100
)

// timeoutEvent is the event of a thread that was paused because the run timed out.
const timeoutEvent = "timeout"

// frameReport is a frame of a stop. It has values only with --locals all.
type frameReport struct {
	debugger.Position
	Values []dwarfeval.Snapshot `json:"values,omitempty"`
}

// stopReport is a stop as plain data, and the JSON of one.
type stopReport struct {
	Event       string               `json:"event"`
	Reason      debugger.Reason      `json:"reason"`
	Cause       crash.Cause          `json:"cause,omitempty"`
	Description string               `json:"description,omitempty"`
	Breakpoints []int                `json:"breakpoints,omitempty"`
	Watch       *debugger.Write      `json:"watch,omitempty"`
	Watches     []debugger.Write     `json:"watches,omitempty"` // all, where one write changed several
	Block       *debugger.Block      `json:"block,omitempty"`
	Thread      string               `json:"thread"`
	Frames      []frameReport        `json:"frames"`
	Frame       int                  `json:"frame"` // the one that the values are from
	Values      []dwarfeval.Snapshot `json:"values"`

	title    string
	source   debugger.Source
	named    bool // the values are those of --print
	byteMaps view.ByteMaps
}

// read takes from a stop all that will be printed of it.
func (r *runner) read(ctx context.Context, stop *debugger.Stop) stopReport {
	report := stopReport{
		Event: "stop", Reason: stop.Reason, Cause: stop.Cause, Description: stop.Description, Breakpoints: stop.Breakpoints,
		Thread: stop.Thread.Name, Frames: []frameReport{}, Frame: stop.Focus, Values: []dwarfeval.Snapshot{},
		named: len(r.prints) > 0, byteMaps: view.ByteMaps(r.byteMaps),
	}
	report.Block, report.title = stop.Block, view.StopTitle(stop, stop.Breakpoints)
	if len(stop.Writes) > 0 {
		report.Watch = &stop.Writes[0]
	}
	if len(stop.Writes) > 1 {
		report.Watches = stop.Writes
	}
	for _, frame := range stop.Frames {
		shown := frameReport{Position: frame.Position}
		if r.locals == "all" && frame.Line > 0 && frame.IsOwn() {
			shown.Values = r.readVariables(frame, false)
		}
		report.Frames = append(report.Frames, shown)
	}
	if len(stop.Frames) == 0 {
		return report
	}
	frame := stop.Frames[stop.Focus]
	report.Values = append(report.Values, r.readValues(frame)...)
	if !r.asJSON && frame.Line > 0 {
		var err error
		if report.source, err = frame.Source(ctx); err != nil {
			report.source.Note = err.Error()
		}
	}
	return report
}

func (r *runner) readValues(frame *debugger.Frame) (snapshots []dwarfeval.Snapshot) {
	options := dwarfeval.SnapshotOptions{Depth: stopValueDepth, Children: stopValueChildren, Bytes: !r.asJSON}
	for _, expression := range r.prints {
		var snapshot dwarfeval.Snapshot
		if value, err := frame.EvaluateOnce(r.cmd.Context(), expression); err != nil {
			snapshot.Error = err.Error()
		} else {
			snapshot = value.Snapshot(options)
		}
		snapshot.Name = expression
		snapshots = append(snapshots, snapshot)
	}
	if len(r.prints) > 0 || frame.JavaScript {
		return snapshots
	}
	return r.readVariables(frame, !r.asJSON)
}

func (r *runner) readVariables(frame *debugger.Frame, withBytes bool) (snapshots []dwarfeval.Snapshot) {
	options := dwarfeval.SnapshotOptions{Depth: stopValueDepth, Children: stopValueChildren, Bytes: withBytes}
	values, err := frame.Variables()
	if err != nil {
		r.sayOnce("no variables in %s: %v", frame.Function, err)
	}
	for _, value := range values {
		snapshots = append(snapshots, value.Snapshot(options))
	}
	return snapshots
}

// runOutput prints what a run comes across.
type runOutput interface {
	stop(stopReport) error
	output(debugger.Output) error
	logged(debugger.Logged) error
	uncaught(debugger.Uncaught) error
	leaked(debugger.Leaked) error
	exited(debugger.Exited) error
}

func newRunOutput(cmd *cobra.Command, asJSON bool) runOutput {
	if asJSON {
		return jsonRunOutput{jsonLines(cmd.OutOrStdout())}
	}
	return textRunOutput{view.NewTranscript(cmd.OutOrStdout(), cmd.ErrOrStderr())}
}

type jsonRunOutput struct{ *json.Encoder }

func (o jsonRunOutput) stop(report stopReport) error { return o.Encode(report) }

func (o jsonRunOutput) output(e debugger.Output) error {
	var exact []byte // JSON's strings cannot hold bytes that are not UTF-8.
	if !utf8.ValidString(e.Text) {
		exact = []byte(e.Text)
	}
	return o.Encode(struct {
		Event  string `json:"event"`
		Stream string `json:"stream"`
		Text   string `json:"text"`
		Bytes  []byte `json:"bytes,omitempty"`
	}{"output", e.Stream, e.Text, exact})
}

func (o jsonRunOutput) logged(e debugger.Logged) error {
	return o.Encode(struct {
		Event      string              `json:"event"`
		Breakpoint int                 `json:"breakpoint"`
		Thread     string              `json:"thread"`
		Frames     []debugger.Position `json:"frames"`
		Text       string              `json:"text"`
	}{"log", e.Breakpoint, e.Thread.Name, []debugger.Position{e.Position}, e.Text})
}

func (o jsonRunOutput) uncaught(e debugger.Uncaught) error {
	return o.Encode(struct {
		Event  string              `json:"event"`
		Text   string              `json:"text"`
		Trap   bool                `json:"trap"`
		Cause  crash.Cause         `json:"cause,omitempty"`
		Frames []debugger.Position `json:"frames"`
	}{"uncaught", e.Text, e.Trap, e.Cause, append([]debugger.Position{}, e.Stack...)})
}

func (o jsonRunOutput) leaked(e debugger.Leaked) error {
	e.Frames = append([]debugger.Position{}, e.Frames...)
	return o.Encode(struct {
		Event string `json:"event"`
		debugger.Allocations
	}{"leak", e.Allocations})
}

func (o jsonRunOutput) exited(e debugger.Exited) error {
	event := struct {
		Event  string `json:"event"`
		Code   *int   `json:"code,omitempty"`
		Result string `json:"result,omitempty"`
		Error  string `json:"error,omitempty"`
	}{Event: "exit", Result: e.Result, Error: e.Failure}
	if e.Failure == "" {
		event.Code = &e.Code
	}
	return o.Encode(event)
}

type textRunOutput struct{ *view.Transcript }

func (o textRunOutput) stop(report stopReport) error {
	shown := view.Stop{
		Title: report.title, Focus: report.Frame, Values: report.Values, Named: report.named, ByteMaps: report.byteMaps,
		Source: report.source.Text, SourceNote: report.source.Note,
	}
	if report.Thread != string(debugger.MainThread) {
		shown.Thread = report.Thread
	}
	for _, frame := range report.Frames {
		shown.Frames = append(shown.Frames, view.Frame(frame.Position))
	}
	if report.Event == timeoutEvent {
		shown.Title = "Timed out"
	}
	err := o.Stop(shown)
	if err == nil && report.Block != nil {
		err = o.Block(report.Block)
	}
	for i, frame := range report.Frames {
		if err == nil && len(frame.Values) > 0 {
			err = o.Locals(i, shown.Frames[i], frame.Values)
		}
	}
	return err
}

func (o textRunOutput) output(e debugger.Output) error     { return o.Event(e) }
func (o textRunOutput) logged(e debugger.Logged) error     { return o.Event(e) }
func (o textRunOutput) uncaught(e debugger.Uncaught) error { return o.Event(e) }
func (o textRunOutput) leaked(e debugger.Leaked) error     { return o.Event(e) }
func (o textRunOutput) exited(e debugger.Exited) error     { return o.Event(e) }
