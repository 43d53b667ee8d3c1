//go:build !js

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

func init() { commands = append(commands, newDumpCommand) }

type dumpCommand struct {
	moduleFlags
	asJSON  bool
	out     *bufio.Writer
	encoder *json.Encoder
}

func newDumpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dump lines|frames|sources FILE",
		Short: "Print the line table, the call frame information or the source list",
		Long:  "Print part of the debug information of a module, a wasm object or an ELF file.",
		Example: `  wasmscope dump lines app.wasm
  wasmscope dump frames firmware.o --json`,
		RunE: func(*cobra.Command, []string) error { return usagef("say what to dump: lines, frames or sources") },
	}
	c := new(dumpCommand)
	add := func(use, short string, dump func(*cobra.Command, string) error) {
		sub := &cobra.Command{Use: use + " FILE", Short: short, Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
			c.out = bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
			c.encoder = jsonLines(c.out)
			if err := dump(cmd, args[0]); err != nil {
				_ = c.out.Flush()
				return err
			}
			return c.out.Flush()
		}}
		c.register(sub)
		sub.Flags().BoolVar(&c.asJSON, "json", false, "print one JSON object a line")
		cmd.AddCommand(sub)
	}
	add("lines", "Print the line table, with the code offsets of the module as it runs", c.lines)
	add("frames", "Print the CIEs and FDEs of an ELF file's .debug_frame", c.frames)
	add("sources", "List the source files", c.sources)
	return cmd
}

func (c *dumpCommand) print(item fmt.Stringer) error {
	if c.asJSON {
		return c.encoder.Encode(item)
	}
	_, err := c.out.WriteString(item.String() + "\n")
	return err
}

type dumpedSource struct {
	File string `json:"file"`
}

func (s dumpedSource) String() string { return view.Safe(s.File) }

func (c *dumpCommand) sources(cmd *cobra.Command, name string) error {
	module, err := c.openWithLines(cmd, name)
	if err != nil {
		return err
	}
	for _, path := range module.Sources() {
		if err := c.print(dumpedSource{path}); err != nil {
			return err
		}
	}
	return nil
}

type dumpedRow struct {
	Address       uint64 `json:"address"`
	File          string `json:"file"`
	Line          uint32 `json:"line"`
	Column        uint32 `json:"column"`
	Discriminator uint16 `json:"discriminator,omitempty"`
	IsStmt        bool   `json:"isStmt"`
	PrologueEnd   bool   `json:"prologueEnd"`
	EpilogueBegin bool   `json:"epilogueBegin"`
	EndSequence   bool   `json:"endSequence"`
}

func (r dumpedRow) String() string {
	text := fmt.Appendf(nil, "0x%08x  %s:%d:%d", r.Address, view.Safe(r.File), r.Line, r.Column)
	for i, set := range []bool{r.IsStmt, r.PrologueEnd, r.EpilogueBegin, r.EndSequence} {
		if set {
			text = append(text, [...]string{" is_stmt", " prologue_end", " epilogue_begin", " end_sequence"}[i]...)
		}
	}
	return string(text)
}

func (c *dumpCommand) lines(cmd *cobra.Command, name string) error {
	module, err := c.openWithLines(cmd, name)
	if err != nil {
		return err
	} else if module.Map != nil {
		return c.printMap(module)
	}
	for _, u := range module.Info.Units() {
		for _, sequence := range u.Lines().Sequences() {
			if err := c.printRows(module, sequence); err != nil {
				return err
			}
		}
		if err := cmd.Context().Err(); err != nil {
			return err
		}
	}
	return nil
}

