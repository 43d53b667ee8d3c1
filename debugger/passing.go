package debugger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// maxPassedRows bounds the look-ahead of one pause. A longer stretch costs another round trip.
const maxPassedRows = 512

// point is a position in a script. In WebAssembly the line is 0 and the column counts bytes.
type point struct {
	Line   int `json:"lineNumber"`
	Column int `json:"columnNumber"`
}

func (a point) compare(b point) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// span is a range of the protocol's skip list. End is excluded.
type span struct {
	ScriptID string `json:"scriptId"`
	Start    point  `json:"start"`
	End      point  `json:"end"`
}

func (sp span) holds(at point) bool { return sp.Start.compare(at) <= 0 && at.compare(sp.End) < 0 }

func (sc *script) point(offset objfile.CodeOffset) point {
	return point{Column: sc.locate(offset).ColumnNumber}
}

// pass adds a span to those that V8 steps through without pausing, which are kept sorted and apart.
func (st *step) pass(added span) {
	var spans []span
	for _, sp := range st.passing[added.ScriptID] {
		if sp.End.compare(added.Start) < 0 || added.End.compare(sp.Start) < 0 {
			spans = append(spans, sp)
			continue
		}
		added.Start = slices.MinFunc([]point{sp.Start, added.Start}, point.compare)
		added.End = slices.MaxFunc([]point{sp.End, added.End}, point.compare)
	}
	spans = append(spans, added)
	slices.SortStableFunc(spans, func(a, b span) int { return a.Start.compare(b.Start) })
	st.passing[added.ScriptID] = spans
}

// passWasm passes the code around an instruction, as far as the step would end nowhere in it.
func (st *step) passWasm(p *pause, sc *script, offset objfile.CodeOffset) {
	code := sc.module.code.Load()
	body, ok := sc.module.wasm.BodyAt(offset)
	if !ok {
		return
	}
	end := body.End
	for n, line := range code.linesFrom(offset) {
		if line.Start <= offset {
			continue
		}
		if _, ends := st.endsAt(code, line.Start, len(p.CallFrames)); ends || n >= maxPassedRows {
			end = line.Start
			break
		}
	}
	st.pass(span{sc.ScriptID, sc.point(offset), sc.point(end)})
	for _, head := range code.outline(body).loops {
		if offset <= head && head < end && !slices.Contains(st.loops[sc], head) {
			st.loops[sc] = append(st.loops[sc], head)
		}
	}
}

// passJavaScript passes the function that a frame is in.
func (st *step) passJavaScript(c *callFrame) {
	if local := c.scope("local"); local != nil && local.StartLocation != nil && local.EndLocation != nil {
		from, to := local.StartLocation, local.EndLocation
		st.pass(span{from.ScriptID, point{from.LineNumber, from.ColumnNumber}, point{to.LineNumber, to.ColumnNumber + 1}})
	}
}

// skipRanges returns the protocol's skip list: what is passed, less the instructions that must pause.
func (st *step) skipRanges(p *pause) []span {
	ranges := []span{}
	for _, id := range slices.Sorted(maps.Keys(st.passing)) {
		holes := st.holes(p, p.thread.script(id))
		for _, sp := range st.passing[id] {
			for _, hole := range holes {
				if sp.holds(hole) {
					ranges = append(ranges, span{id, sp.Start, hole})
					sp.Start.Column = hole.Column + 1
				}
			}
			ranges = append(ranges, sp)
		}
	}
	return slices.DeleteFunc(ranges, func(sp span) bool { return sp.Start == sp.End })
}

// holes lists, in order, the instructions of a script that V8 must not pass: breakpoints, which it would
// ignore, the heads of loops, and the two places where a recursive function changes from one call to another.
func (st *step) holes(p *pause, sc *script) (holes []point) {
	if sc == nil {
		return nil
	}
	offsets := slices.Concat(sc.armedOffsets(), st.loops[sc])
	if o := st.origin; o != nil && o.script == sc {
		if entry, ok := o.code.breakable(o.body.Start); ok {
			offsets = append(offsets, entry)
		}
		if caller := len(p.CallFrames) - st.depth + 1; caller < len(p.CallFrames) {
			if callerScript, at, ok := p.CallFrames[caller].wasmPlace(); ok && callerScript == sc {
				if next, ok := o.code.breakable(at + 1); ok {
					offsets = append(offsets, next)
				}
			}
		}
	}
	slices.Sort(offsets)
	for _, offset := range offsets {
		holes = append(holes, sc.point(offset))
	}
	return holes
}

// armExits sets breakpoints on every way out of the code that is passed in the current function, and reports
// whether the thread can now run at full speed.
func (st *step) armExits(p *pause, sc *script, offset objfile.CodeOffset) bool {
	body, _ := sc.module.wasm.BodyAt(offset)
	exits, ok := sc.module.code.Load().exits(body, st.descends(), func(at objfile.CodeOffset) bool {
		return slices.ContainsFunc(st.passing[sc.ScriptID], func(sp span) bool { return sp.holds(sc.point(at)) })
	})
	if !ok || slices.Contains(exits, offset) {
		return false
	}
	s := p.thread.session
	s.mu.Lock()
	elsewhere := slices.DeleteFunc(st.exits[sc], func(at objfile.CodeOffset) bool { return body.Start <= at && at < body.End })
	st.exits[sc] = append(elsewhere, exits...)
	s.mu.Unlock()
	p.thread.armScripts(p.ctx)
	return true
}

func (st *step) disarmExits(p *pause) {
	s := p.thread.session
	s.mu.Lock()
	armed := len(st.exits) > 0
	clear(st.exits)
	s.mu.Unlock()
	if armed {
		p.thread.armScripts(p.ctx)
	}
}
