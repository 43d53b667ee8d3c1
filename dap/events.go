//go:build !js

package dap

import (
	"errors"
	"strings"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

// maxPrintedFrames is how much of a stack is printed in the console.
const maxPrintedFrames = 20

// report passes one of the session's events on to the editor.
func (a *adapter) report(r *run, e runEvent) {
	switch event := e.Event.(type) {
	case nil:
		if !errors.Is(e.err, debugger.ErrFinished) {
			a.say(e.err.Error())
		}
		a.finish()
	case debugger.Exited:
		a.reportExit(r, event)
	case debugger.Stopped:
		a.reportStop(r, event.Stop)
	case debugger.Resumed, debugger.ThreadsChanged:
		a.reportThreads(r, r.session.Threads())
	case debugger.Loading:
		r.loading = append(r.loading, a.showProgress("Reading "+view.FileName(event.URL)))
	case debugger.ModulesChanged:
		r.endProgress()
		a.reportModules(r.session.Modules())
	case debugger.BreakpointChanged:
		a.reportBreakpoint(r, event.Breakpoint)
	case debugger.Output:
		a.print(event.Stream, event.Text)
	case debugger.Logged:
		a.printAt(r, "console", event.Text, event.Position)
	case debugger.Uncaught:
		a.printWithStack(r, "Uncaught "+event.Text, event.Stack)
	case debugger.Leaked:
		a.printWithStack(r, "Leaked "+view.Count(int(event.Bytes), "byte")+" in "+view.Count(int(event.Count), "block"), event.Frames)
	case debugger.WatchpointEnded:
		a.say(event.Text)
	case debugger.Notice:
		a.say(event.Text)
	}
}

func (r *run) endProgress() {
	for _, done := range r.loading {
		done()
	}
	r.loading = nil
}

func (a *adapter) reportExit(r *run, exit debugger.Exited) {
	if exit.Result != "" {
		a.say("returned " + exit.Result)
	}
	if exit.Failure != "" {
		exit.Code = 1
	}
	a.say(exit.Error())
	a.sayUnbound(r)
	a.event("exited", protocol.ExitedEventBody{ExitCode: exit.Code})
	a.finish()
}

// printAt prints a line that the editor links to a place in the source.
func (a *adapter) printAt(r *run, category, text string, at debugger.Position) {
	body := protocol.OutputEventBody{Category: category, Output: view.SafeLines(text) + "\n"}
	if body.Source = a.sourceNamed(r, at.File); body.Source != nil {
		body.Line, body.Column = a.position(at.Line, at.Column)
	}
	a.event("output", body)
}

func (a *adapter) printWithStack(r *run, heading string, stack []debugger.Position) {
	a.print("stderr", heading+"\n")
	for _, at := range stack[:min(len(stack), maxPrintedFrames)] {
		a.printAt(r, "stderr", stackLine(at), at)
	}
	if len(stack) > maxPrintedFrames {
		a.print("stderr", "    ...\n")
	}
}

func stackLine(at debugger.Position) string { return "    at " + view.Frame(at).Brief().String() }

func stackText(heading string, stack []debugger.Position) string {
	if len(stack) == 0 {
		return ""
	}
	lines := []string{heading}
	for _, at := range stack[:min(len(stack), maxPrintedFrames)] {
		lines = append(lines, stackLine(at))
	}
	return strings.Join(lines, "\n") + "\n"
}
