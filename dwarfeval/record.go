package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/layout"
)

// maxMembers bounds the members, bases included, that are searched or listed for one record.
const maxMembers = 1 << 16

// maxNesting bounds recursion through bases, members and dimensions. A browser Worker's stack is small.
const maxNesting = 48

// memberPath leads from a record to a member, through bases and anonymous members.
type memberPath []debuginfo.Member

func (p memberPath) last() debuginfo.Member { return p[len(p)-1] }

// isTransparent reports whether a member's own members count as the record's.
func isTransparent(m debuginfo.Member) bool {
	return m.IsBase || m.Name == "" && !m.IsStatic && m.Type.Unaliased().IsRecord()
}

// flatten lists the named members of a record with those of its bases, bases
// first. A virtual base is listed once, and one without a definition as itself.
func flatten(t *debuginfo.Type) []memberPath {
	var paths []memberPath
	virtualBases := map[string]bool{}
	budget := maxMembers
	var visit func(t *debuginfo.Type, path memberPath)
	visit = func(t *debuginfo.Type, path memberPath) {
		for _, m := range t.Underlying().Members() {
			if budget--; budget < 0 {
				return
			}
			if m.IsVirtual {
				if virtualBases[m.Type.Name()] {
					continue
				}
				virtualBases[m.Type.Name()] = true
			}
			if longer := append(slices.Clip(path), m); isTransparent(m) && len(path) < maxNesting && !m.Type.Underlying().IsIncomplete() {
				visit(m.Type, longer)
			} else {
				paths = append(paths, longer)
			}
		}
	}
	visit(t, nil)
	return paths
}

// bases lists the base classes that a path goes through.
func (p memberPath) bases() []string {
	var names []string
	for _, m := range p[:len(p)-1] {
		if m.IsBase {
			names = append(names, m.Type.Name())
		}
	}
	return names
}

// hides reports whether the class that declares p's member derives from that of other's.
func (p memberPath) hides(other memberPath) bool {
	mine, theirs := p.bases(), other.bases()
	if len(mine) < len(theirs) && slices.Equal(mine, theirs[:len(mine)]) {
		return true
	}
	throughVirtual := slices.ContainsFunc(other, func(m debuginfo.Member) bool { return m.IsVirtual })
	return throughVirtual && len(mine) > 0 && len(theirs) > 0 && mine[len(mine)-1] != theirs[len(theirs)-1] &&
		derivesFrom(p.owner(), theirs[len(theirs)-1])
}

// owner is the last base class on the path, or nil.
func (p memberPath) owner() *debuginfo.Type {
	for _, m := range slices.Backward(p[:len(p)-1]) {
		if m.IsBase {
			return m.Type
		}
	}
	return nil
}

func derivesFrom(t *debuginfo.Type, base string) bool {
	return slices.ContainsFunc(flatten(t), func(p memberPath) bool { return slices.Contains(p.bases(), base) })
}

// members is what is worked out once for each record.
type members struct {
	all    []memberPath
	byName map[string][]memberPath
}

func (p *Program) membersOf(t *debuginfo.Type) *members {
	if t = t.Underlying(); !t.IsRecord() {
		return &members{}
	}
	if known, ok := p.members.Load(t); ok {
		return known.(*members)
	}
	m := &members{all: flatten(t), byName: map[string][]memberPath{}}
	for _, path := range m.all {
		m.byName[path.last().Name] = append(m.byName[path.last().Name], path)
	}
	p.members.Store(t, m)
	return m
}

// FindMember returns the members that lead from a record to the one with a name,
// through bases and anonymous members. "Base::name" picks one that is hidden.
func (f *Frame) FindMember(t *debuginfo.Type, name string) ([]debuginfo.Member, error) {
	qualifier, last := qualified.CutLast(name)
	candidates := f.program.membersOf(t).byName[last]
	if qualifier != "" && !qualified.EndsIn(t.Underlying().Name(), qualifier) {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(p memberPath) bool {
			return !slices.ContainsFunc(p.bases(), func(base string) bool { return qualified.EndsIn(base, qualifier) })
		})
	}
	if len(candidates) == 0 || last == "" {
		if t.Underlying().IsIncomplete() {
			return nil, incomplete(t)
		}
		return nil, noMember{t, name}
	}
	best := candidates[0]
	for _, path := range candidates[1:] {
		if path.hides(best) {
			best = path
		}
	}
	for _, path := range candidates {
		if &path[0] != &best[0] && !best.hides(path) && !path.last().IsStatic && path.owner() != nil {
			return nil, fmt.Errorf("%s is ambiguous in %s: name its class, as in %s::%s", name, SourceName(t.Name()), path.owner().Name(), last)
		}
	}
	return best, nil
}

// noMember is worded only on demand, since formatters try many names that do not exist.
type noMember struct {
	record *debuginfo.Type
	name   string
}

func (e noMember) Error() string {
	return SourceName(e.record.Name()) + " has no member named " + e.name
}

func (noMember) Unwrap() error { return ErrNotFound }

// Member returns a member of a struct, class or union. It also finds those of
// the dynamic type, of a sum type's payload and of what a wrapper holds.
func (v *Value) Member(name string) *Value {
	if v.Err == nil && v.Type.Unaliased().Language() != debuginfo.LanguageC {
		inner := v.Unwrap()
		if c := inner.content(); (c.formatted || inner.fixed != nil) && (c.shape == Record || c.shape == Tuple) {
			for child := range c.children(inner, 0, c.count) {
				if child.Name == name {
					return child
				}
			}
		}
		if inner != v {
			if member := inner.ownOrDerivedMember(name); !errors.Is(member.Err, ErrNotFound) || v.Field(name).Err != nil {
				return member
			}
		}
	}
	return v.ownOrDerivedMember(name)
}

