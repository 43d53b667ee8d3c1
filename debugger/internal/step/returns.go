package step

import (
	"sort"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
)

// A call's value can be read only at the instruction that it returns to. A step pauses there anyway when it leaves
// its function. A step over also pauses after each call of the program's own functions, and before the call too
// if only the operands tell which function it is or where the value goes.

// Return is a call that has just returned a value to the innermost frame.
type Return struct {
	Result *dwarfeval.Result
	// Slot is the wasm result, or the address of a value that was returned in memory.
	Slot dwarfeval.Slot
	// Site is the instruction after the call.
	Site objfile.CodeOffset
}

// callSite is a call instruction, after which the engine can pause with the result on top of the operand stack.
type callSite struct {
	at, after objfile.CodeOffset
	indirect  bool
	index     uint32 // of the function, or of an indirect call's type
}

// awaited is a call that is under way. Its slot is set if the value goes to memory.
type awaited struct {
	Return
	script backend.Script // the caller's
}

// callSites lists those of the function with an instruction, in order.
func (c *Code) callSites(offset objfile.CodeOffset) []callSite {
	body, ok := c.wasm.BodyAt(offset)
	cached, _ := c.sites.Load(body.Start)
	sites, known := cached.([]callSite)
	if known || !ok {
		return sites
	}
	var call *callSite
	for d := c.wasm.Decode(body); d.Next(); {
		if call != nil && d.Op != objfile.OpBlock && d.Op != objfile.OpTry {
			// What follows a loop, an else or a catch can also be reached without the call.
			if call.after = d.Offset; canPauseAt(d.Op) {
				sites = append(sites, *call)
			}
			call = nil
		}
		if table, _ := d.Immediate(objfile.ImmTable); d.Op == objfile.OpCall || d.Op == objfile.OpCallIndirect && table == 0 {
			call = &callSite{at: d.Offset, indirect: d.Op == objfile.OpCallIndirect, index: d.Index()}
		}
	}
	c.sites.Store(body.Start, sites)
	return sites
}

// sitesFrom returns a function's call sites from the first that is at an instruction or returns to it.
func (c *Code) sitesFrom(offset objfile.CodeOffset) []callSite {
	sites := c.callSites(offset)
	return sites[sort.Search(len(sites), func(i int) bool { return sites[i].after >= offset }):]
}

// siteAt finds the call site whose call is an instruction.
func (c *Code) siteAt(offset objfile.CodeOffset) (callSite, bool) {
	sites := c.sitesFrom(offset + 1)
	if len(sites) == 0 || sites[0].at != offset {
		return callSite{}, false
	}
	return sites[0], true
}

// ownResult returns nil unless a function is one of the program's own, and its value can be read.
func (st *Step) ownResult(c *Code, function uint32) *dwarfeval.Result {
	body, defined := c.wasm.BodyOf(function)
	if !defined || c.Values == nil {
		return nil
	}
	if result := c.Values.ResultOf(body); result != nil && !st.isLibrary(Frame{Call: backend.Call{Offset: body.Start}, Code: c}) {
		return result
	}
	return nil
}

// watchesCalls reports whether the step reads the values of the calls that it passes over. DevTools would draw each of
// the pauses that this takes.
func (st *Step) watchesCalls() bool { return st.kind == Over && st.mode != Guest && st.origin != nil }

// callPauses lists the instructions, in the code that the step passes, at which it must pause to read values.
func (st *Step) callPauses() (offsets []objfile.CodeOffset) {
	if !st.watchesCalls() {
		return nil
	}
	o := st.origin
	for _, span := range st.route.passed[o.script] {
		if span.End <= o.body.Start || span.Start >= o.body.End {
			continue
		}
		for _, site := range o.code.sitesFrom(max(span.Start, o.body.Start)) {
			if site.at >= span.End {
				break
			}
			if site.indirect {
				if offsets = append(offsets, site.at); st.called != nil && st.called.Site == site.after {
					offsets = append(offsets, site.after)
				}
			} else if result := st.ownResult(o.code, site.index); result != nil {
				if offsets = append(offsets, site.after); result.InMemory {
					offsets = append(offsets, site.at)
				}
			}
		}
	}
	return offsets
}

