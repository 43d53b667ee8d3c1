package debugger

import (
	"encoding/json"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// ReportBinding is the function through which a host of ours tells what its program does. It takes a
// [Report] as JSON.
const ReportBinding = "wasmscopeReport"

// Report is a hosted program's output if Stream is set, and else its end.
type Report struct {
	Stream string `json:"stream,omitempty"`
	Text   string `json:"text,omitempty"`
	// Bytes takes the place of Text for output that is not valid UTF-8.
	Bytes   []byte `json:"bytes,omitempty"`
	Code    int    `json:"code,omitempty"`
	Result  string `json:"result,omitempty"`
	Failure string `json:"failure,omitempty"`
}

func (s *Session) reported(payload string) {
	var report Report
	if json.Unmarshal([]byte(payload), &report) != nil {
		return
	}
	if report.Stream != "" {
		s.events.push(Output{Stream: report.Stream, Text: s.program.Restore(report.Text + string(report.Bytes))})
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

func (s *Session) printed(message backend.Printed) {
	if !s.options.Target.Hosted && !s.options.Guest { // Otherwise the host reports the output, or DevTools shows it.
		s.events.push(Output{Stream: message.Stream, Text: message.Text})
	}
}

// pushInTurn builds an event on another goroutine, since that may wait for the program. Events given to it are
// queued in order. It needs the session's mutex.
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
