//go:build !js

package debugger_test

import (
	"bufio"
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch"
)

func (r *rig) killBrowser() {
	process, err := os.FindProcess(r.target.Chrome.PID())
	r.must(err)
	r.must(process.Kill())
}

func TestKilledBrowserEndsTheSession(t *testing.T) {
	for name, reach := range map[string]func(*rig){
		"load":  func(r *rig) { await[debugger.Loading](r) },
		"pause": func(r *rig) { r.stop() },
		"step": func(r *rig) {
			stop := r.stop()
			r.must(stop.Step(r.ctx, debugger.StepOut)) // main never returns
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"-1"}}, "main")
			reach(r)
			r.killBrowser()
			if err := r.failure(); !errors.Is(err, cdp.ErrClosed) {
				t.Errorf("the session ended with %v", err)
			}
			if _, err := r.AddBreakpoint(r.ctx, debugger.BreakpointSpec{Location: "visit"}); !errors.Is(err, cdp.ErrClosed) {
				t.Errorf("adding a breakpoint: %v", err)
			}
			<-r.target.Done()
		})
	}
}

func TestCrashedOrClosedTabEndsTheSession(t *testing.T) {
	for method, want := range map[string]error{"Page.crash": debugger.ErrCrashed, "Page.close": debugger.ErrTabClosed} {
		t.Run(method, func(t *testing.T) {
			r := startCounter(t, "main")
			stop := r.stop()
			debugger.Call(r.Session, method)
			if err := r.failure(); !errors.Is(err, want) {
				t.Errorf("the session ended with %v", err)
			}
			if _, err := stop.Frames[0].Machine().Local(0); !errors.Is(err, want) {
				t.Errorf("reading a local: %v", err)
			}
		})
	}
}

// running opens a page in a browser with a port, as its user would have, and returns where to attach.
func running(t *testing.T) (owner *rig, attach launch.Options) {
	owner = start(t, pages(t), launch.Options{Target: "idle.html", Chrome: launch.ChromeOptions{
		Port: true, Flags: []string{"--disable-features="}, // As in any Chrome, the trap handler is on.
	}})
	owner.printed("ready")
	owner.Close()
	address, err := url.Parse(owner.target.Chrome.WebSocketURL)
	owner.must(err)
	return owner, launch.Options{Attach: address.Host}
}

func TestAttachedTabSurvivesTrapsAndDetaching(t *testing.T) {
	owner, attach := running(t)
	r := start(t, owner.dir, attach)
	_, err := r.EvaluateJavaScript(r.ctx, "load('plain.wasm').then(() => {})")
	r.must(err)
	r.inPage("wasm.peek(-4)")
	trap := await[debugger.Uncaught](r)
	if !trap.Trap || trap.Stack[0].Function != "peek" || !strings.HasSuffix(trap.Stack[0].File, "plain.c") {
		t.Errorf("the trap is %+v", trap)
	}
	if b := r.breakAt("scale"); len(b.Places) != 1 {
		t.Errorf("in a module that was loaded before: %+v", b)
	}
	r.inPage("globalThis.result = wasm.scale(4) + wasm.scale(5)")
	r.stopAt("scale")
	r.Close()
	r.target.Close()

	again := start(t, owner.dir, attach)
	result, err := again.EvaluateJavaScript(again.ctx, "new Promise((done) => setInterval(() => globalThis.result && done(result), 5))")
	if err != nil || result != 18.0 {
		t.Errorf("after detaching, the page computed %v, %v", result, err)
	}
}

// guestsOfAPage opens a page, and returns a function that attaches a guest session to it.
func guestsOfAPage(t *testing.T) (join func(debugger.Options) *rig) {
	owner, attach := running(t)
	target, err := launch.Start(owner.ctx, attach)
	owner.must(err)
	dial := func() *cdp.Conn {
		transport, err := target.Dial(owner.ctx)
		owner.must(err)
		return cdp.NewConn(transport)
	}
	// This stands for DevTools, without which a guest's breakpoints are not active.
	devTools := dial()
	t.Cleanup(func() { _ = devTools.Close() })
	owner.must(devTools.Call(owner.ctx, "", "Debugger.enable", nil, nil))
	return func(options debugger.Options) *rig {
		options.Guest = true
		session, err := debugger.Attach(owner.ctx, dial(), options)
		owner.must(err)
		t.Cleanup(session.Close)
		return &rig{TB: t, Session: session, ctx: owner.ctx, dir: owner.dir}
	}
}

func TestGuestReportsButNeverEndsAnotherClientsPause(t *testing.T) {
	join := guestsOfAPage(t)
	held := make(chan string, 1)
	host := join(debugger.Options{})
	guest := join(debugger.Options{BeforeStart: func(_ context.Context, m *debugger.Module) { held <- m.URL }})
	host.breakAt("plain.c@scale")
	guest.breakAt("plain.c@scale-return if n == 1234")

	host.inPage("(await load('plain.wasm')).scale(3)")
	stop, seen := host.stopAt("scale"), guest.stopAt("scale")
	if url := <-held; !strings.HasSuffix(url, "plain.wasm") || seen.Reason != debugger.ReasonPause {
		t.Errorf("held %s, and stopped for %s", url, seen.Reason)
	}
	guest.expect(seen, "n", "3")
	host.expect(stop, "n", "3")
	host.resume(stop)
	if resumed := await[debugger.Resumed](guest); resumed.Stop != seen {
		t.Error("another stop was resumed")
	}
}

func TestNavigationDuringAStop(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "start.html"}, "scale")
	stop := r.stop()
	debugger.Call(r.Session, "Page.reload")
	await[debugger.Resumed](r)
	if err := stop.Step(r.ctx, debugger.StepOver); !errors.Is(err, debugger.ErrResumed) {
		t.Errorf("stepping in the old page: %v", err)
	}
	r.expect(r.stopAt("scale"), "n", "21")
}

func TestAttachedNodeIsFollowedToItsExit(t *testing.T) {
	dir := pages(t)
	node := exec.CommandContext(t.Context(), "node", "--inspect-brk=127.0.0.1:0", filepath.Join(dir, "node.mjs"), "5")
	stderr, err := node.StderrPipe()
	if err != nil || node.Start() != nil {
		t.Fatal("cannot start Node")
	}
	announcement, _ := bufio.NewReader(stderr).ReadString('\n')
	_, address, _ := strings.Cut(announcement, "listening on ")
	r := start(t, dir, launch.Options{Attach: address}, "scale")
	r.equal(r.collect(2, "n"), "5", "99")
	if err := r.failure(); !errors.Is(err, debugger.ErrFinished) || !strings.Contains(r.output, "10 undefined\n") {
		t.Errorf("%v, after %q", err, r.output)
	}
	r.Close()
	if _ = node.Wait(); node.ProcessState.ExitCode() != 3 {
		t.Errorf("Node ended with %v", node.ProcessState)
	}
}
