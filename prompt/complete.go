//go:build !js

package prompt

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/inspect"
)

// A completer completes the argument of a command. It returns the byte at which its words would start.
type completer func(p *prompt, text string) (start int, words []string)

// complete is the completer of a whole line.
func (p *prompt) complete(line string) (start int, words []string) {
	typed := strings.TrimLeft(line, " ")
	name, _ := cutName(typed)
	if name == typed {
		_, words = completeName(commands, name)
		return len(line) - len(typed), words
	}
	c, _, err := findCommand(commands, "", typed)
	if err != nil || c.completes == nil {
		return 0, nil
	}
	argument := strings.TrimLeft(typed[len(name):], " ")
	if strings.HasPrefix(argument, "/") && strings.HasPrefix(c.takes, "[/") {
		var found bool
		if _, argument, found = strings.Cut(argument, " "); !found {
			return 0, nil
		}
	}
	start, words = c.completes(p, argument)
	return len(line) - len(argument) + start, words
}

func completeName(table []*command, text string) (start int, words []string) {
	var names []string
	for _, c := range table {
		names = append(names, c.name)
	}
	return among(slices.Sorted(slices.Values(names))...)(nil, text)
}

// among returns the completer of some fixed words.
func among(choices ...string) completer {
	return func(_ *prompt, text string) (start int, words []string) {
		for _, choice := range choices {
			if strings.HasPrefix(choice, text) {
				words = append(words, choice+" ")
			}
		}
		return 0, words
	}
}

func wordsOf(found []inspect.Completion) (words []string) {
	for _, completion := range found {
		words = append(words, completion.Text)
	}
	return words
}

func (p *prompt) completeExpression(text string) (start int, words []string) {
	scope, err := p.scope(p.life)
	if err != nil {
		return 0, nil
	}
	start, found := inspect.CompleteExpression(scope, text)
	return start, wordsOf(found)
}

// completeBreakpoint completes a location, or a name in the condition or message after it.
func (p *prompt) completeBreakpoint(text string) (start int, words []string) {
	if strings.Contains(text, " ") {
		return p.completeExpression(text)
	}
	return 0, wordsOf(inspect.CompleteLocation(p.readableModules(), text))
}

// completeType completes a type's name or an expression.
func (p *prompt) completeType(text string) (start int, words []string) {
	if start, words = p.completeExpression(text); start == 0 {
		words = append(words, wordsOf(inspect.CompleteType(p.readableModules(), text))...)
	}
	return start, words
}
