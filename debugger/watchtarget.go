package debugger

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/layout"
)

// maxWatchedBytes bounds a range, which is compared whenever the program crosses to or from JavaScript.
const maxWatchedBytes = 16 << 20

// target is the bytes that a watchpoint's expression stands for.
type target struct {
	address, size uint64
	region        *dwarfeval.Region // nil for plain addresses
	// bits are those whose change counts, if not all: a bit-field's, or an object's padding.
	bits      []layout.Span
	isPadding bool
}

func findTarget(scope *dwarfeval.Frame, expression string) (found target, err error) {
	inner, isPadding := strings.CutPrefix(expression, "padding(")
	switch from, to, isRange := cutRange(expression); {
	case isRange:
		found, err = findRange(scope, from, to)
	case isPadding && strings.HasSuffix(inner, ")"):
		found, err = findObject(scope, strings.TrimSuffix(inner, ")"), true)
	default:
		found, err = findObject(scope, expression, false)
	}
	if err == nil && found.size > maxWatchedBytes {
		err = fmt.Errorf("it has %d bytes, and at most %d can be watched", found.size, maxWatchedBytes)
	}
	return found, err
}

func findObject(scope *dwarfeval.Frame, expression string, onlyPadding bool) (target, error) {
	value, region, err := expr.Locate(scope, expression)
	if err != nil {
		return target{}, err
	}
	found := target{address: region.Address, size: region.Size, region: &region, isPadding: onlyPadding}
	if value.BitField() > 0 {
		found.bits = []layout.Span{region.Bits}
	}
	if onlyPadding {
		if found.bits = region.Read(scope.Machine()).Snapshot(dwarfeval.SnapshotOptions{}).Padding; len(found.bits) == 0 {
			return target{}, fmt.Errorf("%s has no padding", value.TypeName())
		}
	}
	return found, nil
}

// cutRange splits at two dots outside brackets, within which they make a slice.
func cutRange(expression string) (from, to string, found bool) {
	depth := 0
	for i, c := range expression {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth == 0 && strings.HasPrefix(expression[i:], ".."):
			return expression[:i], strings.TrimSpace(expression[i+2:]), true
		}
	}
	return "", "", false
}

func findRange(scope *dwarfeval.Frame, from, to string) (target, error) {
	number := func(text string) (uint64, error) {
		value, err := expr.Read(scope, text)
		if err != nil {
			return 0, err
		}
		if address, inMemory := value.Address(); inMemory && value.Shape() == dwarfeval.List {
			return address, nil // An array stands for its start, as in C.
		}
		return value.Uint()
	}
	to, isSize := strings.CutPrefix(to, "+")
	start, startErr := number(from)
	end, endErr := number(to)
	if isSize {
		end += start
	}
	switch {
	case startErr != nil:
		return target{}, startErr
	case endErr != nil:
		return target{}, endErr
	case end <= start || end > maxAddress:
		return target{}, errors.New("the range is empty: write FROM..TO, without the byte at TO, or FROM..+SIZE")
	}
	return target{address: start, size: end - start}, nil
}
