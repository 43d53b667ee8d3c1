package dwarfeval

import (
	"cmp"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/layout"
)

const (
	// MaxSnapshotValues is how many values one snapshot holds.
	MaxSnapshotValues = 10_000
	// maxSnapshotParts is how many values may be read for their text before no more are expanded.
	maxSnapshotParts = 200_000
	// maxSnapshotBytes is how many of an object's bytes a snapshot holds.
	maxSnapshotBytes = 64 << 10
)

// Snapshot is a value as plain data, which stays good after the program resumes.
type Snapshot struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	// Value is the one-line text. It is empty if there is an Error.
	Value    string     `json:"value,omitempty"`
	Address  *uint64    `json:"address,omitempty"`
	Children []Snapshot `json:"children,omitempty"`
	// ChildCount is how many children the value has, of which Children are the first.
	// It is 0 for a pointer that was not followed.
	ChildCount int64         `json:"childCount,omitempty"`
	Padding    []layout.Span `json:"padding,omitempty"`
	// Owners is set for a smart pointer that counts them, unless it is null.
	Owners    *Owners `json:"owners,omitempty"`
	ByValue   bool    `json:"byValue,omitempty"`
	Recovered bool    `json:"recovered,omitempty"`
	Uncertain bool    `json:"uncertain,omitempty"`
	Doubt     string  `json:"doubt,omitempty"` // why it is uncertain
	Error     string  `json:"error,omitempty"`

	// Expandable says that the value has children, or is a pointer to something.
	Expandable bool `json:"-"`
	// Formatted says that the value has a raw view that differs.
	Formatted bool `json:"-"`
	// Shape is how the value presents itself.
	Shape Shape `json:"-"`
	// Kind is what sort of data it is.
	Kind Kind `json:"-"`
	// Cut says that Value is only the start of a string, which [Value.WholeText] has in full.
	Cut bool `json:"-"`
	// Target is the struct that an outermost reference or smart pointer is shown as.
	Target *Snapshot `json:"-"`
	// Layout is set for a struct, union or array.
	Layout *layout.Layout `json:"-"`
	// Bytes are the object's first bytes, if they were asked for and it has a Layout.
	Bytes []byte `json:"-"`
	// Missing lists the bits of Bytes that could not be had, and are zero.
	Missing []layout.Span `json:"-"`
}

// SnapshotOptions says how much of a value to take. The zero value takes the collapsed view.
type SnapshotOptions struct {
	// Depth is how many levels of children to take. Only the outermost pointer is followed.
	Depth int
	// Children is how many to take of each value.
	Children int64
	// Bytes asks for the bytes of the outermost value.
	Bytes bool
}

// Snapshot reads the value and as much under it as options ask for.
func (v *Value) Snapshot(options SnapshotOptions) Snapshot {
	parts := 0
	root := v.describe(true, &parts)
	if options.Bytes && root.Layout != nil {
		actual := v.dynamic()
		root.Bytes, root.Missing, _ = actual.read(v.frame.machine, 8*min(root.Layout.Size, maxSnapshotBytes))
	}
	if target := v.Unwrap(); target != v && root.Error == "" && (target.Shape() == Record || target.Shape() == Tuple) {
		if _, inside := target.Within(v); !inside {
			root.Target = new(target.In(v.format).Snapshot(SnapshotOptions{Bytes: options.Bytes}))
		}
	}
	// Breadth first, so that the budget cuts the deepest levels and not the last members.
	type pending struct {
		value    *Value
		snapshot *Snapshot
		depth    int
	}
	budget := int64(MaxSnapshotValues)
	for queue := []pending{{v, &root, 0}}; len(queue) > 0 && parts < maxSnapshotParts; queue = queue[1:] {
		next := queue[0]
		if !next.snapshot.Expandable || next.depth >= options.Depth || next.depth > 0 && next.value.Unwrap().Shape() == Pointer {
			continue
		}
		children := next.value.Children(0, min(options.Children, budget))
		budget -= int64(len(children))
		next.snapshot.ChildCount, next.snapshot.Children = next.value.NumChildren(), make([]Snapshot, len(children))
		for i, child := range children {
			next.snapshot.Children[i] = child.describe(false, &parts)
			queue = append(queue, pending{child, &next.snapshot.Children[i], next.depth + 1})
		}
	}
	return root
}

// describe takes a snapshot without children, and adds the values that it read to parts.
func (v *Value) describe(outermost bool, parts *int) Snapshot {
	s := Snapshot{Name: v.Name, Type: v.TypeName(), ByValue: v.ByValue}
	text, err := v.writeText(maxTextString)
	*parts += text.parts
	if err != nil {
		s.Error = err.Error()
		s.Formatted = v.IsFormatted()
		return s
	}
	if owners, err := v.Owners(); err == nil && owners != (Owners{}) {
		s.Owners = &owners
	}
	s.Kind, s.Cut = v.Kind(), text.cut
	s.Value, s.Recovered, s.Uncertain = text.String(), v.Recovered, v.Uncertain || v.Unwrap().Uncertain
	s.Doubt = cmp.Or(v.Doubt, v.Unwrap().Doubt)
	s.Expandable, s.Formatted, s.Shape = v.HasChildren(), v.IsFormatted(), v.Shape()
	if _, summary := v.summarised(); summary != nil {
		s.Formatted = true
	}
	if v.Unwrap().Shape() != Pointer {
		s.ChildCount = v.NumChildren()
	}
	if address, ok := v.dynamic().Address(); ok {
		s.Address = &address
	}
	if t := v.Type.Underlying(); v.fixed == nil && (t.IsRecord() || t.Kind == debuginfo.KindArray) {
		if s.Layout, err = v.Layout(); err == nil && (outermost || len(s.Layout.Padding) <= maxNestedPadding) {
			s.Padding = s.Layout.Padding
		}
	}
	return s
}

// maxNestedPadding keeps a large array's spans from being repeated at each level around it.
const maxNestedPadding = 256
