package symbols

import (
	"bytes"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// codeMap converts between offsets of the running code and addresses in its DWARF. Each way
// gives the first and last candidate, which are equal when the answer is certain.
type codeMap interface {
	Expanded(offset objfile.CodeOffset) (low, high debuginfo.Address, err error)
	Running(address debuginfo.Address) (low, high objfile.CodeOffset, ok bool)
}

// sameCode is the map for DWARF that was written for the running code.
type sameCode struct{}

func (sameCode) Expanded(offset objfile.CodeOffset) (low, high debuginfo.Address, err error) {
	return debuginfo.Address(offset), debuginfo.Address(offset), nil
}

func (sameCode) Running(address debuginfo.Address) (low, high objfile.CodeOffset, ok bool) {
	return objfile.CodeOffset(address), objfile.CodeOffset(address), true
}

// pairCode decides whether info, from the file debug, describes the running module, and how.
func pairCode(running, debug *objfile.Wasm, _ *debuginfo.Info) (codeMap, error) {
	if a, b := running.BuildID(), debug.BuildID(); len(a) > 0 && len(b) > 0 && !bytes.Equal(a, b) {
		return nil, fmt.Errorf("it is from another build: its build_id is %x and the module's %x", b, a)
	}
	return sameCode{}, nil
}
