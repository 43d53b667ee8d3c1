//go:build !js

package dap

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
)

const (
	// wasmPage is the unit in which memory grows, so a page can be read wholly or not at all.
	wasmPage = 64 << 10
	// maxRead bounds one answer. An editor asks again for the rest.
	maxRead = 16 << 20
)

// A memory is that of a module in a thread. Editors keep a view of one open from stop to stop, so it is not
// named by a frame.
type memory struct{ threadID, moduleID int }

// memoryReference writes an address in the first memory that was met as "0x400", and in the next as "0x400@1".
func (a *adapter) memoryReference(frame pausedFrame, address uint64) string {
	m := memory{frame.stop.Thread.ID, a.modules.id(frame.Module)}
	if !slices.Contains(a.memories, m) {
		a.memories = append(a.memories, m)
	}
	if index := slices.Index(a.memories, m); index > 0 {
		return fmt.Sprintf("%#x@%d", address, index)
	}
	return fmt.Sprintf("%#x", address)
}

// locate returns the address that a reference and an offset mean, and a paused frame that has that memory.
func (a *adapter) locate(ctx context.Context, reference string, offset int) (*debugger.Frame, uint64, error) {
	digits, number, _ := strings.Cut(reference, "@")
	address, addressErr := strconv.ParseInt(digits, 0, 64)
	index, indexErr := strconv.Atoi(cmp.Or(number, "0"))
	if addressErr != nil || indexErr != nil || index < 0 || index >= max(1, len(a.memories)) {
		return nil, 0, fmt.Errorf("%q is not an address in memory", reference)
	}
	if address += int64(offset); address < 0 {
		return nil, 0, errors.New("memory starts at address 0")
	}
	if len(a.memories) == 0 { // The user has typed the address.
		frame, err := a.frameOrAny(0)
		if err != nil {
			return nil, 0, err
		}
		return frame.WithContext(ctx), uint64(address), nil
	}
	stop, err := a.stopOf(a.memories[index].threadID)
	if err != nil {
		return nil, 0, err
	}
	for _, frame := range stop.Frames {
		if !frame.JavaScript && a.modules.id(frame.Module) == a.memories[index].moduleID {
			return frame.WithContext(ctx), uint64(address), nil
		}
	}
	return nil, 0, errors.New("this memory can be read only while its module is on the paused stack")
}

func (a *adapter) readMemory(ctx context.Context, arguments protocol.ReadMemoryArguments) (any, error) {
	frame, address, err := a.locate(ctx, arguments.MemoryReference, arguments.Offset)
	if err != nil {
		return nil, err
	}
	// A read at address 0 tells the end of memory from a failure to read any of it.
	if err := frame.ReadMemory(0, make([]byte, 1)); err != nil {
		return nil, err
	}
	data, read := make([]byte, min(max(arguments.Count, 0), maxRead)), 0
	for read < len(data) {
		at := address + uint64(read)
		part := data[read:min(len(data), read+int(wasmPage-at%wasmPage))]
		if frame.ReadMemory(at, part) != nil {
			break
		}
		read += len(part)
	}
	return protocol.ReadMemoryResponseBody{
		Address: fmt.Sprintf("%#x", address), Data: base64.StdEncoding.EncodeToString(data[:read]), UnreadableBytes: len(data) - read,
	}, nil
}

func (a *adapter) writeMemory(ctx context.Context, arguments protocol.WriteMemoryArguments) (any, error) {
	frame, address, err := a.locate(ctx, arguments.MemoryReference, arguments.Offset)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(arguments.Data)
	if err != nil {
		return nil, fmt.Errorf("the data is not base64: %w", err)
	}
	if err := frame.WriteMemory(address, data); err != nil {
		return nil, err
	}
	a.invalidate()
	return protocol.WriteMemoryResponseBody{BytesWritten: len(data)}, nil
}
