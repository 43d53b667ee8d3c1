//go:build !js

package debugger_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/fake"
	"github.com/wasmscope/wasmscope/internal/steptest"
)

// storm does random things to a session on the fake backend, often without letting it finish the last one.
type storm struct {
	*testing.T
	*debugger.Session
	ctx     context.Context
	random  *rand.Rand
	program *fake.Program
	history []string

	stopAll bool
	shown   map[*debugger.Thread]*debugger.Stop // by the events
	// mayPause holds the threads that may stop without a cause, and mayStep those that may end a step.
	mayPause, mayStep map[*debugger.Thread]int
	anyMayPause       int
}

var stormLocations = []string{"add", "twice", "descend", "factorial", "steps.c:36", "steps.c:38"}

func TestRandomSequencesKeepEveryStopReal(t *testing.T) {
	module, main := steptest.Build(t, "testdata/steps", "-O0")
	for seed := range uint64(60) {
		synctest.Test(t, func(t *testing.T) {
			s := &storm{
				T: t, ctx: t.Context(), random: rand.New(rand.NewPCG(seed, 0)), history: []string{fmt.Sprint("seed ", seed)},
				shown: map[*debugger.Thread]*debugger.Stop{}, mayPause: map[*debugger.Thread]int{}, mayStep: map[*debugger.Thread]int{},
			}
			trace := fake.NewTrace(module.Wasm, main, s.random, 3000)
			var err error
			s.Session, err = debugger.AttachTo(s.ctx, func(life context.Context) backend.Program {
				s.program = fake.NewProgram(life, module.Wasm, trace)
				return s.program
			})
			s.allow(err)
			defer s.Close()
			for range 300 {
				if s.act(); s.random.IntN(3) == 0 {
					s.settle()
				}
			}
			s.calmDown()
		})
	}
}

func (s *storm) fail(format string, args ...any) {
	s.Helper()
	s.Fatalf("%s, after %s: ... %s", fmt.Sprintf(format, args...), s.history[0], strings.Join(s.history[max(1, len(s.history)-25):], "; "))
}

// allow accepts the error of acting on a stop that has just ended.
func (s *storm) allow(err error) {
	s.Helper()
	if err != nil && !errors.Is(err, debugger.ErrResumed) {
		s.fail("%v", err)
	}
}

func pick[T any](s *storm, from []T) T { return from[s.random.IntN(len(from))] }

func (s *storm) act() {
	index := s.random.IntN(len(s.Threads()))
	thread, engine := s.Threads()[index], s.program.Threads()[index]
	stop, breakpoints := thread.Stop(), s.Breakpoints()
	action := pick(s, strings.Fields("run run run run run run run run resume resume resume step step step run-to pause pause-any "+
		"break log remove remove stop-all worker end restart other-pause other-resume"))
	s.history = append(s.history, fmt.Sprint(action, " ", thread.ID))
	switch {
	case action == "run":
		engine.Run(1+s.random.IntN(150), func(*fake.Moment) {})
	case action == "resume" && stop != nil:
		s.allow(stop.Resume(s.ctx))
	case action == "step" && stop != nil:
		s.mayStep[thread]++
		s.allow(stop.Step(s.ctx, pick(s, []debugger.StepKind{over, into, out})))
	case action == "run-to" && stop != nil:
		s.mayStep[thread]++
		s.allow(stop.RunTo(s.ctx, pick(s, stormLocations)))
	case action == "pause":
		s.mayPause[thread]++
		s.allow(thread.Pause(s.ctx))
	case action == "pause-any":
		s.anyMayPause++
		s.allow(s.Pause(s.ctx))
	case action == "break", action == "log":
		spec := debugger.BreakpointSpec{Location: pick(s, stormLocations), Log: map[string]string{"log": "here"}[action]}
		_, err := s.AddBreakpoint(s.ctx, spec)
		s.allow(err)
	case action == "remove" && len(breakpoints) > 0:
		s.allow(s.RemoveBreakpoint(s.ctx, pick(s, breakpoints).ID))
	case action == "stop-all":
		s.stopAll = !s.stopAll
		s.SetStopAll(s.stopAll)
	case action == "worker" && len(s.Threads()) < 4:
		s.program.StartThread(backend.Worker)
	case action == "end" && index > 0:
		engine.End()
	case action == "restart":
		s.allow(s.Restart(s.ctx))
		s.settle()
		clear(s.mayStep)
	case action == "other-pause" && engine.PauseForAnotherClient():
		s.mayPause[thread]++
	case action == "other-resume":
		engine.ResumeForAnotherClient()
	}
}

