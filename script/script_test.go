//go:build !js

package script_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/examples"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/script"
	"github.com/wasmscope/wasmscope/symbols"
)

// The command's transcripts, script_*.txtar, cover what needs no help from Go.

func run(t *testing.T, source string, args ...string) string {
	t.Helper()
	var output strings.Builder
	err := script.Run(t.Context(), "test.star", script.Options{
		Args: args, Stdout: &output, Stderr: &output, Timeout: 5 * time.Minute,
		Symbols:    symbols.Options{Fetcher: symbols.LocalFetcher{}},
		ReadScript: func(string) (string, error) { return source, nil },
	})
	if err != nil {
		t.Fatalf("%v\n%s", err, &output)
	}
	return output.String()
}

func TestAttachLeavesTheTabRunning(t *testing.T) {
	server := httptest.NewServer(http.FileServerFS(examples.Files))
	defer server.Close()
	chrome, err := launch.StartChrome(t.Context(), launch.ChromeOptions{Port: true})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	address, err := url.Parse(chrome.WebSocketURL)
	if err != nil {
		t.Fatal(err)
	}
	run(t, `
session = attach(args[0])
session.breakpoint("sell")
session.js("location = %s" % json.encode(args[1]), wait = False)
session.resume().frame.eval("till = 1000")
`, address.Host, server.URL+"/"+examples.Page)
	run(t, `attach(args[0], tab = "potions").wait_for("document.querySelector('#output').textContent.includes('holds 1192')")`, address.Host)
}

const threadsProgram = `
#include <pthread.h>
_Thread_local long mine;
void *work(void *argument) {
  mine = (long)argument;
  return 0;
}
int main(void) {
  pthread_t threads[3];
  for (long i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, (void *)(10 + i));
  for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
}
`

func TestEachThreadStopsOnce(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.c": threadsProgram},
		`emcc -g -pthread -sPTHREAD_POOL_SIZE=4 -sPROXY_TO_PTHREAD a.c -o a.js; echo '<script src="a.js"></script>' > a.html`)
	run(t, `
session = launch(args[0])
session.configure(stop_all = False, skip = [])
session.breakpoint("a.c:6 if mine != 11")
seen = {}
for _ in range(2):
    stop = session.resume()
    seen[stop.thread.name] = stop.frame.eval("mine")
assert_eq(sorted(seen.values()), [10, 12])
assert(len(session.threads) >= 4)
`, dir+"/a.html")
}

func TestPauseWithStopAllReturnsOnceTheBusyThreadsHavePaused(t *testing.T) {
	const source = `#include <pthread.h>
_Atomic int started;
void *spin(void *unused) { for (started++;;) {} }
void ready(void) {}
int main(void) {
  pthread_t thread;
  for (int i = 0; i < 2; i++) pthread_create(&thread, 0, spin, 0);
  while (started < 2) {}
  ready();
  spin(0);
}
`
	dir := fixture.BuildFiles(t, map[string]string{"a.c": source}, "emcc -g -pthread -sPTHREAD_POOL_SIZE=2 a.c -o a.js")
	run(t, `
session = launch(args[0])
session.breakpoint("ready")
session.resume()
session.configure(stop_all = True)
for _ in range(5):
    session.start()
    session.pause()
    assert_eq([thread.state for thread in session.threads], ["paused"] * 3)
`, dir+"/a.js")
}

func TestManualsPageScript(t *testing.T) {
	_, section, _ := strings.Cut(string(fixture.Read(t, "../docs/scripting.md")), "## Pages")
	t.Chdir("..")
	if got := run(t, strings.TrimPrefix(strings.Split(section, "```")[1], "python")); !strings.Contains(got, `[{grade: 65 'A', name: "Featherfoot"`) {
		t.Errorf("it prints %s", got)
	}
}
