package panel

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

const (
	// sourceTimeout bounds the search for a source file.
	sourceTimeout = 30 * time.Second
	// linesPerBlock spaces the places from which a line is sought, so that a step in a huge
	// file does not scan all of it.
	linesPerBlock = 512
)

// sourceState is the file of the frame last shown. Its text arrives after the variables.
type sourceState struct {
	module *symbols.Module
	file   string
	found  *symbols.Source
	blocks [][]byte // the text from the start of each block of lines
	err    error
}

func (s *sourceState) set(found *symbols.Source, err error) {
	if s.found, s.blocks, s.err = found, nil, err; err != nil {
		return
	}
	rest, count := found.Text, 0
	for line := range bytes.Lines(found.Text) {
		if count%linesPerBlock == 0 {
			s.blocks = append(s.blocks, rest)
		}
		rest, count = rest[len(line):], count+1
	}
}

func (s *sourceState) line(number int) (string, bool) {
	if number < 1 || (number-1)/linesPerBlock >= len(s.blocks) {
		return "", false
	}
	return view.SourceLine(s.blocks[(number-1)/linesPerBlock], (number-1)%linesPerBlock+1)
}

func (p *Panel) loadSource(ctx context.Context, frame Frame) {
	isWanted := func() bool { return p.source.module == frame.Module && p.source.file == frame.File }
	if !p.has(FrameSection) || isWanted() && p.source.err == nil {
		return
	}
	if !isWanted() {
		p.source = sourceState{module: frame.Module, file: frame.File}
	}
	if frame.Module == nil || frame.File == "" {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sourceTimeout)
		defer cancel()
		found, err := frame.Module.ReadSource(ctx, frame.File)
		p.update([]Section{FrameSection}, func() {
			if isWanted() {
				p.source.set(found, err)
			}
		})
	}()
}

func (p *Panel) frameHTML() g.Node {
	if len(p.pause.frames) == 0 {
		return view.Empty("Not paused. Stop in WebAssembly to see its variables.")
	}
	frame := p.pause.frames[p.pause.selected]
	return h.Div(h.Class("ws-inset"),
		h.Div(h.Class("ws-line"),
			frame.nameHTML("ws-strong"),
			h.Span(h.Class("ws-grow")),
			g.If(frame.File != "", button("ws-link ws-ellipsis ws-place", "stack.reveal", h.Title(frame.File), g.Text(frame.Place())))),
		p.sourceLineHTML(frame),
		g.Iff(p.pause.stop != nil && p.pause.stop.Description != "", func() g.Node {
			return problem(errors.New(p.pause.stop.Description))
		}))
}

func (p *Panel) sourceLineHTML(frame Frame) g.Node {
	if p.source.err != nil {
		return h.Details(h.Class("ws-missing"), h.Summary(g.Text("Source not found")), g.Text(p.source.err.Error()))
	}
	if p.source.found == nil {
		return nil
	}
	line, ok := p.source.line(frame.Line)
	return g.Group{
		g.If(ok, h.Div(h.Class("ws-source ws-line ws-mono"),
			h.Span(h.Class("ws-dim"), g.Text(strconv.Itoa(frame.Line))), clipped("", strings.TrimSpace(line)))),
		g.If(p.source.found.Changed, view.Warning("This file has changed since the build, so its lines may not match.")),
	}
}