// Depart notes, at the step's first pause, what is needed to read values later. [Step.Begin] calls it.
func (st *Step) Depart(p Pause) {
	st.leaving = nil
	st.noteCall(p)
	if st.origin == nil || st.origin.code.Values == nil || len(p.Stack) < 2 || p.Stack[1].Script != st.origin.script {
		return
	}
	top, caller := p.Stack[0], p.Stack[1]
	site, isSite := caller.Code.siteAt(caller.Offset)
	call := awaited{Return{Result: top.Code.Values.ResultOf(st.origin.body), Site: site.after}, caller.Script}
	known := isSite && call.Result != nil
	if known && call.Result.InMemory {
		call.Slot, known = call.Result.Destination(top.Offset, p.Top)
	}
	if known {
		st.leaving = &call
	}
}

// noteCall reads the operands of a call that the function being stepped is about to make, if its value depends on them.
func (st *Step) noteCall(p Pause) {
	top := p.Stack[0]
	if !st.watchesCalls() {
		return
	}
	st.called = nil
	site, isSite := top.Code.siteAt(top.Offset)
	if !isSite {
		return
	}
	function, extra := site.index, 0
	if site.indirect {
		operands := operandsOf(p)
		if len(operands) == 0 {
			return
		}
		var found bool
		if function, found = top.Code.wasm.TableFunction(operands[len(operands)-1], func(global uint32) (uint64, bool) {
			base, err := p.Top.Global(global)
			return base.Lo, err == nil
		}); !found {
			return
		}
		extra = 1
	}
	call := awaited{Return{Result: st.ownResult(top.Code, function), Site: site.after}, top.Script}
	if call.Result == nil {
		return
	}
	if call.Result.InMemory {
		signature, _ := top.Code.wasm.Signature(function)
		operands := operandsOf(p)
		first := len(operands) - extra - len(signature.Params)
		if first < 0 {
			return
		}
		call.Slot.Lo = operands[first]
	}
	st.called = &call
}

// Returned says whether a call has returned a value at a pause. It must see each pause before [Step.Next] does.
func (st *Step) Returned(p Pause) *Return {
	st.followStackSwitch(p.Stack)
	top, depth := p.Stack[0], len(p.Stack)
	if p.Threw || st.sleep != nil || st.await != nil && st.await.left || depth > st.depth {
		return nil
	}
	var call *awaited
	if depth < st.depth {
		if call, st.leaving = st.leaving, nil; depth < st.depth-1 {
			return nil
		}
	} else if st.watchesCalls() && st.origin.holds(top) {
		if call = st.called; call == nil {
			call = st.directCallBefore(top)
		}
		st.noteCall(p)
	}
	if call == nil || call.script != top.Script || call.Site != top.Offset || top.Code.IsReplaying(p.Top) {
		return nil
	}
	if !call.Result.InMemory {
		var found bool
		if call.Slot, found = topOperand(p); !found {
			return nil
		}
	}
	return &call.Return
}

// directCallBefore finds a call that returns to a frame's instruction, and whose value needs no look at its operands.
func (st *Step) directCallBefore(top Frame) *awaited {
	sites := top.Code.sitesFrom(top.Offset)
	if len(sites) == 0 || sites[0].indirect {
		return nil
	}
	if result := st.ownResult(top.Code, sites[0].index); result != nil && !result.InMemory {
		return &awaited{Return{Result: result, Site: sites[0].after}, top.Script}
	}
	return nil
}

func topOperand(p Pause) (top dwarfeval.Slot, found bool) {
	count := len(operandsOf(p))
	if count == 0 {
		return top, false
	}
	top, err := p.Top.Operand(uint32(count - 1))
	return top, err == nil
}

// Depth returns the depth of the stack in the call being stepped, or in the one that it has returned to.
func (st *Step) Depth() int { return st.depth }
