//go:build !js

package prompt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"github.com/peterh/liner"
	"github.com/wasmscope/wasmscope/view"
)

// A terminal reads what a person types, with line editing and a history that outlasts the session.
type terminal struct {
	editor      *liner.State
	completer   liner.WordCompleter
	historyFile string // empty for a user without a cache folder
}

func openTerminal(complete func(before string) (start int, words []string)) *terminal {
	t := &terminal{editor: liner.NewLiner()}
	t.editor.SetCtrlCAborts(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	t.completer = func(line string, cursor int) (head string, words []string, tail string) {
		before := string([]rune(line)[:cursor])
		start, words := complete(before)
		for i, word := range words {
			words[i] = view.Safe(word)
		}
		return before[:start], words, line[len(before):]
	}
	if folder, err := os.UserCacheDir(); err == nil {
		t.historyFile = filepath.Join(folder, "wasmscope", "history")
		saved, _ := os.ReadFile(t.historyFile) // The first session has none.
		_, _ = t.editor.ReadHistory(bytes.NewReader(saved))
	}
	return t
}

// close restores the terminal, and saves the history if it can.
func (t *terminal) close() {
	var history bytes.Buffer
	if _, err := t.editor.WriteHistory(&history); err == nil && t.historyFile != "" && os.MkdirAll(filepath.Dir(t.historyFile), 0o700) == nil {
		_ = atomic.WriteFile(t.historyFile, &history)
	}
	_ = t.editor.Close()
}

func (t *terminal) command(ctx context.Context) (string, error) {
	t.editor.SetWordCompleter(t.completer)
	line, err := t.read(ctx, "(wasmscope) ")
	if strings.TrimSpace(line) != "" {
		t.editor.AppendHistory(line)
	}
	return line, err
}

// answer reads a line that is not a command.
func (t *terminal) answer(ctx context.Context, question string) (string, error) {
	t.editor.SetWordCompleter(nil)
	return t.read(ctx, question)
}

// read fails with errInterrupted at Ctrl-C, and with [io.EOF] at Ctrl-D. Once ctx has ended it cannot be used again.
func (t *terminal) read(ctx context.Context, question string) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = t.editor.Prompt(question)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err := <-done:
		if errors.Is(err, liner.ErrPromptAborted) {
			return "", errInterrupted
		} else if errors.Is(err, io.EOF) {
			fmt.Println()
		}
		return line, err
	}
}

// confirm asks a person a question. Commands from a pipe or a file are taken to mean yes, as in gdb.
func (p *prompt) confirm(question string) bool {
	if p.terminal == nil {
		p.say("%s Yes, since the commands do not come from a terminal.", question)
		return true
	}
	p.say("%s", question)
	answer, _ := p.terminal.answer(p.life, "(y or n) ")
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}

// questionTime lets what a program printed before it reads arrive first, since that travels by another way.
const questionTime = 20 * time.Millisecond

// A keyboard is the standard input of a module that shares the terminal with the prompt. A line is read only when
// the module asks for one, so commands that are typed ahead stay commands.
type keyboard struct {
	// wanted ends when the module asks, and is renewed before it gets its line.
	wanted context.Context
	want   context.CancelFunc
	lines  chan string // an empty one is the end of the input
	unread string
}

func newKeyboard() *keyboard {
	k := &keyboard{lines: make(chan string)}
	k.wanted, k.want = context.WithCancel(context.Background())
	return k
}

func (k *keyboard) Read(buffer []byte) (int, error) {
	if k.unread == "" {
		time.Sleep(questionTime)
		k.want()
		if k.unread = <-k.lines; k.unread == "" {
			return 0, io.EOF
		}
	}
	n := copy(buffer, k.unread)
	k.unread = k.unread[n:]
	return n, nil
}

// Fd tells the module's host that this is a terminal, so that the module prints its questions before it reads.
func (*keyboard) Fd() uintptr { return os.Stdin.Fd() }

// typeLine gives the module the line that it has asked for.
func (p *prompt) typeLine(k *keyboard) error {
	// The editor redraws the whole line, so it takes over what the module has printed of it.
	question := strings.ReplaceAll(view.Safe(p.out.TakeUnfinishedLine()), "\t", " ")
	fmt.Print("\r")
	line, err := p.terminal.answer(p.life, question)
	if errors.Is(err, liner.ErrInvalidPrompt) {
		line, err = p.terminal.answer(p.life, "")
	}
	if err == nil {
		line += "\n"
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	k.wanted, k.want = context.WithCancel(context.Background())
	k.lines <- line
	return nil
}
