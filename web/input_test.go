//go:build !js

package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func TestLuaHasItsScriptAndItsInputAfterARestartToo(t *testing.T) {
	const script = `
		local log = assert(io.open("runs", "a+"))
		log:write("x"):seek("set")
		print("run " .. #log:read("a") .. " read " .. io.read("a"))`
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "main.lua"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	config := target(fixture.Corpus(t, "lua-O0.wasm"), "main.lua")
	config.Launch.Dirs, config.Launch.Stdin = []string{folder + "::."}, launch.Replayed(strings.NewReader("the input"))
	p := openPage(t, servePage(t, config).URL)
	p.WaitText(console, "run 1 read the input")
	p.WaitText(status, "Exited")
	p.Press("Control+r")
	p.WaitText(console, "run 2 read the input")
	p.wantNoProblems()
}
