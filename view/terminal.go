//go:build !js

package view

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
)

// A Terminal prints results as text. Each method writes once, so that the output of
// several goroutines does not interleave.
type Terminal struct {
	out    io.Writer
	colour bool
	before func() // if set, it runs before each write
}

// NewTerminal prints to out, in colour if that is standard output on a terminal and
// NO_COLOR is not set.
func NewTerminal(out io.Writer) *Terminal {
	if out == io.Writer(os.Stdout) && !color.NoColor {
		return &Terminal{out: color.Output, colour: true}
	}
	return &Terminal{out: out}
}

// A style is one of the few ways in which text is set off. None carries meaning alone.
type style = color.Attribute

const (
	plain     = color.Reset
	strong    = color.Bold
	faint     = color.Faint
	nameStyle = color.FgCyan
	padStyle  = color.FgYellow
	warnStyle = color.FgRed
	goodStyle = color.FgGreen
)

// A page collects the text of one result.
type page struct {
	bytes.Buffer
	colour  bool
	reasons Reasons
}

func (t *Terminal) print(write func(*page)) error {
	p := &page{colour: t.colour}
	write(p)
	if t.before != nil && p.Len() > 0 {
		t.before()
	}
	_, err := t.out.Write(p.Bytes())
	return err
}

// put adds text in a style. All text passes through here, so all of it is made safe.
func (p *page) put(s style, text string) *page {
	if text = Safe(text); p.colour && s != plain && text != "" {
		paint := color.New(s)
		paint.EnableColor()
		text = paint.Sprint(text)
	}
	p.WriteString(text)
	return p
}

func (p *page) putf(s style, format string, args ...any) *page {
	return p.put(s, fmt.Sprintf(format, args...))
}

func (p *page) spaces(n int) *page {
	p.WriteString(strings.Repeat(" ", max(n, 0)))
	return p
}

// end finishes a line.
func (p *page) end() {
	p.Truncate(len(bytes.TrimRight(p.Bytes(), " ")))
	p.WriteByte('\n')
}

// width returns the columns that text takes, counting each character as one.
func width(text string) int { return utf8.RuneCountInString(Safe(text)) }

// blankLine ends a paragraph, unless it has been ended.
func (p *page) blankLine() {
	if !bytes.HasSuffix(p.Bytes(), []byte("\n\n")) {
		p.end()
	}
}
