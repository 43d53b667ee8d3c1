package v8

import (
	"fmt"
	"hash/fnv"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// ownURL names the scripts that V8 makes of our conditions and reads, so that it can be told to ignore them:
// it never frees a script that it might have to hold. Ignoring all without a URL would hide traps under them.
const ownURL = "ws:own"

// own marks JavaScript with ownURL, unless DevTools would then list it.
func (p *Program) own(js string) string {
	if p.options.Guest {
		return js
	}
	return js + "//# sourceURL=" + ownURL + "\n"
}

// V8 compiles a breakpoint's condition at each hit. So a filter is compiled once, at the first pause that it
// could have spared, and kept as a hidden property of the WebAssembly.Module. A guest's filters stay in the
// condition, because DevTools would show that pause.

// condition returns the JavaScript that V8 tests at a breakpoint. It is true until the filter has been kept.
func (p *Program) condition(filter backend.Filter) string {
	switch {
	case filter == backend.Filter{}:
		return ""
	case p.options.Guest:
		return "(" + p.withBindings(filter.Text) + ")(" + filter.Arguments + ")"
	}
	return p.own("module." + p.propertyFor(filter) + "?.(" + filter.Arguments + ")??1")
}

// propertyFor names the property that keeps a filter. The name is a hash of the text, since an earlier session may have
// left other filters on the same module.
func (p *Program) propertyFor(filter backend.Filter) string {
	hash := fnv.New64a()
	hash.Write([]byte(p.withBindings(filter.Text)))
	return fmt.Sprintf("$%x", hash.Sum64())
}

// keepFilter makes the filter of the breakpoint that was hit decide later hits. If it fails, those pause too.
func (p *pause) keepFilter() {
	program, module := p.thread.program, p.moduleScope()
	if !p.cause.Breakpoint || program.options.Guest || module == "" {
		return
	}
	top := p.entries[0]
	filter := top.script.wantedSites()[top.script.offsetAt(top.at.point)]
	if filter.Text == "" {
		return
	}
	keep := fmt.Sprintf("function(){Object.defineProperty(this.module,%q,{value:%s,configurable:true})}", program.propertyFor(filter), program.withBindings(filter.Text))
	p.thread.start("Runtime.callFunctionOn", cdp.Params{"objectId": module, "functionDeclaration": program.own(keep), "silent": true})
}
