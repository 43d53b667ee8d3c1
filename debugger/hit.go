package debugger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// hit is a breakpoint at the paused instruction.
type hit struct {
	*breakpoint
	spec BreakpointSpec
	site site
}

// judgeBreakpoints runs the breakpoints at the paused instruction, and returns a stop if one asks for it.
// It finds them by the offset, because V8 names none when a step lands on one. Conditions are tested again
// here: V8's filter lets through whatever it cannot decide.
func (p *pause) judgeBreakpoints() *Stop {
	s := p.thread.session
	top := p.topInWasm()
	if top == nil {
		return nil
	}
	var hits []hit
	s.mu.Lock()
	for _, b := range s.breakpoints {
		if bound := b.bindings[top.module]; bound != nil && b.appliesTo(p.thread) {
			if site, ok := bound.sites[top.Offset]; ok {
				hits = append(hits, hit{b, b.spec, site})
			}
		}
	}
	s.mu.Unlock()
	if len(hits) == 0 || top.forStep().Code.IsReplaying(machine{top.reads(), p.ctx, p.ctx}) {
		return nil
	}

	frames := top.frames(p.ctx)
	var stop *Stop
	var problems []string
	for _, h := range hits {
		index := min(h.site.inlineIndex, len(frames)-1)
		frame, thrown := frames[index], ""
		if h.site.throws {
			wanted, _ := thrownType(h.spec.Location)
			var matches bool
			if thrown, matches = p.crashStack().Throwing(wanted); !matches {
				continue
			}
			frame = p.ownFrame()
		}
		stops, err := h.run(p, frame)
		if err != nil {
			problems = append(problems, fmt.Sprintf("cannot evaluate the condition %s: %v", h.spec.Condition, err))
		} else if !stops {
			continue
		}
		if stop == nil {
			stop = &Stop{Reason: ReasonStep, hidden: index}
		}
		if thrown != "" && stop.Cause == "" {
			stop.Cause, problems = crash.Exception, slices.Insert(problems, 0, thrown)
		}
		if stop.hidden = min(stop.hidden, index); h.runTo == nil {
			stop.Reason, stop.Breakpoints = ReasonBreakpoint, append(stop.Breakpoints, h.id)
		}
	}
	if p.renewAllowances(hits); stop == nil {
		return nil
	}
	stop.Description = strings.Join(problems, "; ")
	return stop
}

// run counts the hit and writes its message, and reports whether to stop. The error is the condition's.
func (h hit) run(p *pause, frame *Frame) (stops bool, err error) {
	t := frame.call.thread
	if strings.TrimSpace(h.spec.Condition) != "" {
		scope, err := frame.Scope()
		if err != nil {
			return true, err
		}
		if holds, err := expr.Test(scope, h.spec.Condition); err != nil || !holds {
			return false, err
		}
	}
	count := p.countHit(h.breakpoint)
	if acts, err := parseHits(h.spec.Hits); err != nil || !acts(count) {
		return false, nil
	}
	if h.spec.Log == "" {
		return true, nil
	}
	t.session.events.push(Logged{h.id, t, frame.Position, frame.interpolate(h.spec.Log)})
	return false, nil
}
