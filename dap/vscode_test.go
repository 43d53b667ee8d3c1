//go:build unix

package dap_test

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

// settings name the program, and keep VS Code's own offers out of the test's way, and VS Code off the network.
const settings = `{
	"wasmscope.path": %q, "remote.autoForwardPorts": false,
	"workbench.startupEditor": "none", "workbench.secondarySideBar.defaultVisibility": "hidden", "workbench.tips.enabled": false,
	"workbench.hover.delay": 600000,
	"chat.disableAIFeatures": true, "git.enabled": false, "extensions.ignoreRecommendations": true,
	"telemetry.telemetryLevel": "off", "editor.minimap.enabled": false, "debug.toolBarLocation": "docked"
}`

// openVSCode installs our extension in a fresh VS Code, and opens a folder there.
func openVSCode(t *testing.T, folder string) *browsertest.Page {
	home, password := t.TempDir(), rand.Text()
	tools := filepath.Join(fixture.Tool(t, "code-server"), "../../..")
	vsix := filepath.Join(home, "wasmscope.vsix")
	run(t, nil, "node", "dap/vscode/package.mjs", tools+"/@vscode/vsce/node_modules/.bin/vsce", vsix)
	written := &fstest.MapFile{Data: fmt.Appendf(nil, settings, buildProgram(t))}
	if err := os.CopyFS(home, fstest.MapFS{"data/User/settings.json": written, "data/Machine/settings.json": written}); err != nil {
		t.Fatal(err)
	}
	env := []string{"HOME=" + home, "PASSWORD=" + password, "EXTENSIONS_GALLERY={}"}
	node := tools + "/code-server/bin/node"
	args := []string{tools + "/code-server/share/code-server", "--user-data-dir", home + "/data", "--extensions-dir", home + "/extensions"}
	run(t, env, node, append(args, "--install-extension", vsix)...)

	server := exec.Command(node, append(args, "--bind-addr", "127.0.0.1:0",
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy")...)
	server.Env, server.SysProcAttr = append(os.Environ(), env...), &syscall.SysProcAttr{Setpgid: true}
	log, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
	})
	address := ""
	for lines := bufio.NewScanner(log); address == ""; address = regexp.MustCompile(`http://127\S+`).FindString(lines.Text()) {
		if !lines.Scan() {
			t.Fatal("code-server has ended")
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()

	page := browsertest.Start(t, launch.ChromeOptions{}).NewTab(address + "?folder=" + url.QueryEscape(folder))
	page.Resize(1280, 800, 1)
	page.Fill("input.password", password)
	page.Press("Enter")
	t.Cleanup(func() {
		if t.Failed() {
			page.Screenshot("vscode-failure")
		}
	})
	return page
}

func rightClick(page *browsertest.Page, selector, text, item string) {
	page.Mouse(page.Centre(selector, text), "right", 1)
	page.Hover(".monaco-menu .action-label", item)
	page.WaitText(".monaco-menu .focused", item)
	page.Press("Enter")
}

// The screenshot named "vscode" is docs/images/vscode.png.
func TestVSCode(t *testing.T) {
	folder, built := filepath.Join(t.TempDir(), "shop"), buildShop(t)
	run(t, nil, "mkdir", folder)
	run(t, nil, "cp", built+"/shop.c", folder)
	run(t, nil, "cp", built+"/elsewhere.wasm", folder+"/shop.wasm")
	run(t, nil, "cp", "examples/potions.html", "examples/potions.wasm", folder)
	source := string(fixture.Read(t, built, "shop.c"))
	page := openVSCode(t, folder)
	const variable, file = ".debug-variables .monaco-list-row", ".explorer-folders-view .monaco-list-row"
	pausedAt := func(marker string) {
		t.Helper()
		page.WaitText(".debug-call-stack .monaco-list-row", fmt.Sprintf("shop.c %d:", fixture.Line(t, source, marker)))
	}
	showFile := func(name string) {
		page.Click(file, name)
		page.WaitText(".tab.active", name)
		page.WaitText(".breadcrumbs-control", name)
	}

	t.Log("F5 on a module needs no configuration")
	page.Click(file, "shop.c")
	var gutter browsertest.Point
	browsertest.Until(t, func() error { // The gutter responds once VS Code has read the extension's manifest.
		line := page.Centre(".view-line", "@cost")
		gutter = browsertest.Point{X: page.Centre(".line-numbers", "20").X - 28, Y: line.Y}
		page.Mouse(line, "none", 0)
		page.Mouse(gutter, "none", 0)
		page.Eval("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))", nil)
		if len(page.Texts(".codicon-debug-hint")) == 0 {
			return errors.New("the gutter offers no breakpoint")
		}
		return nil
	})
	page.Mouse(gutter, "left", 1)
	page.WaitText(".codicon-debug-breakpoint", "")
	page.Click(file, "shop.wasm")
	page.WaitText(".editor-placeholder-label-container", "binary")
	page.Press("F5")
	pausedAt("@cost")
	page.Click(variable, "order")
	page.WaitText(variable, "14 B padding")
	page.Press("F10")
	pausedAt("@till")
	page.WaitText(variable, "cost = 10")

	t.Log("the console completes names")
	page.Click(".repl-input-wrapper .view-line", "")
	page.Type("order")
	page.Type(".")
	page.Click(".suggest-widget .monaco-list-row", "weight")
	page.Type(" * 3")
	page.Press("Enter")
	page.WaitText(".repl .evaluation-result", "7.5")
	page.Screenshot("vscode")

	t.Log("a data breakpoint offers the restart that it needs")
	page.Click(variable, "Globals")
	rightClick(page, variable, "till", "Break on Value Change")
	page.WaitText(".notification-toast", "To break when till changes")
	page.Click(".notification-toast .monaco-button", "Restart")
	pausedAt("@cost")
	page.Press("F5")
	page.WaitText(".pane-header", "till changed from 100 to 120")
	pausedAt("@till")

	t.Log("the disassembly marks the paused instruction")
	rightClick(page, ".debug-call-stack .monaco-list-row", "sell", "Open Disassembly View")
	page.WaitText(".disassembly-view .monaco-list-row.focused", "i32.store")
	page.Click(".pane-header", "LOADED SCRIPTS")
	page.WaitText(".debug-loaded-scripts", "shop.c")
	page.Press("Shift+F5")
	page.WaitGone(".codicon-debug-stop", "")

	t.Log("F5 on a page needs no configuration either")
	page.Click(".activitybar .codicon-explorer-view-icon", "")
	showFile("potions.html")
	page.Press("F5")
	page.Click(".quick-input-list .monaco-list-row", "wasmscope")
	// This program has a global of the same name, and VS Code has kept the data breakpoint.
	page.WaitText(".repl", "till changed from 100 to 185")
	page.WaitText(".view-line", "sparkle costs extra") // This source is in the DWARF, and not on the disk.

	t.Log("launch.json has snippets")
	showFile("shop.c")
	page.Press("F1")
	page.Fill(".quick-input-box input", ">Debug: Add Configuration")
	page.Click(".quick-input-list .monaco-list-row", "Add Configuration")
	page.WaitText(".view-line", `"target": "${workspaceFolder}/app.wasm"`)
	page.Click(".floating-click-widget, .monaco-button, .action-label", "Add Configuration")
	page.WaitText(".suggest-widget", "Attach")
	page.Type("wasm")
	page.Click(".suggest-widget .monaco-list-row", "Page")
	page.WaitText(".view-line", `"target": "${workspaceFolder}/index.html"`)
}
