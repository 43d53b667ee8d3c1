//go:build !js

package prompt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/symbols"
)

// listLines is how many lines the list command prints.
const listLines = 10

// A fileID names a source file. The module is nil for JavaScript.
type fileID struct {
	module *debugger.Module
	path   string
}

type sourceFile struct {
	fileID
	lines [][]byte
	// note says why the file is missing or doubtful. At a stop it is printed once.
	note  string
	noted bool
}

func (f *sourceFile) has(line int) bool { return line >= 1 && line <= len(f.lines) }

// sources keeps the files of one run as they were first read, and what was listed last.
type sources struct {
	files map[fileID]*sourceFile
	// listed is the file from whose line first to last the list command printed. After a stop, last is 0 and first
	// is the line to list around.
	listed      *sourceFile
	first, last int
}

func (s *sources) forget() { *s = sources{} }

func (s *sources) load(id fileID, read func() (debugger.Source, error)) *sourceFile {
	if s.files == nil {
		s.files = map[fileID]*sourceFile{}
	}
	if s.files[id] == nil {
		source, err := read()
		if err != nil {
			source.Note = err.Error()
		}
		s.files[id] = &sourceFile{fileID: id, lines: slices.Collect(bytes.Lines(source.Text)), note: source.Note}
	}
	return s.files[id]
}

func (p *prompt) sourceOf(frame *debugger.Frame) *sourceFile {
	if frame.JavaScript {
		// Several scripts can have one URL, as those of a page do.
		return new(sources).load(fileID{path: frame.File}, func() (debugger.Source, error) { return frame.Source(p.life) })
	}
	return p.sourceIn(frame.Module, frame.File)
}

func (p *prompt) sourceIn(module *debugger.Module, path string) *sourceFile {
	return p.sources.load(fileID{module, path}, func() (debugger.Source, error) { return module.Source(p.life, path) })
}

// showSource prints a frame's line, with some lines around it.
func (p *prompt) showSource(frame *debugger.Frame, around int) error {
	if p.sources.listed = nil; frame.Line == 0 {
		return nil
	}
	file := p.sourceOf(frame)
	p.sources.listed, p.sources.first, p.sources.last = file, frame.Line, 0
	err := p.out.Lines(file.lines, frame.Line-around, frame.Line+around, frame.Line)
	if file.note != "" && !file.noted {
		file.noted = true
		p.say("%s", file.note)
	}
	return err
}

// currentFile is the file that a bare line number means: that of the last listing or stop, or else that of main.
func (p *prompt) currentFile() (fileID, error) {
	if p.sources.listed == nil {
		if err := p.turnTo("main"); err != nil {
			return fileID{}, errors.New("there is no current file: name one, as in main.c:12")
		}
	}
	return p.sources.listed.fileID, nil
}

// turnTo makes a location the one that the next listing is around.
func (p *prompt) turnTo(location string) error {
	spec := debugger.BreakpointSpec{Location: location}
	return p.inAnyModule(func(module *debugger.Module, found *symbols.Module) (err error) {
		path, line, isLine := spec.SourceLine()
		if isLine {
			path, err = found.MatchSource(path)
		} else if places, _, unresolved := module.Resolve(spec); unresolved == nil {
			// Of several functions with one name, the user's own is the likeliest.
			own := max(0, slices.IndexFunc(places, func(at debugger.Place) bool { return at.Line > 0 && !symbols.IsLibrary(at.File) }))
			path, line = places[own].File, places[own].Line
		} else if path, err = found.MatchSource(strings.TrimSuffix(location, ":")); err != nil {
			err = unresolved
		}
		if err == nil {
			p.sources.listed, p.sources.first, p.sources.last = p.sourceIn(module, path), max(line, 1), 0
		}
		return err
	})
}

func (p *prompt) list(_ context.Context, argument string) error {
	p.again = "list"
	from, to, err := p.listRange(argument)
	if err != nil {
		return err
	}
	file, current := p.sources.listed, 0
	if from = max(from, 1); !file.has(from) {
		return errors.New(cmp.Or(file.note, fmt.Sprintf("%s has only %d lines", file.path, len(file.lines))))
	}
	if frame, err := p.frame(); err == nil && (fileID{frame.Module, frame.File}) == file.fileID {
		current = frame.Line
	}
	p.sources.first, p.sources.last = from, min(to, len(file.lines))
	if file.note != "" {
		defer p.say("%s", file.note)
	}
	return p.out.Lines(file.lines, from, to, current)
}

// listRange turns to the file that the list command's argument names, and returns the lines to print.
func (p *prompt) listRange(argument string) (from, to int, err error) {
	s := &p.sources
	location, end, isRange := strings.Cut(argument, ",")
	location, end = strings.TrimSpace(location), strings.TrimSpace(end)
	line, notNumber := strconv.Atoi(location)
	if notNumber == nil || location == "" || location == "-" {
		_, err = p.currentFile()
	} else {
		err = p.turnTo(strings.TrimPrefix(location, "*"))
	}
	if err != nil {
		return 0, 0, err
	}
	if notNumber == nil {
		s.first, s.last = line, 0
	}
	switch {
	case isRange && end == "":
		return s.first, s.first + listLines - 1, nil
	case isRange:
		if to, err = strconv.Atoi(end); err != nil || to < s.first {
			return 0, 0, errUsage
		}
		return s.first, to, nil
	case location == "-" && s.first == 1:
		return 0, 0, fmt.Errorf("this is the start of %s", s.listed.path)
	case location == "-":
		p.again = "list -"
		return s.first - listLines, s.first - 1, nil
	case s.last > 0:
		return s.last + 1, s.last + listLines, nil
	}
	from = max(1, s.first-listLines/2)
	return from, from + listLines - 1, nil
}
