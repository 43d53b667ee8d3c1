//go:build !js

package prompt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/literal"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/warmup"
	"github.com/wasmscope/wasmscope/view"
)

// maxString is how much of a string x/s prints before it goes on in another row.
const maxString = 256

// examineLetters matches a count, and a format with a size before or after it.
var examineLetters = warmup.Regexp(`^(\d{0,6})([bhwg]?)([xduotcfsi]?)([bhwg]?)$`)

var unitSizes = map[string]int{"b": 1, "h": 2, "w": 4, "g": 8}

// An examination is how the x command last showed memory, and where it left off.
type examination struct {
	count, size int
	format      string
	next        *uint64
}

// choose applies gdb's letters. What they leave out stays as it was.
func (e *examination) choose(letters string) error {
	parts := examineLetters().FindStringSubmatch(letters)
	if parts == nil || parts[2] != "" && parts[4] != "" {
		return errUsage
	}
	count, _ := strconv.Atoi(parts[1])
	e.count, e.format = max(count, 1), cmp.Or(parts[3], e.format, "x")
	switch size := unitSizes[parts[2]+parts[4]]; {
	case e.format == "c" || e.format == "s":
		e.size = 1
	case e.format == "f" && size == 1:
		return errors.New("a float has 2, 4 or 8 bytes: use h, w or g")
	case e.format == "f":
		e.size = cmp.Or(size, 8)
	default:
		e.size = cmp.Or(size, e.size, 4)
	}
	return nil
}

func (p *prompt) examine(ctx context.Context, text string) error {
	frame, err := p.frame()
	if err != nil {
		return err
	}
	letters, expression := cutLetters(text)
	e := p.examined
	if text != "" || e.format == "" {
		if err := e.choose(letters); err != nil {
			return err
		}
	}
	if e.format == "i" {
		return p.examineCode(expression, e.count)
	}
	if expression != "" {
		address, err := p.addressOf(ctx, expression)
		if e.next = &address; err != nil {
			return err
		}
	} else if e.next == nil {
		return errUsage
	}
	p.examined, p.again = e, "x"
	for left := e.count; left > 0 && err == nil && ctx.Err() == nil; {
		var units int
		if e.format == "s" {
			units, err = 1, p.printString(frame, e.next)
		} else {
			units = min(left, 8, 16/e.size)
			err = p.printUnits(frame, e, units)
		}
		left -= units
	}
	return err
}

// addressOf takes a plain number without the frame's help, so that it works where there is no debug information.
func (p *prompt) addressOf(ctx context.Context, expression string) (uint64, error) {
	if address, err := strconv.ParseUint(expression, 0, 64); err == nil {
		return address, nil
	}
	v, err := p.read(ctx, expression)
	if err != nil {
		return 0, err
	}
	for _, mark := range v.Snapshot(dwarfeval.SnapshotOptions{}).Marks() {
		p.print("%s %s", expression, mark)
	}
	return inspect.AddressOf(v)
}

// printUnits prints one row, and moves on.
func (p *prompt) printUnits(frame *debugger.Frame, e examination, count int) error {
	data := make([]byte, count*e.size)
	if err := frame.ReadMemory(*e.next, data); err != nil {
		return err
	}
	row := []string{view.Hex(*e.next) + ":"}
	for i := range count {
		row = append(row, unitText(data[i*e.size:][:e.size], e.format))
	}
	p.print("%s", strings.TrimRight(strings.Join(row, "  "), " "))
	*e.next += uint64(len(data))
	return nil
}

func unitText(unit []byte, format string) string {
	bits, decimalWidth := literal.Integer(unit, false), len(strconv.FormatUint(1<<(8*len(unit))-1, 10))+1
	switch format {
	case "x":
		return fmt.Sprintf("0x%0*x", 2*len(unit), bits)
	case "t":
		return fmt.Sprintf("%0*b", 8*len(unit), bits)
	case "o":
		return fmt.Sprintf("0o%0*o", (8*len(unit)+2)/3, bits)
	case "u":
		return fmt.Sprintf("%*d", decimalWidth, bits)
	case "c":
		quoted, _ := literal.Character(uint32(unit[0]), 1)
		return fmt.Sprintf("%3d %-6s", bits, quoted)
	case "f":
		return map[int]literal.FloatFormat{2: literal.Half, 4: literal.Single, 8: literal.Double}[len(unit)].Text(unit)
	}
	return fmt.Sprintf("%*d", decimalWidth, literal.Integer(unit, true))
}

// printString prints the text at an address, and moves past its NUL.
func (p *prompt) printString(frame *debugger.Frame, address *uint64) error {
	// It goes byte by byte, from the frame's cache, because memory may end just after the string.
	var text []byte
	machine, last := frame.Machine(), []byte{1}
	if machine == nil {
		return frame.ReadMemory(*address, last)
	}
	for len(text) < maxString && last[0] != 0 {
		if err := machine.ReadMemory(*address+uint64(len(text)), last); err != nil {
			return err
		}
		text = append(text, last[0])
	}
	more := ""
	if last[0] != 0 {
		text, more = literal.TrimPartial(text, 1), "…"
	}
	p.print("%s:  %s%s", view.Hex(*address), literal.String(bytes.TrimSuffix(text, []byte{0}), 1), more)
	*address += uint64(len(text))
	return nil
}
