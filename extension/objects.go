package extension

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/view"
)

const (
	// groupSize is the most children that one level of DevTools' tree shows; more are grouped by range.
	groupSize = 100
	// keptStops is how many frames' values can still be expanded. DevTools does not release those in Scope.
	keptStops = 32
	// listedHoles is how many runs of padding a struct's row names.
	listedHoles = 8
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

// object is something that can be expanded: a value, or a range of its children.
type object struct {
	value       *dwarfeval.Value
	stop        *devtoolsStop
	from, count int64 // count is 0 for the whole value
}

type objectTable struct {
	lastID int
	newest StopID
	byID   map[string]*object
}

func (t *objectTable) add(o *object) string {
	if t.byID == nil {
		t.byID = map[string]*object{}
	}
	if o.stop.id > t.newest {
		t.newest = o.stop.id
		t.dropIf(func(old *object) bool { return old.stop.id <= t.newest-keptStops })
	}
	t.lastID++
	id := strconv.Itoa(t.lastID)
	t.byID[id] = o
	return id
}

func (t *objectTable) dropIf(dead func(*object) bool) {
	maps.DeleteFunc(t.byID, func(_ string, o *object) bool { return dead(o) })
}

func (t *objectTable) describe(v *dwarfeval.Value, stop *devtoolsStop) RemoteObject {
	s := v.Snapshot(dwarfeval.SnapshotOptions{})
	o := RemoteObject{Type: "object", ClassName: s.Type, Description: s.Value, HasChildren: s.Expandable || s.Formatted}
	if s.Error != "" {
		o.Type, o.Description = "undefined", "<"+s.Error+">"
	} else {
		o.setPrimitive(v, s)
		o.setMemory(v, s)
	}
	if s.Recovered {
		o.Description += " (recovered: as on entry)"
	}
	if s.Uncertain {
		o.Description += " (uncertain)"
	}
	if o.HasChildren {
		o.Type, o.ObjectID = "object", t.add(&object{value: v, stop: stop})
	}
	return o
}

// setPrimitive gives a value the JavaScript type that DevTools colours and copies it by.
func (o *RemoteObject) setPrimitive(v *dwarfeval.Value, s dwarfeval.Snapshot) {
	const maxExact = 1 << 53
	if text, err := strconv.Unquote(s.Value); err == nil && v.Unwrap().Shape() == dwarfeval.String {
		o.Value = text
	}
	if v.Shape() != dwarfeval.Scalar || v.Type.Underlying().Kind != debuginfo.KindBase {
		return
	}
	if s.Value == "true" || s.Value == "false" {
		o.Type, o.Value = "boolean", s.Value == "true"
		return
	}
	o.Type = "number"
	digits, _, _ := strings.Cut(s.Value, " ") // A character's number comes first.
	if n, err := strconv.ParseFloat(digits, 64); err == nil && math.Abs(n) < maxExact {
		o.Value = n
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
	o := p.objects.byID[objectID]
	if o == nil {
		return nil, errors.New("this value is from an earlier pause: evaluate it again")
	}
	if time.Since(o.stop.used) >= freshFor {
		o.stop.machine.Clear()
	}
	defer func() { o.stop.used = time.Now() }()

	if o.count > 0 {
		return p.objects.children(o, o.from, o.count), nil
	}
	properties := p.objects.children(o, 0, o.value.NumChildren())
	if o.value.IsFormatted() {
		properties = append(properties, Property{"[[Raw]]", p.objects.describe(o.value.Raw(), o.stop)})
	}
	if l := recordLayout(o.value); l != nil && len(l.Padding) > 0 {
		properties = append(properties, Property{"[[Padding]]", RemoteObject{Type: "undefined", Description: describePadding(l)}})
	}
	return properties, nil
}

// ReleaseObject forgets an object.
func (p *Plugin) ReleaseObject(objectID string) {
	p.reading.Lock()
	defer p.reading.Unlock()
	delete(p.objects.byID, objectID)
}

func (t *objectTable) children(o *object, from, count int64) []Property {
	properties := []Property{}
	if count <= groupSize {
		seen := map[string]int{}
		for _, child := range o.value.Children(from, count) {
			// DevTools keeps one property of each name.
			name := cmp.Or(child.Name, "<anonymous>")
			if seen[name]++; seen[name] > 1 {
				name += "@" + strconv.Itoa(seen[name])
			}
			properties = append(properties, Property{name, t.describe(child, o.stop)})
		}
		return properties
	}
	step := int64(groupSize)
	for (count-1)/step >= groupSize {
		step *= groupSize
	}
	for i := range (count-1)/step + 1 {
		group := &object{o.value, o.stop, from + i*step, min(step, count-i*step)}
		name := fmt.Sprintf("[%d … %d]", group.from, group.from+group.count-1)
		properties = append(properties, Property{name, RemoteObject{Type: "object", HasChildren: true, ObjectID: t.add(group)}})
	}
	return properties
}

// recordLayout returns the layout of the struct whose members are the value's children, or nil.
func recordLayout(v *dwarfeval.Value) *layout.Layout {
	if v = v.Unwrap(); v.Shape() == dwarfeval.Pointer {
		v = v.Deref()
	}
	if !v.Type.Underlying().IsRecord() || v.IsFormatted() {
		return nil
	}
	l, _ := v.Layout() // Without one there is no padding to show.
	return l
}

// describePadding gives a total and the runs of padding, as byte offsets with any bit after a dot.
func describePadding(l *layout.Layout) string {
	place := func(bit int64, whole bool) string {
		if whole {
			return strconv.FormatInt(bit/8, 10)
		}
		return fmt.Sprintf("%d.%d", bit/8, bit%8)
	}
	var runs []string
	for _, span := range l.Padding[:min(len(l.Padding), listedHoles)] {
		end := span.BitOffset + span.BitSize
		first, last := place(span.BitOffset, span.BitOffset%8 == 0), place(end-1, end%8 == 0)
		if first != last {
			first += "–" + last
		}
		runs = append(runs, first)
	}
	if len(l.Padding) > listedHoles {
		runs = append(runs, "…")
	}
	return view.PaddingTotal(l) + " at " + strings.Join(runs, ", ")
}
