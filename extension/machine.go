package extension

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// StopID stands for one of DevTools' stop IDs: a frame of a pause.
type StopID int

// SlotRequest asks DevTools for a local, a global or an operand.
type SlotRequest struct {
	Stop  StopID `json:"stop"`
	Call  string `json:"call"` // the name of DevTools' method
	Index uint32 `json:"index"`
}

// SlotReply has no text if the request failed.
type SlotReply struct {
	Text    string `json:"text"` // such as "i32:7"
	Resumed bool   `json:"resumed"`
}

// MemoryRequest asks DevTools for linear memory. The reply is empty unless all of it exists.
type MemoryRequest struct {
	Stop    StopID `json:"stop"`
	Address uint64 `json:"address"`
	Length  int    `json:"length"`
}

// Reader makes DevTools' getWasm calls.
type Reader struct {
	Slot   func(context.Context, SlotRequest) (SlotReply, error)
	Memory func(context.Context, MemoryRequest) ([]byte, error)
}

var errReadOnly = errors.New("DevTools lets a plugin only read memory: edit the value in the wasmscope pane, while it is attached")

// devtoolsMachine reads a frame through DevTools, which alone knows what its stop IDs mean.
type devtoolsMachine struct {
	debugger.PageCache
	reader Reader
	frame  frameKey

	mu    sync.Mutex
	slots map[SlotRequest]SlotReply
}

func newDevtoolsMachine(reader Reader, frame frameKey) *devtoolsMachine {
	m := &devtoolsMachine{reader: reader, frame: frame, slots: map[SlotRequest]SlotReply{}}
	m.Fetch = func(address uint64, size int) ([]byte, error) {
		return reader.Memory(context.Background(), MemoryRequest{frame.id, address, size})
	}
	return m
}

func (m *devtoolsMachine) slot(kind, call string, index uint32) (dwarfeval.Slot, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	request := SlotRequest{m.frame.id, call, index}
	reply, known := m.slots[request]
	if !known {
		var err error
		if reply, err = m.reader.Slot(context.Background(), request); err != nil {
			return dwarfeval.Slot{}, err
		}
		m.slots[request] = reply
	}
	switch {
	case reply.Resumed:
		return dwarfeval.Slot{}, debugger.ErrResumed
	case reply.Text == "":
		return dwarfeval.Slot{}, fmt.Errorf("DevTools cannot read wasm %s %d", kind, index)
	}
	valueType, value, _ := strings.Cut(reply.Text, ":")
	return debugger.ParseSlot(valueType, value)
}

func (m *devtoolsMachine) Local(i uint32) (dwarfeval.Slot, error) {
	return m.slot("local", "getWasmLocal", i)
}

func (m *devtoolsMachine) Global(i uint32) (dwarfeval.Slot, error) {
	return m.slot("global", "getWasmGlobal", i)
}

func (m *devtoolsMachine) Operand(i uint32) (dwarfeval.Slot, error) {
	if m.frame.at.halfDone {
		return dwarfeval.Slot{}, errors.New("a check has interrupted the instruction that holds it")
	}
	return m.slot("operand", "getWasmOp", i)
}

func (*devtoolsMachine) WriteMemory(uint64, []byte) error { return errReadOnly }
