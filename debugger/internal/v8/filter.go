package v8

import (
	"fmt"
	"hash/fnv"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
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
// could have spared, and kept as a hidden property of the WebAssembly.Module. DevTools would show that pause, so a
// guest's condition keeps the filter itself. Its text is then read at each hit, but not compiled.

// condition returns the JavaScript that V8 tests at a breakpoint. It runs within the thread's inTurn.
func (sc *script) condition(offset objfile.CodeOffset, filter backend.Filter) string {
	p, label := sc.thread.program, sc.label(offset, filter)
	switch kept := p.propertyFor(filter); {
	case filter.Text == "" && label == "":
		return ""
	case filter.Text == "":
		return p.labelled("1", label)
	case p.options.Guest:
		return p.labelled(fmt.Sprintf("(module.%s??%s.%[1]s)(%[3]s)", kept, p.keeping("module", filter), filter.Arguments), label)
	default:
		return p.labelled(fmt.Sprintf("module.%s?.(%s)??1", kept, filter.Arguments), label)
	}
}

// keeping returns JavaScript that gives a module the filter, and yields the module.
func (p *Program) keeping(module string, filter backend.Filter) string {
	return fmt.Sprintf("Object.defineProperty(%s,%q,{value:%s,configurable:true})", module, p.propertyFor(filter), p.withBindings(filter.Text))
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
	keep := "function(){" + program.keeping("this.module", filter) + "}"
	p.thread.start("Runtime.callFunctionOn", cdp.Params{"objectId": module, "functionDeclaration": program.own(keep), "silent": true})
}
