package panel

import (
	"errors"
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/view"
)

const (
	memoryRows = 16
	// rowsBefore is how many rows of what precedes an object are shown.
	rowsBefore = 1
)

// memoryState is the memory view. With no expression it follows the selected value.
type memoryState struct {
	expression, typeName string
	scrolled             int64 // in pages

	dump *view.HexDump
	err  error
}

var errNoAddress = errors.New("enter an address or an expression, or select a value that is in memory")

func (p *Panel) doMemory(verb string, a Action) {
	switch verb {
	case "show":
		p.memory = memoryState{expression: a.field("address"), typeName: a.field("type")}
	case "previous":
		p.memory.scrolled--
	case "next":
		p.memory.scrolled++
	}
	p.readMemory()
}

func (p *Panel) readMemory() {
	m := &p.memory
	previous := m.dump
	m.dump, m.err = nil, nil
	scope, err := p.scope()
	if err != nil || !p.has(MemorySection) {
		return
	}
	dump := view.HexDump{Space: memorySpace}
	var object *dwarfeval.Value
	if object, dump.At, m.err = p.memoryObject(scope); m.err != nil {
		return
	}
	dump.Layout, _ = object.Layout() // Without one, the bytes are still worth seeing.
	if previous != nil && previous.At != dump.At {
		m.scrolled = 0
	}
	firstRow := int64(dump.At/view.HexDumpRow) - rowsBefore
	m.scrolled = max(m.scrolled, -(firstRow+memoryRows-1)/memoryRows)
	dump.Start = uint64(max(firstRow+m.scrolled*memoryRows, 0)) * view.HexDumpRow
	for i := range uint64(memoryRows) {
		data, _ := readBytes(scope, dump.Start+i*view.HexDumpRow, view.HexDumpRow) // The row shows as unknown.
		dump.Rows = append(dump.Rows, data)
	}
	m.dump = &dump
}

// memoryObject returns the object to lay over memory, and its address.
func (p *Panel) memoryObject(scope *dwarfeval.Frame) (*dwarfeval.Value, uint64, error) {
	object, address, err := p.memoryTarget(scope)
	if err != nil || p.memory.typeName == "" {
		return object, address, err
	}
	t, ok := scope.LookupType(p.memory.typeName)
	if !ok {
		return nil, 0, fmt.Errorf("no type is named %s", p.memory.typeName)
	}
	return scope.At(t, address), address, nil
}

// memoryTarget follows a pointer, and takes a bare number for an address.
func (p *Panel) memoryTarget(scope *dwarfeval.Frame) (*dwarfeval.Value, uint64, error) {
	if p.memory.expression == "" {
		if p.bytes.value == nil || p.bytes.address == nil {
			return nil, 0, errNoAddress
		}
		return p.bytes.value, *p.bytes.address, nil
	}
	v, err := p.peek(p.memory.expression)
	if err != nil {
		return nil, 0, err
	}
	t := v.Type.Unaliased()
	if address, ok := v.Address(); ok && t.Kind != debuginfo.KindPointer {
		return v, address, nil
	}
	address, err := v.Uint()
	if err != nil {
		return nil, 0, fmt.Errorf("%s gives no address: %w", p.memory.expression, err)
	}
	if t.Kind == debuginfo.KindPointer {
		return scope.At(t.Elem(), address), address, nil
	}
	return scope.At(debuginfo.Void, address), address, nil
}

func (p *Panel) memoryHTML() g.Node {
	m := &p.memory
	var body g.Node
	switch _, err := p.scope(); {
	case err != nil:
		body = view.Empty("Pause in WebAssembly to read its memory")
	case errors.Is(m.err, errNoAddress):
		body = view.Empty("Enter an address or an expression, or select a value that is in memory")
	case m.dump == nil:
		body = problem(m.err)
	default:
		body = h.Div(h.Class("ws-inset ws-scroll"), m.dump.HTML())
	}
	caption := ""
	if m.dump != nil && m.dump.Layout != nil {
		caption = fmt.Sprintf("%s at %s, %s", m.dump.Layout.Name, view.Hex(m.dump.At), view.PaddingTotal(m.dump.Layout))
	}
	// The fields are replaced when the view goes back to following the selection.
	id := makeID("memory", fmt.Sprint(m.expression == "" && m.typeName == ""))
	return g.Group{
		h.Form(h.ID(makeID("memory")), h.Class("ws-form ws-toolbar"), h.Data("submit", "memory.show"),
			iconButton("previous", "memory.previous", "Earlier memory", g.If(m.dump == nil || m.dump.Start == 0, h.Disabled())),
			iconButton("next", "memory.next", "Later memory", g.If(m.dump == nil, h.Disabled())),
			textField(id+"-address", "address", "Address or expression", m.expression, h.Placeholder("Address or expression")),
			textField(id+"-type", "type", "Type to lay over it", m.typeName, h.Placeholder("Type to lay over it")),
			h.Button(h.Class("ws-button"), h.Type("submit"), g.Text("Show")),
			clipped("ws-dim ws-grow", caption)),
		body,
	}
}
