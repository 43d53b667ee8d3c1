//go:build !js

package dap

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// offsetBits is how much of an instruction's address is its offset in the module. The bits above those number
// the module, from 0, so the first module's addresses are the offsets that stack traces show.
const offsetBits = 32

// A moduleTable numbers modules by where they come from, so that each keeps its number when it is loaded again.
type moduleTable struct {
	mu    sync.Mutex
	known []knownModule
	// told has the modules that the editor knows of. Only the control lane uses it.
	told []*debugger.Module
}

type knownModule struct{ name, location string }

func identify(module *debugger.Module) knownModule {
	if loaded, err := module.Symbols(); err == nil {
		return knownModule{loaded.Name(), symbols.DisplayURL(loaded.URL)}
	}
	return knownModule{view.FileName(module.URL), module.URL}
}

// id counts from 1.
func (t *moduleTable) id(module *debugger.Module) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := identify(module)
	if !slices.Contains(t.known, known) {
		t.known = append(t.known, known)
	}
	return slices.Index(t.known, known) + 1
}

// codeAddress returns "" for a module that could not be read.
func (a *adapter) codeAddress(module *debugger.Module, offset objfile.CodeOffset) string {
	loaded, err := module.Symbols()
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%#x", int64(a.modules.id(module)-1)<<offsetBits|int64(loaded.Wasm.FileOffset(offset)))
}

// A codePlace is an instruction's address, taken apart.
type codePlace struct {
	moduleID int
	// name is empty while the first module has yet to load.
	name   string
	offset objfile.FileOffset
}

// parseAddress reads what codeAddress wrote, and moves that by a number of bytes.
func (t *moduleTable) parseAddress(reference string, moved int) (codePlace, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	address, err := strconv.ParseInt(reference, 0, 64)
	place := codePlace{moduleID: int(address>>offsetBits) + 1, offset: objfile.FileOffset(address%(1<<offsetBits) + int64(moved))}
	if err != nil || address < 0 || place.offset < 0 || place.moduleID > max(1, len(t.known)) {
		return codePlace{}, fmt.Errorf("%q is not the address of an instruction", reference)
	}
	if len(t.known) > 0 {
		place.name = t.known[place.moduleID-1].name
	}
	return place, nil
}

func (a *adapter) loadedModules() []*debugger.Module {
	if r := a.run.Load(); r != nil {
		return r.session.Modules()
	}
	return nil
}

func (a *adapter) describeModule(module *debugger.Module) protocol.Module {
	known := identify(module)
	described := protocol.Module{Id: a.modules.id(module), Name: known.name, Path: known.location, SymbolStatus: "Symbols loaded"}
	if problem := module.Problem(); problem != nil {
		described.SymbolStatus = problem.Error()
	}
	if loaded, err := module.Symbols(); err == nil {
		described.SymbolFilePath = symbols.DisplayURL(loaded.DebugURL)
	}
	return described
}

func (a *adapter) listModules(_ context.Context, arguments protocol.ModulesArguments) (any, error) {
	var list []protocol.Module
	for _, module := range a.loadedModules() {
		list = append(list, a.describeModule(module))
	}
	return protocol.ModulesResponseBody{Modules: page(list, arguments.StartModule, arguments.ModuleCount), TotalModules: len(list)}, nil
}

// reportModules tells the editor which modules have come and gone, and the user which cannot be debugged.
func (a *adapter) reportModules(modules []*debugger.Module) {
	for _, module := range a.modules.told {
		if slices.Contains(modules, module) {
			continue
		}
		a.event("module", protocol.ModuleEventBody{Reason: "removed", Module: a.describeModule(module)})
		for _, described := range a.sources.forget(module) {
			a.event("loadedSource", protocol.LoadedSourceEventBody{Reason: "removed", Source: described})
		}
	}
	for _, module := range modules {
		if slices.Contains(a.modules.told, module) {
			continue
		}
		a.event("module", protocol.ModuleEventBody{Reason: "new", Module: a.describeModule(module)})
		a.announceSources(module)
		if loaded, err := module.Symbols(); err == nil && loaded.Refused != nil {
			a.print("important", identify(module).name+": "+loaded.Refused.Error()+"\n")
		} else if problem := module.Problem(); problem != nil && !a.config.NoDebug {
			a.say(identify(module).name + ": " + problem.Error())
		}
	}
	a.modules.told = modules
}
