package instrument

import (
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// allocator diverts the entries of a module's allocator to the agent, which puts margins around each block and
// delays its reuse. The agent gets its memory from those same entries, with the diversion switched off.
type allocator struct {
	*memoryChecker
	family     *family
	entries    map[uint32]*entry
	agentCalls uint32 // a global that is set while the agent calls, and for good if the heap is not checked
	inlining
}

func findAllocator(m *memoryChecker) *allocator {
	named := map[string][]uint32{}
	for index, name := range m.Names.Names().Functions() {
		if name = entryName(name); isEntryName(name) {
			named[name] = append(named[name], index)
		}
	}
	for _, export := range m.iface.Exports {
		if export.Kind == objfile.ExternFunction && isEntryName(export.Name) {
			named[export.Name] = append(named[export.Name], export.Index)
		}
	}
	for i := range families() {
		a := &allocator{memoryChecker: m, family: &families()[i], entries: map[uint32]*entry{}}
		if a.match(named) {
			a.agentCalls = m.addGlobal("agentCalls", objfile.I32)
			a.findState()
			a.findInlinedEntry(named)
			return a
		}
	}
	// A side module uses the allocator of its main module.
	if !m.wasm.IsRelocatable() {
		m.unchecked = append(m.unchecked, "the heap is not checked: the module has no allocator that is known by its name")
	}
	return nil
}

// match finds the family's entries, and reports whether they are enough to get memory from.
func (a *allocator) match(named map[string][]uint32) bool {
	if marks := a.family.marks; marks != nil && !slices.ContainsFunc(marks, func(name string) bool { return named[name] != nil }) {
		return false
	}
	for i := range a.family.entries {
		e := &a.family.entries[i]
		for _, name := range e.names {
			for _, function := range named[name] {
				if !a.isImport(function) && a.fits(function, e) {
					a.entries[function] = e
				}
			}
		}
	}
	_, canAllocate := a.source(hookAllocate)
	return canAllocate
}

// fits reports whether a function has the parameters and results that the entry describes.
func (a *allocator) fits(function uint32, e *entry) bool {
	signature, _ := a.wasm.Signature(function)
	return len(signature.Params) == len(e.params) && (len(signature.Results) == 1) == (e.hook != hookFree) &&
		!slices.ContainsFunc(signature.Params, func(t objfile.ValueType) bool { return t != a.address })
}

// source returns the function to which the agent passes on a request: the first in the family's order.
func (a *allocator) source(which hook) (function uint32, found bool) {
	for i := range a.family.entries {
		for _, candidate := range slices.Sorted(maps.Keys(a.entries)) {
			if e := a.entries[candidate]; e == &a.family.entries[i] && e.hook == which {
				return candidate, true
			}
		}
	}
	return 0, false
}

// enter returns the agent's result from an entry, unless the agent itself is calling.
func (a *allocator) enter(b *bodyWriter) {
	e := a.entries[b.function]
	if e == nil {
		return
	}
	b.getGlobal(a.agentCalls).op(opI32Eqz).when()
	a.contexts.push(&b.assembler)
	wanted := hookArguments[e.hook]
	for _, meaning := range wanted {
		if param := slices.Index(e.params, meaning); param >= 0 {
			b.get(uint32(param)).math(toNumber)
		} else {
			b.f64(-1)
		}
	}
	a.hooks.call(&b.assembler, e.hook, 1+len(wanted))
	if results := b.signature.Results; len(results) == 1 {
		b.op(fromNumber.of(results[0]))
	}
	b.op(objfile.OpReturn).end()
}

func (a *allocator) finish(manifest *Manifest) {
	if a.problem != "" {
		a.unchecked = append(a.unchecked, "the heap is not checked: "+a.problem)
		return
	}
	manifest.Heap = &Heap{HasOtherEntries: a.family.hasOtherEntries, MaxPages: a.iface.Memories[0].MaxPages}
	if !a.family.hasOtherEntries && !manifest.Shared {
		manifest.Heap.State = slices.Sorted(maps.Keys(a.state))
	}
	a.exportSource("obtain", hookAllocate)
	a.exportSource("release", hookFree)
	a.exportSource("resize", hookReallocate)
	a.exportSource("measure", hookUsableSize)
}

// blockAlignment is what the agent asks for where an entry takes an alignment. It aligns further by itself.
const blockAlignment = 8

// exportSource exports a function of a pointer and a size that calls an entry, if the module has one of that kind.
func (a *allocator) exportSource(name string, which hook) {
	const pointerParam, sizeParam = 0, 1
	function, found := a.source(which)
	if !found {
		return
	}
	code := a.newCode().i32(1).setGlobal(a.agentCalls)
	for _, meaning := range a.entries[function].params {
		switch meaning {
		case pointer:
			code.get(pointerParam).math(fromNumber)
		case alignment:
			code.size(blockAlignment)
		case count:
			code.size(1)
		default:
			code.get(sizeParam).math(fromNumber)
		}
	}
	if code.call(function); which == hookFree {
		code.f64(0)
	} else {
		code.math(toNumber)
	}
	code.i32(0).setGlobal(a.agentCalls)
	f := objfile.F64
	a.export(name, objfile.ExternFunction, a.addFunction(types{f, f}, types{f}, nil, code))
}