func (v *Value) ownOrDerivedMember(name string) *Value {
	member := v.Field(name)
	if errors.Is(member.Err, ErrNotFound) && v.dynamic() != v {
		return v.dynamic().Field(name)
	}
	return member
}

// Field follows a chain of members as DWARF has them, using no formatter.
func (v *Value) Field(names ...string) *Value {
	for _, name := range names {
		path, err := v.frame.FindMember(v.Type, name)
		if err != nil {
			return v.Nothing(name, err)
		}
		v = v.follow(path)
	}
	return v
}

// Exists reports whether Field found what it sought, readable or not.
func (v *Value) Exists() bool { return v.Type.Kind != debuginfo.KindVoid }

func (v *Value) follow(path memberPath) *Value {
	for _, m := range path {
		v = v.FieldOf(m)
	}
	return v
}

// FieldOf returns a direct member or base.
func (v *Value) FieldOf(m debuginfo.Member) *Value {
	name := m.Name
	if m.IsBase {
		name = m.Type.Name()
	}
	switch {
	case m.IsStatic:
		member := v.frame.staticMember(m)
		member.raw = v.raw
		return member
	case m.Location != nil:
		address, err := v.address, errors.New("a virtual base cannot be found in an object that is not in memory")
		if v.inMemory && v.Err == nil {
			address, err = v.frame.evaluate(m.Entry.Unit(), m.Location, &address)
		}
		return v.Fail(err).At(m.Type, address).Named(name)
	}
	size := m.BitSize
	if size == 0 && v.pieces != nil {
		size, _ = m.Type.Size()
		size *= 8
	}
	member := v.derive(name, m.Type, v.part(m.BitOffset, size))
	member.bitField = m.BitSize
	if kind := m.Type.Unaliased().Kind; v.openEnded && v.pieces == nil && (kind == debuginfo.KindArray || m.Type.Unaliased().IsRecord()) {
		member.openEnded = slices.ContainsFunc(layout.LastMembers(v.Type), func(last debuginfo.Member) bool { return last.Entry == m.Entry })
	}
	return member
}

func (v *Value) membersContent() *Content {
	t := v.Type.Underlying()
	if t.IsIncomplete() {
		return ErrorContent(incomplete(t))
	}
	if v.raw || t.Variants() != nil {
		return v.directMembers(t)
	}
	all := v.frame.program.membersOf(t)
	var fields, statics []memberPath
	for _, path := range all.all {
		switch m := path.last(); {
		case m.IsStatic && !m.IsArtificial:
			statics = append(statics, path)
		case !m.IsStatic && !isVTablePointer(path):
			fields = append(fields, path)
		}
	}
	paths := slices.Concat(fields, statics)
	return &Content{
		shape: Record, count: int64(len(paths)), brief: int64(len(fields)),
		formatted: len(paths) != len(t.Members()) || slices.ContainsFunc(t.Members(), isTransparent),
		at: func(index int64) *Value {
			path := paths[index]
			member := v.follow(path)
			if name := path.last().Name; len(all.byName[name]) > 1 && path.owner() != nil && name != "" {
				member.Name = path.owner().Name() + "::" + name
			}
			return member
		},
	}
}

// directMembers is the raw view: bases as members, with the tag and active variant of a sum type.
func (v *Value) directMembers(t *debuginfo.Type) *Content {
	direct := slices.Clone(t.Members())
	if part := t.Variants(); part != nil {
		if part.Discriminant != nil {
			direct = append(direct, *part.Discriminant)
			direct[len(direct)-1].Name = cmp.Or(part.Discriminant.Name, "<tag>")
		}
		if variant, err := v.ActiveVariant(); err == nil {
			direct = append(direct, variant.Members...)
		}
	}
	direct = slices.DeleteFunc(direct, func(m debuginfo.Member) bool { return m.IsStatic })
	count := int64(len(direct))
	return &Content{shape: Record, count: count, brief: count, at: func(index int64) *Value { return v.FieldOf(direct[index]) }}
}

// ActiveVariant returns the form that a record with a variant part has now.
func (v *Value) ActiveVariant() (*debuginfo.Variant, error) {
	part := v.Type.Underlying().Variants()
	if part == nil || len(part.Variants) == 0 {
		return nil, fmt.Errorf("%s has no variants", SourceName(v.Type.Name()))
	}
	var tag []byte
	if part.Discriminant != nil {
		var err error
		if tag, err = v.FieldOf(*part.Discriminant).Bytes(); err != nil {
			return nil, err
		}
	}
	if variant := part.Select(tag); variant != nil {
		return variant, nil
	}
	return nil, errors.New("not initialised, or damaged: its tag names no variant")
}

// DataEnd returns where a record's last member ends, before any tail padding.
func (f *Frame) DataEnd(t *debuginfo.Type) (end int64) {
	for _, path := range f.program.membersOf(t).all {
		offset := int64(0)
		for _, m := range path {
			offset += m.BitOffset / 8
		}
		if size, _ := path.last().Type.Size(); !path.last().IsStatic {
			end = max(end, offset+size)
		}
	}
	return end
}
