package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

// processesMentioning returns the command lines, by process ID, that hold some text.
func processesMentioning(text string) map[int]string {
	found := map[int]string{}
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, err := os.ReadFile(path); err == nil && bytes.Contains(line, []byte(text)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			found[pid] = string(line)
		}
	}
	return found
}

func TestRunLeavesNothingBehind(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"spin.c": "void tick(void) {}\nint main(void) { for (;;) tick(); }\n"},
		"$CC -g spin.c -o spin.wasm && emcc -g spin.c -o node.js")
	signal := func(signal syscall.Signal) func(*exec.Cmd, io.Closer, string) error {
		return func(cmd *exec.Cmd, _ io.Closer, _ string) error { return cmd.Process.Signal(signal) }
	}
	killBrowser := func(_ *exec.Cmd, _ io.Closer, temp string) error {
		for pid, line := range processesMentioning("--user-data-dir=" + temp) {
			if !strings.Contains(line, "--type=") {
				return syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		return os.ErrNotExist
	}
	for _, test := range []struct {
		name, target string
		end          func(cmd *exec.Cmd, stdout io.Closer, temp string) error
		status       int
		message      string
	}{
		{"Ctrl-C", "spin.wasm", signal(syscall.SIGINT), 1, "wasmscope: interrupted\n"},
		{"kill", "spin.wasm", signal(syscall.SIGKILL), -1, ""},
		{"kill with Node", "node.js", signal(syscall.SIGKILL), -1, ""},
		{"closed pipe", "spin.wasm", func(_ *exec.Cmd, stdout io.Closer, _ string) error { return stdout.Close() }, 1, ""},
		{"browser killed", "spin.wasm", killBrowser, 1, "the connection to the browser was lost"},
	} {
		t.Run(test.name, func(t *testing.T) {
			temp := t.TempDir()
			// The program's argument marks Node's command line, as the profile does Chrome's.
			cmd := exec.CommandContext(t.Context(), "wasmscope", "run", filepath.Join(dir, test.target), "--break", "tick", "--json", "--timeout", "2m", "--", temp)
			var stderr strings.Builder
			cmd.Env, cmd.Stderr = append(os.Environ(), "TMPDIR="+temp), &stderr
			stdout, err := cmd.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if line, _ := bufio.NewReader(stdout).ReadString('\n'); !strings.Contains(line, `"event":"stop"`) || len(processesMentioning(temp)) < 2 {
				_ = cmd.Process.Kill()
				_ = cmd.Wait()
				t.Fatalf("the run began with %q and %q", line, &stderr)
			}
			if err := test.end(cmd, stdout, temp); err != nil {
				t.Fatal(err)
			}
			_, _ = io.Copy(io.Discard, stdout)
			_ = cmd.Wait()
			if status := cmd.ProcessState.ExitCode(); status != test.status || !strings.Contains(stderr.String(), test.message) {
				t.Errorf("status %d, with %q", status, &stderr)
			}
			awaitNothingLeft(t, temp)
		})
	}
}

func awaitNothingLeft(t *testing.T, temp string) {
	t.Helper()
	if err := browsertest.PollFor(30*time.Second, func() error {
		files, _ := os.ReadDir(temp)
		if processes := processesMentioning(temp); len(files)+len(processes) > 0 {
			return fmt.Errorf("left behind: %v and %v", files, processes)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}
