//go:build !js

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"wasmscope": main})
}

// TestScripts runs the transcripts in testdata/script. Besides testscript's own commands they
// have $REPO, the checkout, and:
//
//	sh 'RECIPE'            runs a fixture recipe ($CC, emcc, rustc...) in the script's folder
//	status N COMMAND...    runs a command that must end with exit status N
//	corpus NAME...         links modules of the corpus into the script's folder
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			// Chrome wants a home that it can write to.
			env.Setenv("HOME", t.TempDir())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"sh": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(fixture.Shell(ts.MkAbs("."), strings.Join(args, " "), ts.Stdout()))
			},
			"status": expectStatus,
			"corpus": func(ts *testscript.TestScript, _ bool, names []string) {
				for _, name := range names {
					ts.Check(os.Symlink(fixture.Corpus(t, name), ts.MkAbs(name)))
				}
			},
		},
	})
}

func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
