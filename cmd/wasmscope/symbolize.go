//go:build !js

package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

func init() { commands = append(commands, newSymbolizeCommand) }

type symbolizeCommand struct {
	moduleFlags
	asJSON, codeOffsets bool
}

// symbolized is the answer for one offset.
type symbolized struct {
	Offset int64           `json:"offset"`
	Frames []symbols.Frame `json:"frames"`
}

func newSymbolizeCommand() *cobra.Command {
	var c symbolizeCommand
	cmd := &cobra.Command{
		Use:   "symbolize MODULE [OFFSET...]",
		Short: "Turn code offsets or a stack trace into source lines",
		Long: `Turn code offsets into functions, source lines and inlined calls.

Offsets are decimal or 0x hexadecimal, and count from the start of the file, as in stack
traces. With none, offsets or a stack trace are read from standard input. A trace may come
from Chrome, Node, Firefox or a sanitizer, with log prefixes or inside a JSON string; frames of
other modules are left alone. MODULE may also be a wasm object or an ELF file.`,
		Example: `  wasmscope symbolize app.wasm 0x1a2b
  wasmscope symbolize app.wasm --debug app.debug.wasm < crash.txt`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	c.register(cmd)
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print one JSON object for each offset")
	cmd.Flags().BoolVar(&c.codeOffsets, "code-offsets", false, "count offsets from the start of the code section, as DWARF does; for ELF, take addresses")
	return cmd
}

func (c *symbolizeCommand) run(cmd *cobra.Command, args []string) error {
	offsets, err := parseOffsets(args[1:])
	if err != nil {
		return usageError{err}
	}
	c.spreadELF = true
	module, err := c.open(cmd, args[0])
	if err != nil {
		return err
	}
	if module.NoLines != nil {
		if module.Wasm.Custom("name").Size() == 0 {
			return fmt.Errorf("%s: %w", args[0], module.NoLines)
		}
		say(cmd, "%s: only function names are known: %v", args[0], module.NoLines)
	}
	if len(args) == 1 {
		text, err := readInput(cmd)
		if err != nil {
			return err
		}
		if offsets, err = parseOffsets(strings.FieldsFunc(text, isSeparator)); err != nil {
			return c.trace(cmd, module, text, err)
		}
	}
	results := make([]symbolized, len(offsets))
	debuginfo.Parallel(len(offsets), func(i int) {
		results[i] = symbolized{offsets[i], c.frames(module, offsets[i])}
	})
	if c.elf != nil && slices.ContainsFunc(results, func(r symbolized) bool { return r.Frames == nil }) {
		say(cmd, "offsets count from the ELF file's start, or are addresses with --code-offsets; an address that several sections of an object share has no answer")
	}
	return c.print(cmd.OutOrStdout(), results)
}

func isSeparator(r rune) bool { return unicode.IsSpace(r) || r == ',' }

// trace handles input that is not a list of offsets, for the reason given.
func (c *symbolizeCommand) trace(cmd *cobra.Command, module *symbols.Module, text string, notOffsets error) error {
	if module.Wasm == nil || !diagnose.IsTrace(text) {
		return fmt.Errorf("the input has no stack frame such as wasm-function[3]:0x1a2b, and %w", notOffsets)
	}
	trace := diagnose.SymbolizeTrace(module, text)
	var err error
	if c.asJSON {
		results := make([]symbolized, len(trace.Frames))
		for i, frame := range trace.Frames {
			results[i] = symbolized{int64(frame.Offset), frame.Frames}
		}
		err = c.print(cmd.OutOrStdout(), results)
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), view.SafeLines(strings.TrimSuffix(trace.Text, "\n")))
	}
	if trace.Foreign > 0 {
		say(cmd, "left alone, as being of another module or another build of this one: %s", view.Count(trace.Foreign, "frame"))
	}
	return err
}

func parseOffsets(words []string) ([]int64, error) {
	offsets := make([]int64, len(words))
	for i, word := range words {
		digits, isHex := strings.CutPrefix(strings.ToLower(strings.TrimSpace(word)), "0x")
		base := 10 // also after a leading zero
		if isHex {
			base = 16
		}
		offset, err := strconv.ParseUint(digits, base, 63)
		if err != nil {
			return nil, fmt.Errorf("%q is not an offset; write it in decimal or as 0x1a2b", word)
		}
		offsets[i] = int64(offset)
	}
	return offsets, nil
}

func (c *symbolizeCommand) frames(module *symbols.Module, offset int64) []symbols.Frame {
	if module.Wasm == nil {
		return c.nativeFrames(module, offset)
	}
	if c.codeOffsets {
		return module.Frames(objfile.CodeOffset(offset))
	}
	inCode, _ := module.Wasm.CodeOffset(objfile.FileOffset(offset))
	return module.Frames(inCode)
}

func (c *symbolizeCommand) nativeFrames(module *symbols.Module, offset int64) []symbols.Frame {
	inFile, known := objfile.FileOffset(offset), true
	if c.codeOffsets {
		inFile, known = c.elf.OffsetOf(uint64(offset))
	}
	if address, isCode := c.elf.AddressAt(inFile); known && isCode {
		return module.FramesAt(debuginfo.Address(address))
	}
	return nil
}

func (c *symbolizeCommand) print(w io.Writer, results []symbolized) error {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := jsonLines(out)
	for _, result := range results {
		if c.asJSON {
			if result.Frames == nil {
				result.Frames = []symbols.Frame{}
			}
			if err := encoder.Encode(result); err != nil {
				return err
			}
			continue
		}
		label := fmt.Sprintf("%#x", result.Offset)
		if len(result.Frames) == 0 {
			fmt.Fprintf(out, "%s  no function is known here\n", label)
		}
		for _, frame := range result.Frames {
			fmt.Fprintf(out, "%s  %s\n", label, view.Safe(frame.String()))
			label = strings.Repeat(" ", len(label))
		}
	}
	return out.Flush()
}
