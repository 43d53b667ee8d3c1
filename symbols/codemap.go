package symbols

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/offsetmap"
)

// codeMap converts between offsets of the running code and addresses in its DWARF. Each way
// gives the first and last candidate, which are equal when the answer is certain.
type codeMap interface {
	Expanded(offset objfile.CodeOffset) (low, high debuginfo.Address, err error)
	Running(address debuginfo.Address) (low, high objfile.CodeOffset, ok bool)
}

// sameCode is the map for DWARF that was written for the running code.
type sameCode struct{}

func (sameCode) Expanded(offset objfile.CodeOffset) (low, high debuginfo.Address, err error) {
	return debuginfo.Address(offset), debuginfo.Address(offset), nil
}

func (sameCode) Running(address debuginfo.Address) (low, high objfile.CodeOffset, ok bool) {
	return objfile.CodeOffset(address), objfile.CodeOffset(address), true
}

// Mapping says how the addresses in a module's DWARF become offsets of its code.
type Mapping uint8

// The ways to map.
const (
	MappingDirect    Mapping = iota // the DWARF was written for the running code
	MappingTwin                     // through the debug file's code, whose LEBs are padded otherwise
	MappingRecovered                // the code is compacted, and the padding is inferred
)

// pairing is a codeMap, and what there is to say about it.
type pairing struct {
	codeMap
	mapping Mapping
	misfits int
}

// Mapping says how DWARF addresses are mapped, and how many functions have no lines because
// their addresses fit no code.
func (m *Module) Mapping() (mapping Mapping, misfits int) {
	p, _ := m.code.(pairing)
	if mapped, ok := p.codeMap.(*offsetmap.Map); ok {
		p.misfits += mapped.Failures()
	}
	return p.mapping, p.misfits
}

// reporting makes a map say so when a function, which is only checked on first use, does not fit.
func (m *Module) reporting(mapped *offsetmap.Map) *offsetmap.Map {
	if report := m.options.Report; report != nil {
		mapped.Report = func(err error) {
			report(fmt.Errorf("the debug info does not fit all of the code, and such functions have no lines: %w; %s", err, oneLinkRemedy))
		}
	}
	return mapped
}

// pairCode decides whether info, from the file debug, describes the running module, and how.
func (m *Module) pairCode(debug *objfile.Wasm, info *debuginfo.Info) (codeMap, error) {
	if m.Wasm.IsObject() || m.Wasm == debug && debug.Code().Size() == 0 {
		return sameCode{}, nil
	}
	var twin *offsetmap.Map
	var sure bool
	var err error
	// Walking the code and indexing the units are most of the time to the first answer.
	debuginfo.Parallel(2, func(task int) {
		if task == 0 {
			info.UnitAt(0)
		} else if twin, sure, err = compareBuilds(m.Wasm, debug); err == nil {
			_, _ = m.Wasm.Bodies()
		}
	})
	if err != nil {
		return nil, anotherBuild(err)
	}
	p, counted := pairing{codeMap: sameCode{}}, m.Wasm // counted is the code that the DWARF should count
	if twin != nil {
		if p.codeMap, counted = m.reporting(twin), debug; debug.Code().Size() != m.Wasm.Code().Size() {
			p.mapping = MappingTwin
		}
	}
	if starts, ends := offsetmap.Misfits(counted, info); starts+ends == 0 {
		return p, nil
	}

	functions := offsetmap.Functions(info)
	fitting, misfits, err := offsetmap.Direct(counted, functions)
	if misfits > 0 {
		if recovered, err := offsetmap.Recover(m.Wasm, info, functions); err == nil {
			return pairing{codeMap: m.reporting(recovered), mapping: MappingRecovered}, nil
		}
	}
	misfit := fmt.Sprintf("the addresses of %d of its %d functions do not fit the module's code", misfits, len(functions))
	switch {
	case !sure && (misfits > 0 || err != nil):
		return nil, anotherBuild(errors.New(misfit))
	case err != nil:
		return nil, fmt.Errorf("the DWARF is out of date: %s; %s", misfit, m.staleDWARFRemedy())
	case misfits > 0 && m.options.Report != nil:
		m.options.Report(fmt.Errorf("the DWARF is damaged: %s, and those have no lines; %s", misfit, m.staleDWARFRemedy()))
	}
	if p.codeMap, p.misfits = fitting, misfits; twin != nil {
		p.codeMap = m.reporting(twin.Within(fitting))
	}
	return p, nil
}

// compareBuilds holds a debug file against the module by ID and by code. It returns the map to
// the file's code if that had to be compared, and whether the file is known to be the module's.
func compareBuilds(running, debug *objfile.Wasm) (twin *offsetmap.Map, sure bool, err error) {
	ours, theirs := running.BuildID(), debug.BuildID()
	vouched := running == debug || len(ours) > 0 && bytes.Equal(ours, theirs)
	conflict := !vouched && len(ours) > 0 && len(theirs) > 0
	sameSize := debug.Code().Size() == running.Code().Size()
	if debug.Code().Size() > 0 && (!vouched || !sameSize) {
		twin, err = offsetmap.Twin(running, debug, conflict)
	}
	// Two links of the same objects hash to different IDs, so a twin may prove itself by content.
	if conflict && (twin == nil || sameSize || !sameData(running, debug)) {
		return nil, false, fmt.Errorf("its build_id is %x and the module's %x", theirs, ours)
	}
	return twin, vouched || twin != nil, err
}

const oneLinkRemedy = "make both files from one link with -g, which can change optimised code, as `wasmscope compact --debug-out` does"

// staleDWARFRemedy says how to get DWARF that fits the code. Without -g, wasm-opt drops the name
// section, so a module that still has one shows that the flag was given and was not enough.
func (m *Module) staleDWARFRemedy() string {
	if m.Wasm.Custom("name").Size() == 0 {
		return "give -g to each tool that changes the module after linking (wasm-opt -g, wasm-bindgen --keep-debug), or leave those steps out"
	}
	return "leave out the step after linking that cannot update DWARF, such as emcc's -sEVAL_CTORS, " +
		"or the wasm-opt of npm's binaryen package: use one from Binaryen's own releases, which can"
}

func anotherBuild(reason error) error {
	return fmt.Errorf("it is from another build: %w; %s", reason, oneLinkRemedy)
}

func sameData(a, b *objfile.Wasm) bool {
	ours, _ := a.Section(objfile.SectionData)
	theirs, _ := b.Section(objfile.SectionData)
	ourBytes, err := ours.Data.All()
	theirBytes, theirErr := theirs.Data.All()
	return err == nil && theirErr == nil && bytes.Equal(ourBytes, theirBytes)
}
