//go:build !js

package extension_test

import "testing"

func TestThePaneCallsAndTheOptionsGiveSummaries(t *testing.T) {
	r := inspect(t, serve(t, buildPost(t)).URL+"/?module=post.wasm")
	options := r.openOptions()
	options.Fill("#summaries", "Parcel")
	options.WaitText("#summaries-error", "TYPE=TEXT")
	options.Fill("#summaries", "Parcel={count} to zone {zone}")
	options.WaitText("#status", "Saved")
	r.toggleBreakpoint("/post.c", postLine(t, "counts"))
	r.run(1)
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.waitScope("parcel: 2 to zone 66 'B'")
	r.console("relay(2)", "called only by")

	r.openSidebar()
	r.sidebar.WaitText(treeRows, "2 to zone 66 'B'")
	r.expand("Conditions")
	r.sidebar.Fill(section("evaluate")+" input", "relay(2) + 1000")
	r.sidebar.Press("Enter")
	r.sidebar.WaitText(".ws-entry", "1033")
	r.devtools.Screenshot("call")
	r.resume()
	r.waitResults(postOnce)
	r.checkNoErrors()
}

func TestThePaneSaysWhyItCrashed(t *testing.T) {
	r := inspect(t, serve(t, buildTraps(t)).URL+"/?module=traps.wasm")
	r.openSidebar()
	r.sidebar.WaitText(section("attachment"), "Attached")
	r.devtools.Click(uncaughtBox, "")
	r.run(3)
	r.sidebar.WaitText(section("findings"), "a read of 4 bytes at 0x7ffffff0")
}