// settle lets the session finish, and checks its events and its state against the backend's.
func (s *storm) settle() {
	for range 3 {
		synctest.Wait()
		for _, engine := range s.program.Threads() {
			engine.Run(0, nil)
		}
	}
	synctest.Wait()
	for event := s.Poll(); event != nil; event = s.Poll() {
		s.check(event)
	}
	held := false
	for i, thread := range s.Threads() {
		paused, at, _ := s.program.Threads()[i].State()
		switch stop := thread.Stop(); {
		case paused != (stop != nil):
			s.fail("%s is %s, but in the backend paused is %t", thread.Name, thread.State(), paused)
		case paused && stop.Frames[0].Offset != at.Offset:
			s.fail("%s is shown at %#x, but is at %#x", thread.Name, stop.Frames[0].Offset, at.Offset)
		case s.shown[thread] != nil && s.shown[thread] != stop:
			s.fail("no event has ended the stop of %s", thread.Name)
		}
		held = held || s.stopAll && s.shown[thread] != nil
	}
	for _, thread := range s.Threads() {
		if held && thread.State() == debugger.Running || !held && thread.Stop() != s.shown[thread] {
			s.fail("%s is %s, while all being held is %t", thread.Name, thread.State(), held)
		}
	}
}

func (s *storm) check(event debugger.Event) {
	switch event := event.(type) {
	case debugger.Stopped:
		thread := event.Thread
		if s.shown[thread] != nil {
			s.fail("%s has stopped twice", thread.Name)
		}
		s.shown[thread] = event.Stop
		switch {
		case event.Reason == debugger.ReasonBreakpoint && len(event.Breakpoints) > 0:
		case event.Reason == debugger.ReasonStep && s.mayStep[thread] > 0:
			s.mayStep[thread]--
		case event.Reason == debugger.ReasonPause && s.mayPause[thread] > 0:
			s.mayPause[thread]--
		case event.Reason == debugger.ReasonPause && s.anyMayPause > 0:
			s.anyMayPause--
		default:
			s.fail("nothing caused the %s stop of %s", event.Reason, thread.Name)
		}
	case debugger.Resumed:
		if s.shown[event.Thread] != event.Stop {
			s.fail("%s has left a stop that it was not at", event.Thread.Name)
		}
		delete(s.shown, event.Thread)
		<-event.Done()
	case debugger.Notice:
		s.fail("%s", event.Text)
	}
}

// calmDown ends what is under way, and checks that nothing of it is left: one logpoint then sees every pass.
func (s *storm) calmDown() {
	s.history, s.stopAll = append(s.history, "calm down"), false
	s.SetStopAll(false)
	for _, b := range s.Breakpoints() {
		s.allow(s.RemoveBreakpoint(s.ctx, b.ID))
	}
	s.settle()
	for _, thread := range s.Threads() {
		s.mayPause[thread]++
		s.allow(thread.Pause(s.ctx))
	}
	for tries := 0; slices.ContainsFunc(s.Threads(), func(t *debugger.Thread) bool { return t.Stop() == nil }); tries++ {
		for _, engine := range s.program.Threads() {
			engine.Run(10, func(*fake.Moment) {})
		}
		if s.settle(); tries > 10 {
			s.fail("a request to pause was lost")
		}
	}
	logpoint, err := s.AddBreakpoint(s.ctx, debugger.BreakpointSpec{Location: "add", Log: "here"})
	s.allow(err)
	for _, thread := range s.Threads() {
		s.allow(thread.Stop().Resume(s.ctx))
	}
	s.settle()
	clear(s.mayPause)
	clear(s.mayStep)
	s.anyMayPause = 0
	passes := 0
	for range 20 {
		for _, engine := range s.program.Threads() {
			engine.Run(300, func(m *fake.Moment) {
				if m.Offset == logpoint.Places[0].Offset {
					passes++
				}
			})
			if _, _, armed := engine.State(); armed != 1 {
				s.fail("the backend has %d breakpoints", armed)
			}
		}
		s.settle()
	}
	if hits := s.Breakpoints()[0].HitCount; hits != passes || hits == 0 {
		s.fail("%d hits in %d passes", hits, passes)
	}
}
