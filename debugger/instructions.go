package debugger

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// outline is what breakpoints and steps need to know of a function's instructions.
type outline struct {
	breakable []objfile.CodeOffset // those on which V8 can stop
	loops     []objfile.CodeOffset // the first of those in each loop
}

func (c *code) outline(body objfile.Body) *outline {
	cached, _ := c.outlines.Load(body.Start)
	if o, known := cached.(*outline); known {
		return o
	}
	o, opensLoop := &outline{}, false
	for d := c.wasm.Decode(body); d.Next(); {
		switch d.Op {
		case objfile.OpLoop:
			opensLoop = true
		case objfile.OpBlock, objfile.OpElse, objfile.OpTry, objfile.OpCatch:
		default:
			if o.breakable = append(o.breakable, d.Offset); opensLoop {
				o.loops, opensLoop = append(o.loops, d.Offset), false
			}
		}
	}
	c.outlines.Store(body.Start, o)
	return o
}

// breakable returns the instruction on which V8 would put a breakpoint asked for at an offset. Knowing it
// beforehand keeps two requests from landing on one instruction.
func (c *code) breakable(offset objfile.CodeOffset) (objfile.CodeOffset, bool) {
	if body, ok := c.wasm.BodyAt(offset); ok {
		offsets := c.outline(body).breakable
		if i, _ := slices.BinarySearch(offsets, offset); i < len(offsets) {
			return offsets[i], true
		}
	}
	return 0, false
}

// openBlock is a block whose end the decoder has not reached.
type openBlock struct {
	loopStart objfile.CodeOffset // 0 unless it is a loop
	jumpedOut bool               // code inside the region branches to its end
	forked    bool               // code inside the region may go on in its else or catch
}

// exits lists the instructions that can be the first to run once control leaves a region of a function, and
// those inside the region that leave the function, by returning or, if asked, by calling.
func (c *code) exits(body objfile.Body, calls bool, inside func(objfile.CodeOffset) bool) (exits []objfile.CodeOffset, ok bool) {
	reach := func(at objfile.CodeOffset) {
		if next, ok := c.breakable(at); ok && !inside(next) {
			exits = append(exits, next)
		}
	}
	blocks := []openBlock{{}}
	d := c.wasm.Decode(body)
	for d.Next() && len(blocks) > 0 {
		within, top := inside(d.Offset), &blocks[len(blocks)-1]
		// A call in the region may throw to a handler that a try_table names before the region begins.
		for label := range d.Labels() {
			switch target := len(blocks) - 1 - int(label); {
			case !within && d.Op != objfile.OpTryTable:
			case target <= 0:
				exits = append(exits, d.Offset)
			case blocks[target].loopStart != 0:
				reach(blocks[target].loopStart)
			default:
				blocks[target].jumpedOut = true
			}
		}
		switch {
		case d.Op == objfile.OpLoop:
			blocks = append(blocks, openBlock{loopStart: d.End()})
		case d.Op.OpensBlock():
			blocks = append(blocks, openBlock{forked: within && d.Op == objfile.OpIf || d.Op == objfile.OpTry})
		case d.Op == objfile.OpElse || d.Op == objfile.OpCatch || d.Op == objfile.OpCatchAll:
			if top.jumpedOut = true; top.forked {
				reach(d.End())
			}
		case d.Op == objfile.OpEnd || d.Op == objfile.OpDelegate:
			if top.jumpedOut || top.forked {
				reach(d.End())
			}
			blocks = blocks[:len(blocks)-1]
		}
		switch {
		case !within:
		case d.End() == body.End || d.Op == objfile.OpReturn || d.Op.IsCall() && (calls || !d.Op.FallsThrough()):
			exits = append(exits, d.Offset)
		case d.Op.FallsThrough():
			reach(d.End())
		}
	}
	return exits, d.Err() == nil
}
