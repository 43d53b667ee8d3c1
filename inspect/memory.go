package inspect

import (
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/layout"
)

const (
	// MemoryRowSize is how many bytes a row of a [MemoryPage] has.
	MemoryRowSize = 16
	memoryRows    = 16
	// rowsBefore is how many rows of what precedes an object are shown.
	rowsBefore = 1
)

// ErrNoAddress is why there is no memory to show until the user says where to look.
var ErrNoAddress = errors.New("enter an address or an expression, or select a value that is in memory")

// A MemoryPage is a stretch of memory around an object.
type MemoryPage struct {
	// Expression and Type are what the user asked for. With no expression, it follows the selected value.
	Expression, Type string
	Err              error

	Start uint64
	// Rows each hold MemoryRowSize bytes, or none where memory cannot be read.
	Rows [][]byte
	// Layout, which may be nil, describes the object at address At.
	Layout *layout.Layout
	At     uint64
}

type memoryRequest struct {
	expression, typeName string
	scrolled             int64 // in pages
}

// ShowMemory shows the memory at an expression, with a type laid over it. Either may be empty.
func (m *Model) ShowMemory(expression, typeName string) {
	m.requestMemory(func(r *memoryRequest) { *r = memoryRequest{expression: expression, typeName: typeName} })
}

// ScrollMemory moves the memory view by a number of pages.
func (m *Model) ScrollMemory(pages int64) {
	m.requestMemory(func(r *memoryRequest) { r.scrolled += pages })
}

func (m *Model) requestMemory(change func(*memoryRequest)) {
	m.read(func() {
		m.focus.turn++
		change(&m.focus.request)
	})
	m.readFocus()
	m.notify(Change{Parts: Memory})
}

func (f *focus) readMemory(r *reading, scope *dwarfeval.Frame) {
	request, before := &f.request, f.memory
	page := MemoryPage{Expression: request.expression, Type: request.typeName}
	if page.Layout, page.At, page.Err = f.memoryObject(r, scope); page.Err == nil {
		if before.Rows != nil && before.At != page.At {
			request.scrolled = 0
		}
		firstRow := int64(page.At/MemoryRowSize) - rowsBefore
		request.scrolled = max(request.scrolled, -(firstRow+memoryRows-1)/memoryRows)
		page.Start = uint64(max(firstRow+request.scrolled*memoryRows, 0)) * MemoryRowSize
		for i := range uint64(memoryRows) {
			var data []byte
			if address := page.Start + i*MemoryRowSize; isAddress(scope, address) {
				data, _ = readBytes(scope, address, MemoryRowSize) // The row shows as unknown.
			}
			page.Rows = append(page.Rows, data)
		}
	}
	f.memory = page
}

func isAddress(scope *dwarfeval.Frame, n uint64) bool { return scope.PointerSize() == 8 || n>>32 == 0 }

// memoryObject returns the layout to lay over memory, if there is one, and its address.
func (f *focus) memoryObject(r *reading, scope *dwarfeval.Frame) (l *layout.Layout, address uint64, err error) {
	switch {
	case f.request.expression != "":
		l, address, err = memoryTarget(r, f.request.expression)
	case f.bytes.Address != nil:
		l, address = f.bytes.Layout, *f.bytes.Address
	default:
		err = ErrNoAddress
	}
	if err != nil || f.request.typeName == "" {
		return l, address, err
	}
	t, err := expr.ParseType(scope, f.request.typeName)
	if err != nil {
		return nil, 0, err
	}
	l, _ = scope.At(t, address).Layout() // Without one, the bytes are still worth seeing.
	return l, address, nil
}

// memoryTarget follows a pointer, and takes a bare number for an address.
func memoryTarget(r *reading, expression string) (*layout.Layout, uint64, error) {
	v, err := r.peek(expression)
	if err != nil {
		return nil, 0, err
	}
	t := v.Type.Unaliased()
	address, inMemory := v.Address()
	if !inMemory || t.Kind == debuginfo.KindPointer {
		n, err := v.BigInt()
		if err != nil {
			return nil, 0, fmt.Errorf("%s gives no address: %w", expression, err)
		}
		if address = n.Uint64(); !n.IsUint64() || !isAddress(r.scope, address) {
			return nil, 0, fmt.Errorf("%#x is not an address: this module's have %d bits", n, 8*r.scope.PointerSize())
		}
		if t.Kind != debuginfo.KindPointer {
			return nil, address, nil
		}
		v = r.scope.At(t.Elem(), address)
	}
	l, _ := v.Layout() // Without one, the bytes are still worth seeing.
	return l, address, nil
}
