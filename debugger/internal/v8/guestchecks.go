package v8

import (
	"strings"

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

// breakInHalt sets the breakpoint of the halt module before that exists. V8 refuses a second one, which is as good.
func (t *thread) breakInHalt() {
	_, offset := instrument.WasmHalt()
	t.start("Debugger.setBreakpointByUrl", cdp.Params{"urlRegex": "^" + instrument.HaltURLPrefix, "lineNumber": 0, "columnNumber": offset})
}

func isHaltModule(url string) bool { return strings.HasPrefix(url, instrument.HaltURLPrefix) }

func (p *pause) isInHalt() bool { return len(p.entries) > 0 && p.entries[0].url == haltURL }

// letDevToolsGlance returns a reply that comes once the thread may leave the pause unseen.
func (p *pause) letDevToolsGlance() backend.Reply {
	glance := p.thread.program.options.BeforeUnseen
	if glance == nil || len(p.entries) == 0 || p.entries[0].script == nil && !p.isInHalt() {
		return backend.Done
	}
	return inBackground(make(chan struct{}), func() error { glance(p.ctx); return nil })
}
