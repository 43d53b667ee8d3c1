package instrument

import (
	"sort"

	"github.com/wasmscope/wasmscope/objfile"
)

// Offsets converts between offsets in a module and in its twin.
type Offsets struct {
	original             *objfile.Wasm
	codeStart            objfile.FileOffset // of the twin
	firstBody            objfile.FileOffset // in the twin; the other offsets there count from it
	addedStart, addedEnd int
	functions            []functionOffsets
	sites                []site
}

// functionOffsets places one function. The code that is added on entry comes before that of its first instruction.
type functionOffsets struct {
	original           objfile.CodeOffset // of the first instruction
	twin, entrySize    int
	firstSite, endSite int
}

// site is an instruction with added code around it. Its offsets count from the start of the function's code.
type site struct{ original, size, start, end uint32 }

func (o *Offsets) add(original objfile.CodeOffset, twin, entrySize int, sites []site) {
	o.functions = append(o.functions, functionOffsets{original, twin, entrySize, len(o.sites), len(o.sites) + len(sites)})
	o.sites = append(o.sites, sites...)
}

// Part says what lies at an offset of the twin.
type Part uint8

// The parts of a twin.
const (
	// AtInstruction is a place where the program's state is just what it is before one of its own instructions.
	AtInstruction Part = iota
	// WithinInstruction is in the added code that stands for one instruction.
	WithinInstruction
	// OnEntry is in the code that is added before a function's first instruction.
	OnEntry
	// Added is in an added function, or in no function at all.
	Added
)

// ToOriginal returns the offset of the instruction that an offset in the twin belongs to.
func (o *Offsets) ToOriginal(offset objfile.FileOffset) (objfile.FileOffset, Part) {
	f, at, ok := o.functionAt(offset)
	if !ok {
		return 0, Added
	}
	start := o.original.FileOffset(f.original)
	switch s, afterSite := o.siteAt(f, at); {
	case at < f.entrySize:
		return start, OnEntry
	case !afterSite:
		return start + objfile.FileOffset(at-f.entrySize), AtInstruction
	case at == int(s.start):
		return start + objfile.FileOffset(s.original), AtInstruction
	case at < int(s.end):
		return start + objfile.FileOffset(s.original), WithinInstruction
	default:
		return start + objfile.FileOffset(int(s.original+s.size)+at-int(s.end)), AtInstruction
	}
}

// functionAt returns the function that holds an offset of the twin, and the offset within its code.
func (o *Offsets) functionAt(offset objfile.FileOffset) (f functionOffsets, within int, ok bool) {
	at := int(offset - o.firstBody)
	i := sort.Search(len(o.functions), func(i int) bool { return o.functions[i].twin > at }) - 1
	if i < 0 || at >= o.addedStart {
		return f, 0, false
	}
	return o.functions[i], at - o.functions[i].twin, true
}

// siteAt returns the last site of a function that starts at or before an offset within its code.
func (o *Offsets) siteAt(f functionOffsets, within int) (site, bool) {
	sites := o.sites[f.firstSite:f.endSite]
	if i := sort.Search(len(sites), func(i int) bool { return int(sites[i].start) > within }); i > 0 {
		return sites[i-1], true
	}
	return site{}, false
}

// ToTwin returns where the code for an instruction starts. For a function's locals that is its first instruction's,
// and for the end of a function it is the end of its twin.
func (o *Offsets) ToTwin(offset objfile.FileOffset) objfile.FileOffset {
	bodies, _ := o.original.Bodies() // They were read for the rewriting.
	at, _ := o.original.CodeOffset(offset)
	i := sort.Search(len(bodies), func(i int) bool { return bodies[i].End >= at })
	if i == len(bodies) {
		return o.firstBody + objfile.FileOffset(o.addedStart)
	}
	f := o.functions[i]
	start := o.firstBody + objfile.FileOffset(f.twin)
	within := uint32(max(0, at-f.original))
	sites := o.sites[f.firstSite:f.endSite]
	j := sort.Search(len(sites), func(j int) bool { return sites[j].original > within }) - 1
	switch {
	case j < 0:
		return start + objfile.FileOffset(f.entrySize) + objfile.FileOffset(within)
	case within < sites[j].original+sites[j].size:
		return start + objfile.FileOffset(sites[j].start)
	}
	return start + objfile.FileOffset(sites[j].end+within-sites[j].original-sites[j].size)
}

// SpanToTwin returns the part of the twin that stands for a stretch of code. If that begins a function, the part
// includes what is added on entry.
func (o *Offsets) SpanToTwin(start, end objfile.FileOffset) (twinStart, twinEnd objfile.FileOffset) {
	return o.beforeEntry(o.ToTwin(start)), o.beforeEntry(o.ToTwin(end))
}

func (o *Offsets) beforeEntry(offset objfile.FileOffset) objfile.FileOffset {
	if f, at, ok := o.functionAt(offset); ok && at == f.entrySize {
		return offset - objfile.FileOffset(at)
	}
	return offset
}

// NextInstruction returns the first place at or after an offset of the twin that is [AtInstruction], unless the
// offset is in an added function.
func (o *Offsets) NextInstruction(offset objfile.FileOffset) objfile.FileOffset {
	f, at, ok := o.functionAt(offset)
	s, afterSite := o.siteAt(f, at)
	switch {
	case ok && at < f.entrySize:
		return offset + objfile.FileOffset(f.entrySize-at)
	case ok && afterSite && at > int(s.start) && at < int(s.end):
		return offset + objfile.FileOffset(int(s.end)-at)
	}
	return offset
}

// BodyAt returns the original function for an offset of the twin, or the zero Body in an added one.
func (o *Offsets) BodyAt(offset objfile.FileOffset) (body objfile.Body) {
	if f, _, ok := o.functionAt(offset); ok {
		body, _ = o.original.BodyAt(f.original)
	}
	return body
}

// CodeStart returns where the contents of the twin's code section begin.
func (o *Offsets) CodeStart() objfile.FileOffset { return o.codeStart }

// AddedFunctions returns the part of the twin that holds the added functions.
func (o *Offsets) AddedFunctions() (start, end objfile.FileOffset) {
	return o.firstBody + objfile.FileOffset(o.addedStart), o.firstBody + objfile.FileOffset(o.addedEnd)
}
