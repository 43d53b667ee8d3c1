package extension

import (
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

const (
	// keptStops is how many frames' values can still be expanded. DevTools does not release those in Scope.
	keptStops = 32
)

// RemoteObject is a value as DevTools shows it.
type RemoteObject struct {
	Type                string  `json:"type"`
	ClassName           string  `json:"className,omitempty"`
	Value               any     `json:"value,omitempty"`
	Description         string  `json:"description"`
	HasChildren         bool    `json:"hasChildren"`
	ObjectID            string  `json:"objectId,omitempty"`
	LinearMemoryAddress *uint64 `json:"linearMemoryAddress,omitempty"`
	LinearMemorySize    int64   `json:"linearMemorySize,omitempty"`
}

// Property is a child of a [RemoteObject].
type Property struct {
	Name  string       `json:"name"`
	Value RemoteObject `json:"value"`
}

// objectTable holds what DevTools can expand, with the frame that each came from.
type objectTable struct {
	inspect.Handles[*devtoolsStop]
	newest StopID
}

func (t *objectTable) add(item inspect.Item, stop *devtoolsStop) string {
	if stop.id > t.newest {
		t.newest = stop.id
		t.ReleaseIf(func(old *devtoolsStop) bool { return old.id <= t.newest-keptStops })
	}
	return strconv.Itoa(t.Add(item, stop))
}

func (t *objectTable) describe(v *dwarfeval.Value, stop *devtoolsStop) RemoteObject {
	s := v.Snapshot(dwarfeval.SnapshotOptions{})
	o := RemoteObject{Type: "object", ClassName: s.Type, Description: s.Marked(), HasChildren: s.Expandable || s.Formatted}
	if s.Error != "" {
		o.Type = "undefined"
	} else {
		o.setPrimitive(v, s)
		o.setMemory(v, s)
	}
	if o.HasChildren {
		o.Type, o.ObjectID = "object", t.add(inspect.ItemOf(v), stop)
	}
	return o
}

// setPrimitive gives a value the JavaScript type that DevTools colours and copies it by.
func (o *RemoteObject) setPrimitive(v *dwarfeval.Value, s dwarfeval.Snapshot) {
	const exactBits = 53
	if s.Cut { // All of a long string may be megabytes, which DevTools would get at every step.
		return
	}
	switch p, err := v.Primitive(); {
	case err != nil:
	case p.Kind == dwarfeval.KindString:
		o.Value = p.Text
	case s.Shape != dwarfeval.Scalar:
	case p.Kind == dwarfeval.KindBool:
		o.Type, o.Value = "boolean", p.Bool
	case p.Kind == dwarfeval.KindInteger:
		if o.Type = "number"; p.Int.BitLen() <= exactBits {
			o.Value = p.Int.Int64()
		}
	case p.Kind == dwarfeval.KindFloat:
		if o.Type = "number"; math.Abs(p.Decimal) < 1<<exactBits {
			o.Value = p.Decimal
		}
	}
}

// setMemory links a pointer to its target in the Memory inspector, and anything else to itself.
func (o *RemoteObject) setMemory(v *dwarfeval.Value, s dwarfeval.Snapshot) {
	o.LinearMemoryAddress = s.Address
	if v.Type.Underlying().Kind == debuginfo.KindPointer {
		if target, err := v.Uint(); err == nil && target != 0 {
			o.LinearMemoryAddress, v = &target, v.Deref()
		}
	}
	if size, known := v.Type.Size(); known && o.LinearMemoryAddress != nil {
		o.LinearMemorySize = size
	}
}

// Properties expands an object.
func (p *Plugin) Properties(_ context.Context, objectID string) ([]Property, error) {
	p.reading.Lock()
	defer p.reading.Unlock()
	handle, _ := strconv.Atoi(objectID) // No handle is 0.
	item, stop, ok := p.objects.Get(handle)
	if !ok {
		return nil, errors.New("this value is from an earlier pause: evaluate it again")
	}
	if stop.burst.IsOver(p.clock) {
		stop.machine.Clear()
	}
	defer stop.burst.Extend(p.clock)

	properties := p.objects.children(item, stop)
	if item.Value == nil {
		return properties, nil
	}
	if item.Value.IsFormatted() {
		properties = append(properties, Property{"[[Raw]]", p.objects.describe(item.Value.Raw(), stop)})
	}
	if l := inspect.RecordLayout(item.Value); l != nil && len(l.Padding) > 0 {
		properties = append(properties, Property{"[[Padding]]", RemoteObject{Type: "undefined", Description: view.PaddingRuns(l)}})
	}
	return properties, nil
}

// ReleaseObject forgets an object.
func (p *Plugin) ReleaseObject(objectID string) {
	p.reading.Lock()
	defer p.reading.Unlock()
	handle, _ := strconv.Atoi(objectID) // No handle is 0.
	p.objects.Release(handle)
}

func (t *objectTable) children(item inspect.Item, stop *devtoolsStop) []Property {
	properties := []Property{}
	for _, child := range inspect.WithDistinctNames(item.Children()) {
		if child.Value != nil {
			properties = append(properties, Property{child.Name, t.describe(child.Value, stop)})
		} else {
			properties = append(properties, Property{child.Name, RemoteObject{Type: "object", HasChildren: true, ObjectID: t.add(child, stop)}})
		}
	}
	return properties
}
