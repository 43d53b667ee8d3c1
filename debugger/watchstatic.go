package debugger

import (
	"context"
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
)

// A watchpoint on a global needs no stop, since its address follows from the debug information. In a relocatable
// module it also depends on where the loader put the data, which can be read once the module runs.

var errNotStatic = errors.New("its address is known only at a stop: add a breakpoint where it is in scope")

// staticMachine lets an expression read only what is the same for the whole run.
type staticMachine struct {
	instance dwarfeval.Machine // nil if the module is not paused
	declared *objfile.Interface
	// readsMemory lets it read the globals' present values too.
	readsMemory bool
}

func (staticMachine) Local(uint32) (dwarfeval.Slot, error)   { return dwarfeval.Slot{}, errNotStatic }
func (staticMachine) Operand(uint32) (dwarfeval.Slot, error) { return dwarfeval.Slot{}, errNotStatic }
func (staticMachine) WriteMemory(uint64, []byte) error       { return errNotStatic }

func (m staticMachine) ReadMemory(address uint64, buffer []byte) error {
	if !m.readsMemory {
		return errNotStatic
	}
	return m.instance.ReadMemory(address, buffer)
}

func (m staticMachine) Global(index uint32) (dwarfeval.Slot, error) {
	// A global that holds an address from the loader is declared mutable, but never changes.
	isAddress := func(i objfile.Import) bool { return i.IsDataAddress() && i.Index == index }
	globals := m.declared.Globals
	if m.instance == nil || int(index) >= len(globals) || globals[index].Mutable && !slices.ContainsFunc(m.declared.Imports, isAddress) {
		return dwarfeval.Slot{}, errNotStatic
	}
	return m.instance.Global(index)
}

// findStatic is findTarget with the names that are known at an instruction.
func (m *Module) findStatic(at vantagePoint, instance dwarfeval.Machine, expression string) (target, error) {
	declared, _ := m.wasm.Interface()
	scope, err := m.Program().Frame(at.offset, at.inlineIndex, staticMachine{instance: instance, declared: declared})
	if err != nil {
		return target{}, err
	}
	return findTarget(scope, expression)
}

// isStatic is false for plain addresses, which mean something in one memory only.
func (f *Frame) isStatic(expression string, found target) bool {
	static, err := f.Module.findStatic(vantagePoint{f.Offset, f.InlineIndex}, f.Machine(), expression)
	return err == nil && static.address == found.address && static.region != nil
}

// placeStatic places the waiting watchpoints that are on a module's globals.
func (s *Session) placeStatic(ctx context.Context, m *Module, twin *backend.Twin, instance dwarfeval.Machine) {
	if m.Problem() != nil || twin == nil || !twin.Manifest.Watch {
		return
	}
	s.placeWaiting(ctx, []string{""}, func(expression string) (*placement, error) {
		err := errNotStatic
		for _, at := range s.vantagePoints(m) {
			var found target
			if found, err = m.findStatic(at, instance, expression); err == nil {
				return s.placeIn(m, twin, at, found)
			} else if !errors.Is(err, dwarfeval.ErrNotFound) {
				break // At this breakpoint the name is a local's, which hides any global.
			}
		}
		return nil, err
	})
}

// placeStaticInRunning is placeStatic for the modules that have already started.
func (s *Session) placeStaticInRunning(ctx context.Context) {
	twins := map[*Module]*backend.Twin{}
	s.mu.Lock()
	for _, t := range s.threads {
		for _, sc := range t.scripts {
			if sc.twin != nil {
				twins[sc.module] = sc.twin
			}
		}
	}
	s.mu.Unlock()
	for _, m := range s.Modules() {
		if twin := twins[m]; twin != nil {
			s.placeStatic(ctx, m, twin, nil)
		}
	}
}

// awaitRelocation sets breakpoints at which a relocatable module's addresses may first be known: on the instruction
// at which it is held, since Chrome lets nothing be read during the hold, and where a loader calls it when done.
func (p *pause) awaitRelocation(sc *script) {
	top := p.topInWasm()
	if top == nil || top.module.Problem() != nil || !top.module.wasm.IsRelocatable() || len(p.thread.session.waitingWatchpoints("")) == 0 {
		return
	}
	wasm, starts := top.module.wasm, []objfile.CodeOffset{top.Offset}
	declared, _ := wasm.Interface()
	for _, export := range declared.Exports {
		if export.Name == "__wasm_call_ctors" || export.Name == "__wasm_apply_data_relocs" {
			if body, defined := wasm.BodyOf(export.Index); defined {
				starts = append(starts, wasm.Decode(body).End())
			}
		}
	}
	var offsets []objfile.CodeOffset
	for _, start := range starts {
		if first, ok := top.module.code.Load().flow.Breakable(start); ok {
			offsets = append(offsets, first)
		}
	}
	sc.setOpening(p.ctx, offsets)
}

// placeStaticWatchpoints acts once at each of those breakpoints.
func (p *pause) placeStaticWatchpoints() {
	top := p.topInWasm()
	if top == nil {
		return
	}
	s, sc := p.thread.session, p.thread.script(top.Script)
	if sc == nil {
		return
	}
	s.mu.Lock()
	opening, twin := sc.opening, sc.twin
	s.mu.Unlock()
	if slices.Contains(opening, top.Offset) {
		sc.setOpening(p.ctx, slices.DeleteFunc(slices.Clone(opening), func(at objfile.CodeOffset) bool { return at == top.Offset }))
		s.placeStatic(p.ctx, top.module, twin, machine{top.reads(), p.ctx, p.ctx})
	}
}

func (sc *script) setOpening(ctx context.Context, offsets []objfile.CodeOffset) {
	s := sc.thread.session
	s.mu.Lock()
	sc.opening = offsets
	armed := sc.sendBreakpoints()
	s.mu.Unlock()
	_ = armed(ctx) // A failure means that the thread or the page has gone.
}

type vantagePoint struct {
	offset      objfile.CodeOffset
	inlineIndex int
}

// vantagePoints lists the instructions whose names a watchpoint may use before the program has stopped anywhere:
// those of the breakpoints, then main, then the start of each of the program's own files.
func (s *Session) vantagePoints(m *Module) (points []vantagePoint) {
	for _, b := range s.Breakpoints() {
		if i := slices.IndexFunc(b.Places, func(at Place) bool { return at.Module == m }); i >= 0 {
			points = append(points, vantagePoint{offset: b.Places[i].Offset})
		}
	}
	symbols, _ := m.Symbols()
	if sites, _ := symbols.ResolveFunction("main"); len(sites) > 0 {
		points = append(points, vantagePoint{sites[0].Offset, sites[0].Depth})
	}
	const enoughFiles = 8 // A name is sought in every unit, so more would differ only in their language.
	sources := symbols.OwnSources()
	for _, path := range sources[:min(len(sources), enoughFiles)] {
		if lines := symbols.MappedLines(path); len(lines) > 0 {
			if site, ok := symbols.FirstSite(path, lines[0]); ok {
				points = append(points, vantagePoint{site.Offset, site.Depth})
			}
		}
	}
	return points
}
