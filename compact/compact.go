// Package compact removes the padding from a module's LEBs and keeps its DWARF right.
package compact

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/offsetmap"
)

// Options says what to do besides shrinking the code.
type Options struct {
	// Debug holds the module's DWARF. By default that is the module itself.
	Debug *objfile.Wasm
	// DebugURL, if set, moves the DWARF to a side file, which the module will seek there.
	DebugURL string
	// Keep and Drop name custom sections that are unknown, and so may hold code offsets.
	Keep, Drop []string
	// Progress, if set, is told how far the rewriting of DWARF has come.
	Progress func(done, total int)
}

// Result is a compacted module.
type Result struct {
	Module objfile.Output
	// Debug is the side file, if one was asked for. It is the whole module with its DWARF.
	Debug objfile.Output
	// TwinReason is why the DWARF could not be rewritten. Debug then keeps the expanded code.
	TwinReason            error
	CodeBefore, CodeAfter int64
}

// Compact shrinks every LEB in the code section. It fails rather than leave an offset stale.
func Compact(ctx context.Context, w *objfile.Wasm, options Options) (*Result, error) {
	if w.IsObject() {
		return nil, errors.New("this is an object file, whose padding the linker needs; link it first")
	}
	if options.Debug == nil {
		options.Debug = w
	}
	code, err := shrinkCode(ctx, w)
	if err != nil {
		return nil, err
	}
	j := &job{w: w, Options: options, code: code, moved: int64(len(code.payload)) != w.Code().Size()}
	j.result.CodeBefore, j.result.CodeAfter = w.Code().Size(), int64(len(code.payload))
	for _, s := range options.Debug.Sections {
		if isDWARF(s) && !slices.Contains(options.Drop, s.Name) {
			j.dwarf = append(j.dwarf, s)
		}
	}
	if err := j.run(ctx); err != nil {
		return nil, err
	}
	return &j.result, nil
}

type job struct {
	Options
	w       *objfile.Wasm
	code    *shrunkCode
	moved   bool
	dwarf   []objfile.Section
	buildID []byte
	result  Result
}

func (j *job) run(ctx context.Context) (err error) {
	if j.DebugURL != "" && len(j.dwarf) == 0 {
		return errors.New("the module has no DWARF to move to a side file; build it with -g, or name its debug file with --debug")
	}
	if j.buildID, err = j.newBuildID(); err != nil {
		return err
	}
	program, err := j.program(j.moved)
	if err != nil {
		return err
	}
	rewritten, why := j.rewriteDWARF(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case j.DebugURL == "" && why != nil:
		return fmt.Errorf("the DWARF cannot be rewritten: %w; --debug-out FILE keeps it with the expanded code, where it stays right", why)
	case j.DebugURL == "":
		j.result.Module = j.withDWARF(program, rewritten)
		return nil
	case why == nil:
		j.result.Debug = j.withDWARF(program, rewritten)
	default:
		twin, _ := j.program(false) // only moving code can fail
		j.result.Debug, j.result.TwinReason = j.withDWARF(twin, nil), why
	}
	j.result.Module = slices.Concat(program.head, program.tail)
	j.result.Module.AddVector(debugLinkSection, []byte(j.DebugURL))
	return nil
}

// newBuildID returns the ID that the output needs, or nil to keep what the input has. Code that
// moves with its DWARF is a new build; without its DWARF, the old ID is what finds the twin.
func (j *job) newBuildID() ([]byte, error) {
	const idSize = 16
	hasID := j.w.BuildID() != nil
	if needed := hasID && j.moved && len(j.dwarf) > 0 || !hasID && j.DebugURL != ""; !needed {
		return nil, nil
	}
	hash := sha256.New()
	_, err := io.Copy(hash, objfile.Output{j.w.Data}.Reader())
	return hash.Sum(nil)[:idSize], err
}

// program is a module without DWARF, parted where its DWARF was.
type program struct{ head, tail objfile.Output }

func (j *job) program(shrink bool) (program, error) {
	p := program{head: objfile.NewOutput()}
	out := &p.head
	code, _ := j.w.Section(objfile.SectionCode)
	for _, s := range j.w.Sections {
		switch {
		case isDWARF(s) && s.Start > code.Start:
			out = &p.tail
		case isDWARF(s), j.leavesOut(s):
		case shrink && s.ID == objfile.SectionCode:
			out.Add(s.ID, "", objfile.FromBytes(j.code.payload))
		case shrink && isCodeMetadata(s):
			moved, err := moveCodeMetadata(j.w, s, j.code)
			if err != nil {
				return p, err
			}
			out.Add(s.ID, s.Name, objfile.FromBytes(moved))
		case shrink && s.ID == objfile.SectionCustom && !holdsNoOffsets(s.Name) && !slices.Contains(j.Keep, s.Name):
			return p, staleSection(s.Name)
		default:
			out.Copy(j.w, s)
		}
	}
	if j.buildID != nil {
		p.tail.AddVector(buildIDSection, j.buildID)
	}
	return p, nil
}

func (j *job) leavesOut(s objfile.Section) bool {
	return s.ID == objfile.SectionCustom && slices.Contains(j.Drop, s.Name) ||
		s.Name == buildIDSection && j.buildID != nil ||
		s.Name == debugLinkSection && len(j.dwarf) > 0
}

func staleSection(name string) error {
	if name == "sourceMappingURL" {
		return errors.New("the module's source map would no longer fit the code; build without it, or pass --drop-section sourceMappingURL")
	}
	return fmt.Errorf("the section %q may hold code offsets, which would go stale; pass --drop-section %[1]q, or --keep-section %[1]q if it holds none", name)
}

// withDWARF puts the DWARF where it was: LLVM's tools insist on the order of the sections after it.
func (j *job) withDWARF(p program, rewritten map[string][]byte) objfile.Output {
	out := slices.Clone(p.head)
	for _, s := range j.dwarf {
		if contents, changed := rewritten[s.Name]; changed {
			s.Data = objfile.FromBytes(contents)
		}
		out.Add(s.ID, s.Name, s.Data)
	}
	return append(out, p.tail...)
}

func (j *job) rewriteDWARF(ctx context.Context) (map[string][]byte, error) {
	if !j.moved || len(j.dwarf) == 0 {
		return nil, nil
	}
	seen := map[string]bool{}
	for _, s := range j.dwarf {
		if seen[s.Name] || !debuginfo.CanRewrite(s.Name) && !slices.Contains(j.Keep, s.Name) {
			return nil, fmt.Errorf("the section %q is unknown or repeated", s.Name)
		}
		seen[s.Name] = true
	}
	info, err := debuginfo.Open(j.Debug.Custom, debuginfo.Options{})
	if err != nil {
		return nil, err
	}
	if moved, _ := offsetmap.Misfits(j.w, info); moved > 0 {
		return nil, errors.New("its addresses are not those of the module's functions")
	}
	return info.Rewrite(ctx, debuginfo.Motion{
		End:      debuginfo.Address(j.w.Code().Size()),
		Move:     j.code.move,
		IsCode:   func(r debuginfo.Range) bool { return offsetmap.Fits(j.w, r) },
		Progress: j.Progress,
	})
}
