//go:build !js

package web

import "testing"

// Node is launched afresh at a restart, so all that the new session has comes from what the page saved.
func TestARestartWithWatchpointsIsRememberedForTheTarget(t *testing.T) {
	server := servePage(t, target(gameFile(t, "game.mjs")))
	server.save(t, `{"version":1,"breakpoints":[{"location":"play","hits":"1"}]}`)
	p := openPage(t, server.URL)
	watchScore := func() {
		p.WaitText(status, "Paused on breakpoint", "in play")
		p.Click(variables+":not([aria-expanded=true]) .ws-name", "player")
		p.Hover(variables+"[aria-level='2'] .ws-name", "score")
		p.Click(variables+":hover .ws-icon-watchpoint", "")
	}
	watchScore()
	p.Screenshot("page-offer")
	p.Click(".ws-offer button", "Restart with watchpoints")
	p.WaitText(breakpoints, "watch player->score in play on 4 B")
	p.WaitText(status, "Paused on breakpoint")
	p.Press("F8")
	p.WaitText(status, "Paused on watchpoint")
	p.pausedAt("game.c", "SCORE")
	p.WaitText(".ws-write", "player->score changed from")
	p.tool("Heap")
	p.Screenshot("page-watchpoint")

	t.Log("at the next visit, a first watchpoint needs no restart")
	p.Hover(breakpoints, "watch player")
	p.Click(`[aria-label="Remove watch player->score"]`, "")
	server.waitUntilSaved(t, `"hits":"1"}],"checks":{"watch":true}`)
	p.reload()
	watchScore()
	p.WaitText(breakpoints, "watch player->score in play on 4 B")
	p.WaitGone(".ws-offer", "")
	p.addBreakpoint("watch player->score hits 2 log score {player->score}", "hits 2")
	p.Press("F8")
	p.WaitText(console, "score 136")
	p.wantNoProblems()
}
