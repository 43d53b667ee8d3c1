package debugger

import (
	"encoding/json"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
)

// ReportBinding is the function through which a host of ours tells what its program does. It takes a
// [Report] as JSON.
const ReportBinding = "wasmscopeReport"

// Report is a hosted program's output if Stream is set, and else its end.
type Report struct {
	Stream  string `json:"stream,omitempty"`
	Text    string `json:"text,omitempty"`
	Code    int    `json:"code,omitempty"`
	Result  string `json:"result,omitempty"`
	Failure string `json:"failure,omitempty"`
}

func (s *Session) bindingCalled(p struct{ Name, Payload string }) {
	var report Report
	if p.Name != ReportBinding || !s.options.Target.Hosted || json.Unmarshal([]byte(p.Payload), &report) != nil {
		return
	}
	if report.Stream != "" {
		s.events.push(Output{report.Stream, report.Text})
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	exit := Exited{report.Code, report.Result, report.Failure}
	switch {
	case s.exited:
	case s.lastInTurn != nil:
		s.pushInTurn(func() Event { return exit })
	default:
		s.events.push(exit) // At once, since Node's connection ends next.
	}
	s.exited = true
}

type consoleCall struct {
	Type string
	Args []remoteObject
}

func (s *Session) consoleCalled(p consoleCall) {
	if s.options.Target.Hosted || s.options.Guest {
		return // The host reports the output, or DevTools shows it.
	}
	stream := "stdout"
	switch p.Type {
	case "error", "warning", "assert", "trace":
		stream = "stderr"
	case "clear", "endGroup", "profile", "profileEnd":
		return
	}
	words := make([]string, len(p.Args))
	for i, argument := range p.Args {
		words[i] = argument.text()
	}
	s.events.push(Output{stream, strings.Join(words, " ") + "\n"})
}

// exceptionThrown reports what was not already a stop. That includes a stack overflow, at which V8 cannot pause.
func (t *Thread) exceptionThrown(p struct{ ExceptionDetails exceptionDetails }) {
	s, details := t.session, p.ExceptionDetails
	inWasm := false
	for _, call := range details.StackTrace.CallFrames {
		inWasm = inWasm || t.script(call.ScriptID) != nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	stopped := t.lastThrow.depth > 0 && t.lastThrow.description == details.Exception.Description
	if target := s.options.Target; stopped || s.exited || s.options.Guest || target.Hosted && (target.Node || !inWasm) {
		return // DevTools, Node or the host says it.
	}
	s.pushInTurn(func() Event {
		uncaught := Uncaught{Text: details.summary(), Trap: details.Exception.isTrap() || inWasm && details.Exception.isError()}
		for _, call := range details.StackTrace.CallFrames {
			for _, frame := range t.framesAt(t.ctx, call.FunctionName, call.location) {
				if !frame.inHost() {
					uncaught.Stack = append(uncaught.Stack, frame.Position)
				}
			}
		}
		return uncaught
	})
}

// pushInTurn queues an event that may take a while to make, after the others that came this way. It needs the
// session's mutex.
func (s *Session) pushInTurn(build func() Event) {
	previous, done := s.lastInTurn, make(chan struct{})
	s.lastInTurn = done
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		s.events.push(build())
	}()
}

// dialogOpened dismisses an alert or a prompt in a browser without a window, where it would block the page for good.
// Emscripten reads standard input with one.
func (t *Thread) dialogOpened(p struct{ Type, Message string }) {
	if s := t.session; s.options.Target.Headless {
		s.notice("dismissed the page's %s: %s", p.Type, p.Message)
		go t.start("Page.handleJavaScriptDialog", cdp.Params{"accept": p.Type == "beforeunload"})
	}
}