// printMap prints the rows of a source map, and ends a sequence wherever code without a line follows.
func (c *dumpCommand) printMap(module *symbols.Module) error {
	lines := slices.Collect(module.Map.LinesIn(debuginfo.Everywhere))
	for i, line := range lines {
		row := dumpedRow{
			Address: uint64(line.Low), File: module.Path(line.File), Line: uint32(line.Line), Column: uint32(line.Column),
			IsStmt: true, PrologueEnd: line.Flags&debuginfo.RowPrologueEnd != 0,
		}
		err := c.print(row)
		if err == nil && (i+1 == len(lines) || lines[i+1].Low != line.High) {
			row.Address, row.PrologueEnd, row.EndSequence = uint64(line.High), false, true
			err = c.print(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *dumpCommand) printRows(module *symbols.Module, sequence *debuginfo.Sequence) error {
	for _, row := range sequence.Rows() {
		// Where recovery leaves doubt, this is the first instruction that surely is not before the row.
		_, offset, ok := module.Offsets(row.Address)
		if !ok {
			continue
		}
		has := func(flag debuginfo.RowFlags) bool { return row.Flags&flag != 0 }
		if err := c.print(dumpedRow{
			uint64(offset), module.Path(sequence.Table().File(row.FileIndex)), row.Line, row.Column, row.Discriminator,
			has(debuginfo.RowIsStmt), has(debuginfo.RowPrologueEnd), has(debuginfo.RowEpilogueBegin), has(debuginfo.RowEndSequence),
		}); err != nil {
			return err
		}
	}
	return nil
}

type dumpedFrame struct {
	Kind   string `json:"kind"`
	Offset uint64 `json:"offset"`
	Length uint64 `json:"length"`
	*dumpedCIE
	*dumpedFDE
	Instructions []dumpedInstruction `json:"instructions"`
}

type dumpedCIE struct {
	Version        uint8  `json:"version"`
	Augmentation   string `json:"augmentation"`
	CodeAlignment  uint64 `json:"codeAlignment"`
	DataAlignment  int64  `json:"dataAlignment"`
	ReturnRegister uint64 `json:"returnRegister"`
}

type dumpedFDE struct {
	CIE   uint64            `json:"cie"`
	Start debuginfo.Address `json:"start"`
	End   debuginfo.Address `json:"end"`
}

type dumpedInstruction struct {
	Op         string  `json:"op"`
	Operands   []int64 `json:"operands"`
	Expression string  `json:"expression,omitempty"` // in hexadecimal
}

func dumpFrame(record debuginfo.FrameRecord) dumpedFrame {
	f := dumpedFrame{Kind: "cie", Offset: record.Offset, Length: record.Length, Instructions: []dumpedInstruction{}}
	if cie := record.CIE; record.IsFDE {
		f.Kind, f.dumpedFDE = "fde", &dumpedFDE{cie.Offset, record.Range.Low, record.Range.High}
	} else {
		f.dumpedCIE = &dumpedCIE{cie.Version, cie.Augmentation, cie.CodeAlignment, cie.DataAlignment, cie.ReturnRegister}
	}
	for _, in := range record.Instructions {
		f.Instructions = append(f.Instructions, dumpedInstruction{in.Op, append([]int64{}, in.Operands...), fmt.Sprintf("%x", in.Expression)})
	}
	return f
}

func (f dumpedFrame) String() string {
	var text strings.Builder
	if f.dumpedFDE != nil {
		fmt.Fprintf(&text, "0x%08x  FDE  cie 0x%08x, code 0x%08x to 0x%08x", f.Offset, f.CIE, f.Start, f.End)
	} else {
		fmt.Fprintf(&text, "0x%08x  CIE  version %d, augmentation %q, code alignment %d, data alignment %d, return address in %d",
			f.Offset, f.Version, f.Augmentation, f.CodeAlignment, f.DataAlignment, f.ReturnRegister)
	}
	for _, in := range f.Instructions {
		words := append([]string{in.Op}, strings.Fields(strings.Trim(fmt.Sprint(in.Operands), "[]")+" "+in.Expression)...)
		text.WriteString("\n  " + strings.Join(words, " "))
	}
	return text.String()
}

func (c *dumpCommand) frames(cmd *cobra.Command, name string) error {
	data, _, err := c.read(cmd, name)
	if err != nil {
		return err
	}
	section, addressSize, err := frameSection(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	var damaged error
	for record, err := range debuginfo.FrameRecords(section, addressSize) {
		if err != nil {
			say(cmd, "%s: %v", name, err)
			damaged = errFailed
		} else if err := c.print(dumpFrame(record)); err != nil {
			return err
		}
	}
	return damaged
}

func frameSection(data objfile.Data) (section []byte, addressSize int, err error) {
	file, err := objfile.Open(data)
	if err != nil {
		return nil, 0, err
	}
	addressSize, remedy := 4, "compilers write none for WebAssembly, where the engine keeps the call stack; use `dump lines`"
	if elf, isELF := file.(*objfile.ELF); isELF {
		addressSize, remedy = elf.AddressSize(), "compile with -g -fforce-dwarf-frame, or with -g -fno-exceptions -fno-asynchronous-unwind-tables"
	}
	contents, err := file.DebugSection(".debug_frame")
	if err == nil && contents.Size() == 0 {
		err = fmt.Errorf("there is no .debug_frame; %s", remedy)
	}
	if err != nil {
		return nil, 0, err
	}
	section, err = contents.All()
	return section, addressSize, err
}
