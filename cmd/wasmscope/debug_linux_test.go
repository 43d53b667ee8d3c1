package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"golang.org/x/sys/unix"
)

// A dialogue is a process to which a test types.
type dialogue struct {
	testing.TB
	keys   io.Writer
	screen *bufio.Reader
}

// answer types some keys, and reads until each text has come. It returns what it read.
func (d dialogue) answer(keys string, texts ...string) string {
	d.Helper()
	_, _ = io.WriteString(d.keys, keys) // Reading reports a process that has gone.
	var read []byte
	for _, text := range texts {
		for start := len(read); !bytes.HasSuffix(read[start:], []byte(text)); {
			next, err := d.screen.ReadByte()
			if read = append(read, next); err != nil {
				d.Fatalf("%v: no %q after %q in\n%s", err, text, keys, read)
			}
		}
	}
	return string(read)
}

// awaitEditor waits until the line editor has taken the terminal. Until then, Ctrl-C is a signal and not a key.
func (d dialogue) awaitEditor() {
	d.Helper()
	terminal := int(d.keys.(*os.File).Fd())
	if err := browsertest.PollFor(time.Minute, func() error {
		modes, err := unix.IoctlGetTermios(terminal, unix.TCGETS)
		if err == nil && modes.Lflag&unix.ISIG != 0 {
			return errors.New("the line editor never took the terminal")
		}
		return err
	}); err != nil {
		d.Fatal(err)
	}
}

// killLate ends a process that is still running after two minutes, or after the test.
func killLate(t testing.TB, cmd *exec.Cmd) {
	timer := time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		timer.Stop()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func TestDebugAtATerminal(t *testing.T) {
	const prompt, ctrlC, ctrlD, up = "\n(wasmscope) ", "\x03", "\x04", "\x1b[A"
	dir, cache := fixture.Build(t, "../../prompt/testdata", "$CC -g shop.c -o shop.wasm"), t.TempDir()
	start := func() (dialogue, *exec.Cmd) {
		cmd := exec.Command("wasmscope", "debug", filepath.Join(dir, "shop.wasm"))
		cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=1", "XDG_CACHE_HOME="+cache)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 100})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = terminal.Close() })
		killLate(t, cmd)
		d := dialogue{t, terminal, bufio.NewReader(terminal)}
		d.answer("", prompt)
		return d, cmd
	}

	d, cmd := start()
	d.answer("tbre\tsho\t9\r", "Breakpoint 1 is set in price at shop.c:9", prompt)
	d.answer("run read\r", "count = 1", prompt)
	d.answer("p it\t.ce\t\r", "item.cents = 250", prompt)
	d.answer("next\r", "> 10 |", prompt)
	d.answer("\r", "#0  sell", prompt)
	d.answer("watch total\r", "Restart it with this one?", "(y or n) ")
	d.answer("n\r", "waits for a restart", prompt)
	d.answer("delete 2\r", prompt)

	// The module reads the terminal, and Ctrl-C finds it waiting.
	d.answer("continue\r", "name? ", "\rname? ")
	d.answer("Ann\r", "hello Ann", "\n\r")
	d.awaitEditor()
	d.answer(ctrlC, "Paused in main at shop.c:30", prompt)
	d.answer("continue\r", "\n\r")
	d.answer(ctrlD, "exited with status 0", prompt)

	d.answer("run spin\r", "sold 3")
	d.answer(ctrlC, "Paused in ", prompt)
	d.answer("break sell\r", prompt)
	d.answer(ctrlD, "\n")
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}

	d, _ = start()
	d.answer(up+"\r", "Breakpoint 1 is set in sell")
}

func debugThroughPipes(b *testing.B, module string) dialogue {
	cmd := exec.Command("wasmscope", "debug", module, "--timeout", "0")
	keys, _ := cmd.StdinPipe()
	screen, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	killLate(b, cmd)
	return dialogue{b, keys, bufio.NewReader(screen)}
}

func medianMilliseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1e3
}

// endOfAnswer follows commands, so that the end of their output can be seen.
const endOfAnswer, endOfAnswerText = "\ninfo display\n", "There are no displays.\n"

// BenchmarkPromptStep steps into all that SQLite does, and prints the locals at each line.
func BenchmarkPromptStep(b *testing.B) {
	for _, module := range []string{"sqlite-O0.wasm", "sqlite-O2.wasm"} {
		b.Run(module, func(b *testing.B) {
			d := debugThroughPipes(b, fixture.Corpus(b, module))
			d.answer("start"+endOfAnswer, endOfAnswerText)
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				answer := d.answer("step\ninfo locals"+endOfAnswer, endOfAnswerText)
				if times = append(times, time.Since(began)); !strings.Contains(answer, " | ") && !strings.Contains(answer, "#0") {
					b.Fatalf("step %d printed %q", len(times), answer)
				}
			}
			b.ReportMetric(medianMilliseconds(times), "median-ms")
		})
	}
}

// BenchmarkPromptLaunch times whole processes of run and debug by turns, each to the variables at a line of big.wasm.
func BenchmarkPromptLaunch(b *testing.B) {
	const line = "u0150_fmt.cpp:11"
	module := fixture.Corpus(b, "big.wasm")
	timed := func(input string, args ...string) time.Duration {
		cmd := exec.Command("wasmscope", args...)
		cmd.Stdin = strings.NewReader(input)
		began := time.Now()
		if out, err := cmd.Output(); err != nil || !bytes.Contains(out, []byte("first [1, 2, ")) {
			b.Fatalf("%s: %v\n%s", args[0], err, out)
		}
		return time.Since(began)
	}
	var run, debug []time.Duration
	for b.Loop() {
		run = append(run, timed("", "run", module, "--break", line, "--max-stops", "1"))
		debug = append(debug, timed(fmt.Sprintf("break %s\nrun\ninfo locals\n", line), "debug", module))
	}
	b.ReportMetric(medianMilliseconds(run), "run-ms")
	b.ReportMetric(medianMilliseconds(debug), "debug-ms")
	b.ReportMetric(medianMilliseconds(debug)/medianMilliseconds(run), "ratio")
}
