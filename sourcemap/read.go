package sourcemap

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	codec "github.com/neelance/sourcemap"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// ErrAnotherBuild reports a map whose offsets are not those of the module's instructions.
var ErrAnotherBuild = errors.New("it is from another build")

// Read decodes a source map and holds it against the module's code. Locate turns the name of a
// source, which is relative to the map, into its path.
func Read(text []byte, module *objfile.Wasm, locate func(name string) string) (*Table, error) {
	d, segments, err := decode(text)
	if err != nil {
		return nil, err
	}
	bodies, err := module.Bodies()
	if err != nil {
		return nil, err
	}
	r := reader{module: module, table: &Table{rows: make([]row, 0, len(segments))}, fileIndex: map[string]int32{}}
	r.listFiles(d, locate)
	slices.SortStableFunc(segments, func(a, b *codec.Mapping) int { return cmp.Compare(a.GeneratedColumn, b.GeneratedColumn) })
	for _, body := range bodies {
		count := sort.Search(len(segments), func(i int) bool { return r.offset(segments[i]) >= body.End })
		if err := r.readFunction(body, segments[:count]); err != nil {
			return nil, err
		}
		segments = segments[count:]
	}
	switch beyond := slices.IndexFunc(segments, hasSource); {
	case beyond >= 0:
		return nil, misplaced(segments[beyond])
	case r.misfits > r.table.Functions:
		return nil, fmt.Errorf("%w: the lines of %d functions do not fit their instructions", ErrAnotherBuild, r.misfits)
	case r.table.Functions == 0:
		return nil, errors.New("it maps no code")
	}
	return r.table, nil
}

type reader struct {
	module    *objfile.Wasm
	table     *Table
	fileIndex map[string]int32 // by the name in the map

	copies  copies
	misfits int // functions that are not copied themselves, and whose segments miss their instructions
}

func hasSource(segment *codec.Mapping) bool { return segment.OriginalFile != "" }

func misplaced(segment *codec.Mapping) error {
	return fmt.Errorf("%w: it has a line at offset %#x, where the module has no instruction", ErrAnotherBuild, segment.GeneratedColumn)
}

func (r *reader) offset(segment *codec.Mapping) objfile.CodeOffset {
	offset, _ := r.module.CodeOffset(objfile.FileOffset(min(max(segment.GeneratedColumn, 0), math.MaxInt32)))
	return offset
}

func (r *reader) listFiles(d *document, locate func(name string) string) {
	byPath := map[string]int32{}
	for i, name := range d.Sources {
		text := ""
		if i < len(d.SourcesContent) {
			text = d.SourcesContent[i]
		}
		// AssemblyScript embeds its sources under a root that is no folder, so that root is left out.
		path := debuginfo.JoinPath("", name)
		if text == "" || d.SourceRoot == "" {
			path = locate(debuginfo.JoinPath(d.SourceRoot, name))
		}
		if _, listed := byPath[path]; !listed && name != "" {
			byPath[path] = int32(len(r.table.files))
			r.table.files = append(r.table.files, debuginfo.NewFile(path, text))
		}
		r.fileIndex[name] = byPath[path]
	}
}

// readFunction takes the segments that lie before a body's end, unless they may be another copy's.
func (r *reader) readFunction(body objfile.Body, segments []*codec.Mapping) error {
	if !slices.ContainsFunc(segments, hasSource) {
		return nil
	}
	if r.copies.areMixedInto(segments, int(r.module.FileOffset(body.Start))) {
		r.table.Mixed++
		return nil
	}
	kept := len(r.table.rows)
	err := r.addRows(body, segments)
	if errors.Is(err, ErrAnotherBuild) && r.copies.seen {
		r.table.rows, r.table.Mixed, r.misfits = r.table.rows[:kept], r.table.Mixed+1, r.misfits+1
		return nil
	}
	r.table.Functions++
	return err
}

// addRows makes the rows of one function. A line never reaches into the next function, although
// the map may not mark its end.
func (r *reader) addRows(body objfile.Body, segments []*codec.Mapping) error {
	code := r.module.Decode(body)
	firstInstruction, inPrologue := code.End(), true
	for i, segment := range segments {
		if !hasSource(segment) {
			continue
		}
		start, end := r.offset(segment), body.End
		if i+1 < len(segments) {
			end = r.offset(segments[i+1])
		}
		for more := true; more && code.Offset < start; {
			more = code.Next()
		}
		switch {
		case code.Err() != nil:
			return fmt.Errorf("it cannot be held against function %d: %w", r.module.FunctionIndex(body), code.Err())
		case code.Offset != start:
			return misplaced(segment)
		case segment.OriginalLine < 1 || segment.OriginalColumn < 0 || max(segment.OriginalLine, segment.OriginalColumn) >= math.MaxInt32:
			return fmt.Errorf("it is damaged: the line or column at offset %#x is out of range", segment.GeneratedColumn)
		case start == end: // Of several segments at one offset, the last counts.
			continue
		}
		// Emscripten puts a function's first row on its local declarations, and that row is the prologue.
		endsPrologue := inPrologue && start >= firstInstruction
		inPrologue = inPrologue && !endsPrologue
		r.table.rows = append(r.table.rows, row{
			uint32(start), uint32(end), r.fileIndex[segment.OriginalFile], int32(segment.OriginalLine), int32(segment.OriginalColumn + 1), endsPrologue,
		})
	}
	return nil
}
