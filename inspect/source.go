package inspect

import (
	"bytes"
	"context"
	"time"

	"github.com/wasmscope/wasmscope/symbols"
)

const (
	// sourceTimeout bounds the search for a source file.
	sourceTimeout = 30 * time.Second
	// linesPerBlock spaces the places from which a line is sought, so that a step in a huge
	// file does not scan all of it.
	linesPerBlock = 512
)

// SourceLine is the selected frame's line. It arrives after the variables, and is zero until then.
type SourceLine struct {
	// Text is nil if the file lacks the line.
	Text []byte
	// Changed says that the file is not as it was built.
	Changed bool
	Err     error
}

// sourceFile is the file of the frame last selected.
type sourceFile struct {
	module  *symbols.Module
	path    string
	blocks  [][]byte // the text from the start of each block of lines
	changed bool
	err     error
}

func blocksOf(text []byte) (blocks [][]byte) {
	rest, count := text, 0
	for line := range bytes.Lines(text) {
		if count%linesPerBlock == 0 {
			blocks = append(blocks, rest)
		}
		rest, count = rest[len(line):], count+1
	}
	return blocks
}

func (s *sourceFile) line(number int) []byte {
	if number < 1 || (number-1)/linesPerBlock >= len(s.blocks) {
		return nil
	}
	skip := (number - 1) % linesPerBlock
	for line := range bytes.Lines(s.blocks[(number-1)/linesPerBlock]) {
		if skip--; skip < 0 {
			return line
		}
	}
	return nil
}

func (s *sourceFile) isOf(frame Frame) bool {
	return s != nil && s.module == frame.Module && s.path == frame.File
}

func (m *Model) sourceLine() SourceLine {
	r := m.shown
	if len(r.frames) == 0 || !m.source.isOf(r.frames[r.index]) {
		return SourceLine{}
	}
	return SourceLine{m.source.line(r.frames[r.index].Line), m.source.changed, m.source.err}
}

func (m *Model) loadSource(ctx context.Context, frame Frame) {
	if frame.Module == nil || frame.File == "" || !m.isObserved(Source) {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.source.isOf(frame) {
		m.source = &sourceFile{module: frame.Module, path: frame.File}
	} else if m.source.err == nil {
		return
	}
	file := m.source
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sourceTimeout)
		defer cancel()
		found, err := frame.Module.ReadSource(ctx, frame.File)
		if err != nil {
			m.change(Source, func() { file.err = err })
			return
		}
		blocks := blocksOf(found.Text)
		m.change(Source, func() { file.blocks, file.changed, file.err = blocks, found.Changed, nil })
	}()
}
