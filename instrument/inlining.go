package instrument

import (
	"cmp"
	"fmt"

	"github.com/wasmscope/wasmscope/objfile"
)

// inlining finds out whether an optimiser has copied part of the allocator into its callers. Such a copy would be
// handed blocks with margins, which it cannot read, so the heap is then left unchecked. Most copies give themselves
// away by writing to the allocator's own variables.
type inlining struct {
	inner   map[uint32]bool // the entries, and the functions that they call
	state   map[uint64]bool // the addresses that freeing writes
	problem string
}

func (a *allocator) findState() {
	a.inner, a.state = map[uint32]bool{}, map[uint64]bool{}
	for function, e := range a.entries {
		if e.hook == hookFree {
			a.walk(function, true)
		}
	}
	for function := range a.entries {
		a.walk(function, false)
	}
}

// walk marks a function and the allocator's functions that it calls.
func (a *allocator) walk(function uint32, frees bool) {
	body, defined := a.wasm.BodyOf(function)
	if !defined || a.inner[function] {
		return
	}
	a.inner[function] = true
	var callees []uint32
	b := &a.body
	if b.reset(a.rewriter, body) != nil {
		return // Rewriting it will report that.
	}
	for a.origins.reset(b, body); b.in.Next(); a.origins.follow(&b.in.Instruction) {
		if b.in.Op == objfile.OpCall {
			callees = append(callees, b.in.Index())
		} else if _, writes := b.in.Op.Access(); writes && frees && a.origins.operand(1).kind == fromConstant {
			offset, _ := b.in.Immediate(objfile.ImmOffset)
			a.state[a.origins.operand(1).value+offset] = true
		}
	}
	for _, callee := range callees {
		// Freeing also calls the likes of sbrk, whose variables are not the allocator's.
		if !frees || isInnerName(a.functionName(callee)) {
			a.walk(callee, frees)
		}
	}
}

func (a *allocator) noteStaticWrite(function uint32, address uint64) {
	if a.state[address] && !a.inner[function] && !a.family.hasOtherEntries && !isOwnName(a.functionName(function)) {
		a.noteCopyIn(function)
	}
}

// noteCall catches a copy of one of Rust's entries, which are small and only pass the request on.
func (a *allocator) noteCall(caller, callee uint32) {
	if a.family.isRusts && a.inner[callee] && a.entries[callee] == nil && !a.inner[caller] &&
		isOwnName(a.functionName(callee)) && !isOwnName(a.functionName(caller)) {
		a.noteCopyIn(caller)
	}
}

func (a *allocator) noteCopyIn(function uint32) {
	name := cmp.Or(a.functionName(function), fmt.Sprint("function ", function))
	a.problem = cmp.Or(a.problem, "part of the allocator is inlined in "+name+"; link with -g and without LTO")
}

// findInlinedEntry asks the debug information about a Rust program's own allocator, whose code can be anything.
func (a *allocator) findInlinedEntry(named map[string][]uint32) {
	if !a.family.isRusts || named["__rdl_alloc"] != nil {
		return
	}
	// A copy of an empty function leaves no trace.
	const emptyBody = 2
	release, _ := a.source(hookFree)
	body, _ := a.wasm.BodyOf(release)
	for _, e := range a.family.entries {
		if body.End-body.Start <= emptyBody || a.IsInlined == nil || a.IsInlined(e.names[0]) {
			a.problem = "the #[global_allocator] may be inlined in its callers; build with -g and without optimisation"
		}
	}
}
