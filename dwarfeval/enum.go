package dwarfeval

import (
	"bytes"
	"fmt"
	"math/bits"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/literal"
)

// enumContent is an enumerator's name, several for a set of flags, or else the number.
func (v *Value) enumContent() *Content {
	data, err := v.integerBytes()
	if err != nil {
		return ErrorContent(err)
	}
	enumerators, size := v.Type.Underlying().Enumerators(), min(len(data), 16)
	for _, e := range enumerators {
		switch {
		case !bytes.Equal(e.Value[:size], data):
		case e.Name == "true" || e.Name == "false": // Old C defines its own bool.
			return boolContent(e.Name == "true")
		default:
			return TextContent(e.Name)
		}
	}
	if value := literal.Integer(data, false); size <= 8 && value.Sign() != 0 {
		if text, ok := flagsText(value.Uint64(), enumerators, size); ok {
			return TextContent(text)
		}
	}
	return &Content{label: literal.Integer(data, isSigned(v.Type)).String(), kind: KindInteger}
}

// flagsText names the bits of value, if the enumerators look like flags: single
// bits and combinations of them, but not a plain count such as 0, 1, 2.
func flagsText(value uint64, enumerators []debuginfo.Enumerator, size int) (string, bool) {
	var single, all, largest uint64
	var names []string
	distinct := map[uint64]bool{}
	for _, e := range enumerators {
		flag := literal.Integer(e.Value[:size], false).Uint64()
		if bits.OnesCount64(flag) == 1 {
			single |= flag
			if value&flag != 0 {
				names, value = append(names, e.Name), value&^flag
			}
		}
		all, largest, distinct[flag] = all|flag, max(largest, flag), true
	}
	counts := len(distinct) > 2 && largest <= uint64(len(distinct)) && (distinct[3] || largest == 2)
	if len(names) == 0 || all != single || bits.OnesCount64(single) < 2 || counts {
		return "", false
	}
	if value != 0 {
		names = append(names, fmt.Sprintf("%#x", value))
	}
	return strings.Join(names, " | "), true
}
