package v8

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

var motionMethods = map[backend.MotionKind]string{
	backend.Continue: "Debugger.resume",
	backend.StepInto: "Debugger.stepInto",
	backend.StepOver: "Debugger.stepOver",
	backend.StepOut:  "Debugger.stepOut",
}

func (p *pause) Move(motion backend.Motion) (backend.Reply, error) {
	p.thread.mu.Lock()
	p.thread.checks.lastMotion = motion
	p.thread.mu.Unlock()
	return p.move(motion)
}

func (p *pause) move(motion backend.Motion) (backend.Reply, error) {
	t := p.thread
	var params any
	var added []skipRange
	if motion.Kind == backend.StepInto || motion.Kind == backend.StepOver {
		added = p.addedRanges()
	}
	passes := motion.Pass != nil || motion.PassJavaScript != nil || added != nil
	if passes {
		params = cdp.Params{"skipList": skipList(motion, added)}
	}
	p.keepFilter()

	t.moving.Lock()
	defer t.moving.Unlock()
	t.mu.Lock()
	if p.ctx.Err() != nil {
		t.mu.Unlock()
		return nil, context.Cause(p.ctx)
	}
	kind := motion.Kind
	if passes {
		t.owed.hasSkipList = !t.program.options.Guest
	} else if kind == backend.StepOut && t.owed.hasSkipList && len(p.entries) > 1 && p.entries[0].script == nil {
		// V8 applies the last skip list to a return from JavaScript, and only another kind of step replaces it.
		kind, t.owed.hasSkipList = backend.StepOver, false
	}
	t.owed.stepping = t.owed.stepping || kind != backend.Continue
	t.endPause()
	t.mu.Unlock()

	t.insistOnBreakpoints(motion.ToBreakpoint)
	call := t.start(motionMethods[kind], params)
	return func(ctx context.Context) error {
		// A thread may end before it answers, and the events say so.
		if err := call.Wait(ctx, nil); t.ctx.Err() == nil && !errors.Is(err, cdp.ErrDetached) && !errors.Is(err, cdp.ErrClosed) {
			return err
		}
		return nil
	}, nil
}

// skipRange is a member of the protocol's skip list. End is excluded.
type skipRange struct {
	ScriptID string `json:"scriptId"`
	Start    point  `json:"start"`
	End      point  `json:"end"`
}

// skipList returns what a motion passes and some more ranges, sorted and apart, as V8 demands.
func skipList(motion backend.Motion, ranges []skipRange) []skipRange {
	for passed, spans := range motion.Pass {
		if sc, ours := passed.(*script); ours {
			for _, each := range sc.withTwins() {
				ranges = append(ranges, each.skipRanges(spans)...)
			}
		}
	}
	for _, place := range motion.PassJavaScript {
		ranges = append(ranges, skipRange{place.ScriptID, point(place.Start), point(place.End)})
	}
	slices.SortFunc(ranges, func(a, b skipRange) int { return cmp.Or(cmp.Compare(a.ScriptID, b.ScriptID), a.Start.compare(b.Start)) })
	merged := []skipRange{}
	for _, next := range ranges {
		switch last := len(merged) - 1; {
		case next.End.compare(next.Start) <= 0:
		case last < 0 || merged[last].ScriptID != next.ScriptID || merged[last].End.compare(next.Start) < 0:
			merged = append(merged, next)
		case merged[last].End.compare(next.End) < 0:
			merged[last].End = next.End
		}
	}
	return merged
}

// skipRanges leaves out the script's breakpoints, which V8 would ignore in a range that it passes.
func (sc *script) skipRanges(spans []backend.Span) (ranges []skipRange) {
	breakpoints := slices.Sorted(maps.Keys(sc.wantedSites()))
	for _, span := range spans {
		start, end := sc.pointsOf(span)
		for _, offset := range breakpoints {
			if span.Start <= offset && offset < span.End {
				hole := sc.pointOf(offset)
				ranges = append(ranges, skipRange{sc.id, start, hole})
				start = point{Column: hole.Column + 1}
			}
		}
		ranges = append(ranges, skipRange{sc.id, start, end})
	}
	return ranges
}
