//go:build !js

package prompt

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/view"
)

// maxInstructions is how much of a long function is printed unless all of it is asked for.
const maxInstructions = 200

// A codePlace is an instruction and the function around it.
type codePlace struct {
	*inspect.Listing
	module *debugger.Module
	index  int
}

func placeAt(module *debugger.Module, offset objfile.CodeOffset) (codePlace, error) {
	if module == nil {
		return codePlace{}, errors.New("this frame is JavaScript, which has no instructions to show")
	}
	found, err := module.Symbols()
	if err != nil {
		return codePlace{}, err
	}
	listing, err := inspect.Disassemble(found, offset)
	if err != nil {
		return codePlace{}, err
	}
	return codePlace{listing, module, listing.Index(offset)}, nil
}

// findCode finds a location's instruction, or for none or $pc the selected frame's.
func (p *prompt) findCode(location string) (codePlace, error) {
	if location == "" || location == "$pc" {
		frame, err := p.frame()
		if err != nil {
			return codePlace{}, err
		}
		return placeAt(frame.Module, frame.Offset)
	}
	location, err := p.expand(location)
	if err != nil {
		return codePlace{}, err
	}
	places, _, err := p.resolve(debugger.BreakpointSpec{Location: location})
	if err != nil {
		return codePlace{}, err
	} else if len(places) == 0 {
		return codePlace{}, errUsage
	}
	return placeAt(places[0].Module, places[0].Offset)
}

func (p *prompt) disassemble(_ context.Context, text string) error {
	letters, location := cutLetters(text)
	if strings.Trim(letters, "amrs") != "" {
		return errUsage
	}
	at, err := p.findCode(location)
	if err != nil {
		return err
	}
	from, to := 0, at.Len()
	if !strings.Contains(letters, "a") {
		from = max(0, min(at.index-maxInstructions/2, at.Len()-maxInstructions))
		to = min(to, from+maxInstructions)
	}
	p.print("%s in %s:", at.Module.BodyName(at.Body), at.Module.Name())
	p.printInstructions(at, from, to, true, strings.Contains(letters, "r"))
	if to-from < at.Len() {
		p.print("These are %d of its %d instructions; disassemble/a shows all.", to-from, at.Len())
	}
	return at.Err
}

func (p *prompt) examineCode(location string, count int) error {
	at, err := p.findCode(location)
	if err == nil {
		p.printInstructions(at, at.index, at.index+count, false, false)
	}
	return err
}

// printInstructions gives each instruction its offset in the module, which break takes too.
func (p *prompt) printInstructions(at codePlace, from, to int, withSource, withBytes bool) {
	frame, _ := p.frame()
	var previous view.Frame
	for _, in := range at.Slice(from, to) {
		source := view.Frame{File: in.Source.File, Line: in.Source.Line, Uncertain: in.Source.Uncertain}
		if withSource && source != previous {
			p.print("%s", p.sourceRow(at.module, source))
		}
		previous = source
		mark, text := "  ", in.Text
		if frame != nil && frame.Module == at.module && frame.Offset == in.Offset {
			mark = "=>"
		}
		if withBytes {
			text = fmt.Sprintf("%-23s %s", fmt.Sprintf("% x", in.Bytes), text)
		}
		p.print("%s %#x  %s", mark, at.Module.Wasm.FileOffset(in.Offset), view.Safe(text))
	}
}

func (p *prompt) sourceRow(module *debugger.Module, source view.Frame) string {
	if source.Line == 0 {
		return "(no line)"
	}
	var text string
	if file := p.sourceIn(module, source.File); file.has(source.Line) && file.note == "" {
		text, _ = view.SourceLine(file.lines[source.Line-1], 1)
	}
	return strings.TrimSpace(source.Place() + "  " + strings.TrimSpace(text))
}
