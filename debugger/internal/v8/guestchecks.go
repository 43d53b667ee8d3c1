package v8

import (
	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
)

// DevTools hears of every pause that checks make, and would open the code of each in its editor. So a guest's
// agent halts in a module, which the language plugin hides, and DevTools is told to ignore the agent's JavaScript.

// ignoredByDevTools is a source map that puts all of its script on DevTools' ignore list.
const ignoredByDevTools = `
//# sourceMappingURL=data:application/json,{%22version%22:3,%22sources%22:[%22wasmscope:agent%22],%22ignoreList%22:[0],%22mappings%22:%22AAAA%22}`

func guestAgentSources() []string {
	halt, _ := instrument.WasmHalt()
	const ending = "\n//# sourceURL=" + agentURL + ignoredByDevTools
	return []string{halt + ending, instrument.Agent + ending}
}

// armHalt sets the halt module's breakpoint while that is held at its first instruction, and runs to it even if
// DevTools has deactivated breakpoints. V8 refuses a second breakpoint there, which is as good.
func (p *pause) armHalt() {
	_, offset := instrument.WasmHalt()
	at := location{p.entries[0].at.ScriptID, point{Column: int(offset)}}
	p.thread.start("Debugger.setBreakpoint", cdp.Params{"location": at})
	_, _ = p.move(backend.Motion{ToBreakpoint: true}) // The page may have gone.
}

func (p *pause) isInHalt() bool { return len(p.entries) > 0 && p.entries[0].url == haltURL }

// holdsHaltModule is true only for a guest. Any other session halts in JavaScript, which needs no breakpoint.
func (p *pause) holdsHaltModule() bool {
	return p.cause.Holding && p.thread.program.options.Guest && p.isInHalt()
}

// letDevToolsGlance returns a reply that comes once the thread may leave the pause unseen.
func (p *pause) letDevToolsGlance() backend.Reply {
	glance := p.thread.program.options.BeforeUnseen
	if glance == nil || len(p.entries) == 0 || p.entries[0].script == nil && !p.isInHalt() {
		return backend.Done
	}
	return inBackground(make(chan struct{}), func() error { glance(p.ctx); return nil })
}
