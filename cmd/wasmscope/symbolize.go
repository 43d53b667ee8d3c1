//go:build !js

package main

import (
	"bufio"
	"cmp"
	"fmt"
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
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	if len(args) > 1 {
		return c.offsets(cmd, out, module, offsets)
	}
	input, err := spoolInput(cmd)
	if err != nil {
		return err
	}
	defer input.close()
	for line := range input.lines {
		more, notOffsets := parseOffsets(strings.FieldsFunc(line, isSeparator))
		if notOffsets != nil {
			return c.trace(cmd, out, module, input, notOffsets)
		}
		offsets = append(offsets, more...)
	}
	if input.err != nil {
		return input.err
	}
	return c.offsets(cmd, out, module, offsets)
}

func isSeparator(r rune) bool { return unicode.IsSpace(r) || r == ',' }

// offsetsAtOnce bounds how many answers are held before they are printed.
const offsetsAtOnce = 1 << 14

func (c *symbolizeCommand) offsets(cmd *cobra.Command, out *bufio.Writer, module *symbols.Module, all []int64) error {
	anyUnknown := false
	for offsets := range slices.Chunk(all, offsetsAtOnce) {
		results := make([]symbolized, len(offsets))
		debuginfo.Parallel(len(offsets), func(i int) {
			results[i] = symbolized{offsets[i], c.frames(module, offsets[i])}
		})
		for _, result := range results {
			c.print(out, result)
			anyUnknown = anyUnknown || result.Frames == nil
		}
		if err := cmp.Or(out.Flush(), cmd.Context().Err()); err != nil {
			return err
		}
	}
	if c.elf != nil && anyUnknown {
		say(cmd, "offsets count from the ELF file's start, or are addresses with --code-offsets; an address that several sections of an object share has no answer")
	}
	return nil
}

// trace handles input that is not a list of offsets, for the reason given.
func (c *symbolizeCommand) trace(cmd *cobra.Command, out *bufio.Writer, module *symbols.Module, input *spool, notOffsets error) error {
	isTrace := false
	for line := range input.lines {
		if isTrace = diagnose.IsTrace(line); isTrace {
			break
		}
	}
	if module.Wasm == nil || !isTrace {
		return cmp.Or(input.err, fmt.Errorf("the input has no stack frame such as wasm-function[3]:0x1a2b, and %w", notOffsets))
	}
	foreign := diagnose.SymbolizeLog(module, input.lines, func(line string, frames []diagnose.TraceFrame) {
		if !c.asJSON {
			fmt.Fprintln(out, view.SafeLines(line))
			return
		}
		for _, frame := range frames {
			c.print(out, symbolized{int64(frame.Offset), frame.Frames})
		}
	})
	if err := cmp.Or(out.Flush(), input.err); err != nil {
		return err
	}
	if foreign > 0 {
		say(cmd, "left alone, as being of another module or another build of this one: %s", view.Count(foreign, "frame"))
	}
	return nil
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

// print leaves any error for the writer's Flush to report.
func (c *symbolizeCommand) print(out *bufio.Writer, result symbolized) {
	if c.asJSON {
		if result.Frames == nil {
			result.Frames = []symbols.Frame{}
		}
		_ = jsonLines(out).Encode(result)
		return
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
