//go:build !js

package prompt

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
	"pgregory.net/rapid"
)

func TestEachCommandIsInTheManualAndHasExamplesOfItself(t *testing.T) {
	manual := string(fixture.Read(t, "../docs/prompt.md"))
	for i, table := range [][]*command{commands, infoCommands} {
		parent := []string{"", "info "}[i]
		for _, c := range table {
			if !regexp.MustCompile("`" + parent + c.name + "[` /\\[]").MatchString(manual) {
				t.Errorf("the manual lacks %s", parent+c.name)
			}
			for _, line := range append(c.examples, c.short...) {
				if found, _, err := findCommand(table, parent, line); found != c {
					t.Errorf("%q does not mean %s: %v", line, c.name, err)
				}
			}
		}
	}
}

func runWithoutProgram(t testing.TB, commands string) (string, error) {
	var out strings.Builder
	err := Run(t.Context(), Options{
		Launch: launch.Options{Target: "../examples/potions.wasm"}, Symbols: symbols.Options{Fetcher: symbols.LocalFetcher{}},
		Commands: strings.NewReader(commands), Stdout: &out, Stderr: &out,
	})
	return out.String(), err
}

func TestAFileThatRunsItselfEnds(t *testing.T) {
	file := filepath.Join(t.TempDir(), "my commands.txt")
	if err := os.WriteFile(file, []byte("# a comment\nsource "+file+"\nbreak sell\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := runWithoutProgram(t, "source "+file+"\nsource "+file+"\nquit\nbreak sell")
	if strings.Count(out, "runs itself") != 2 || strings.Count(out, "in sell at potions.c") != 2 || !errors.Is(err, ErrFailed) {
		t.Errorf("got %v and\n%s", err, out)
	}
}

func TestNoLineEndsTheSessionOrReachesTheTerminal(t *testing.T) {
	var names []string
	for _, c := range commands {
		if c.group != runGroup && c.name != "quit" && c.name != "source" {
			names = append(names, c.name)
		}
	}
	words := rapid.SampledFrom([]string{
		" ", " ", "/", "x", "1", "0", "-", ",", ":", "*", "99999999999", "sell", "potions.c", "if", "all", "apply", "Potion", "(", "\x1b", "é", "\"", "0x", "=",
	})
	rapid.Check(t, func(rt *rapid.T) {
		var lines strings.Builder
		for range 8 {
			lines.WriteString(rapid.SampledFrom(names).Draw(rt, "name") + " " + strings.Join(rapid.SliceOfN(words, 0, 5).Draw(rt, "words"), "") + "\n")
		}
		out, err := runWithoutProgram(t, lines.String()+"help quit")
		if err != nil && !errors.Is(err, ErrFailed) || strings.Contains(out, "\x1b") || !strings.Contains(out, "End the session") {
			rt.Errorf("got %v and\n%s", err, out)
		}
	})
}
