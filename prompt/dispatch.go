//go:build !js

package prompt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wasmscope/wasmscope/symbols"
)

// errUsage is a command's way to say that it cannot read its argument.
var errUsage = errors.New("wrong usage")

type command struct {
	name  string
	short []string
	group string
	// takes is the form of the argument. A command without one refuses any.
	takes    string
	does     string
	examples []string
	// repeats says that an empty line at the terminal runs the command again.
	repeats   bool
	completes completer
	run       func(p *prompt, ctx context.Context, argument string) error
}

func (c *command) usage(parent string) string {
	if strings.HasPrefix(c.takes, "[/") {
		return parent + c.name + c.takes
	}
	return strings.TrimSpace(parent + c.name + " " + c.takes)
}

func cutWord(text string) (word, rest string) {
	end := strings.IndexFunc(text+" ", unicode.IsSpace)
	return text[:end], strings.TrimSpace(text[end:])
}

// cutName splits a line after its command, which as in gdb needs no space before "/x" or "*p".
func cutName(line string) (name, rest string) {
	end := strings.IndexFunc(line+" ", func(r rune) bool { return !unicode.IsLetter(r) })
	if end == 0 {
		return cutWord(line)
	}
	return line[:end], strings.TrimSpace(line[end:])
}

// findCommand reads the command at the start of a line: its name, a short form, or a start that only it has.
// The parent, such as "info ", is for messages.
func findCommand(table []*command, parent, line string) (found *command, argument string, err error) {
	name, argument := cutName(line)
	var names, begun []string
	for _, c := range table {
		if c.name == name || slices.Contains(c.short, name) {
			return c, argument, nil
		}
		if names = append(names, c.name); name != "" && strings.HasPrefix(c.name, name) {
			found, begun = c, append(begun, c.name)
		}
	}
	switch {
	case len(begun) == 1:
		return found, argument, nil
	case len(begun) > 1:
		return nil, "", fmt.Errorf("%q could be %s", parent+name, strings.Join(begun, " or "))
	}
	if near := nearNames(name, names); len(near) > 0 {
		return nil, "", fmt.Errorf("%q is not a command; did you mean %s?", parent+name, parent+strings.Join(near, " or "+parent))
	}
	return nil, "", fmt.Errorf("%q is not a command; %s lists them", parent+name, strings.TrimSpace("help "+parent))
}

// nearNames puts first the names with the same letters, since two that are swapped are the commonest slip.
func nearNames(typed string, names []string) []string {
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	for _, name := range names {
		if slices.Equal(letters(name), letters(typed)) {
			return []string{name}
		}
	}
	return symbols.Near(typed, slices.Values(names), func(name string) string { return name })
}

func (p *prompt) dispatch(ctx context.Context, line string) error {
	p.again = ""
	return p.dispatchIn(ctx, commands, "", line)
}

func (p *prompt) dispatchIn(ctx context.Context, table []*command, parent, line string) error {
	c, argument, err := findCommand(table, parent, line)
	if err != nil {
		return err
	}
	if c.repeats {
		p.again = line
	}
	if err = errUsage; c.takes != "" || argument == "" {
		err = c.run(p, ctx, argument)
	}
	if errors.Is(err, errUsage) {
		return fmt.Errorf("usage: %s; see help %s", c.usage(parent), parent+c.name)
	}
	return err
}

func (p *prompt) info(ctx context.Context, argument string) error {
	if argument == "" {
		return p.help(ctx, "info")
	}
	return p.dispatchIn(ctx, infoCommands, "info ", argument)
}

func (p *prompt) help(_ context.Context, topic string) error {
	if topic == "" {
		return p.overview()
	}
	c, rest, err := findCommand(commands, "", topic)
	if err != nil {
		return err
	}
	if c.name == "info" {
		var rows [][]string
		for _, c := range infoCommands {
			rows = append(rows, []string{c.usage("info "), c.does})
		}
		return p.out.Table(rows)
	}
	if rest != "" {
		return errUsage
	}
	p.print("%s\n%s", c.usage(""), c.does)
	if len(c.short) > 0 {
		p.print("Also: %s", strings.Join(c.short, ", "))
	}
	for _, example := range c.examples {
		p.print("  %s", example)
	}
	return nil
}

func (p *prompt) overview() error {
	var rows [][]string
	for i, c := range commands {
		if i == 0 || c.group != commands[i-1].group {
			rows = append(rows, []string{c.group})
		}
		summary, _, _ := strings.Cut(c.does, "\n")
		rows = append(rows, []string{"  " + strings.Join(append([]string{c.name}, c.short[:min(len(c.short), 1)]...), ", "), summary})
	}
	defer p.print("\nhelp COMMAND gives examples. Enter repeats a step or goes on with a listing, and Ctrl-C pauses the program.")
	return p.out.Table(rows)
}
