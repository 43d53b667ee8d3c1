package debuginfo

import (
	"iter"
	"slices"
)

// definitionOf finds the definition of a declared type, or returns the declaration.
func (info *Info) definitionOf(declared *Type) *Type {
	name := declared.Name()
	if declared.IsAnonymous() {
		return declared
	}
	info.mu.Lock()
	defined, known := info.definitions[name]
	info.mu.Unlock()
	if !known {
		defined = info.searchDefinition(declared)
		info.mu.Lock()
		info.definitions[name] = defined
		info.mu.Unlock()
	}
	if defined == nil {
		return declared
	}
	return defined
}

func (info *Info) searchDefinition(declared *Type) *Type {
	found, _ := soleDefinition(func(yield func(Entry) bool) {
		for e := range info.candidates(NameType, declared.Entry.Attr(AttrName).text(), true, declared.Entry.unit) {
			t := e.AsType()
			if t.Kind == declared.Kind && !t.IsIncomplete() && t.Name() == declared.Name() && !isLocal(e) && !yield(e) {
				return
			}
		}
	})
	return found
}

// FindType returns the type that a name means in any unit, or nil. Where C units give the name
// different meanings, the result is of KindUnknown, and its name says why.
func (info *Info) FindType(name string, near *Unit) *Type {
	found, disputed := soleDefinition(info.Find(NameType, name, near))
	if disputed {
		return &Type{Kind: KindUnknown, made: &madeType{name: name + " (which units define differently)"}}
	}
	return found
}

// soleDefinition takes the first definition from C++, which allows only one. C allows units to
// give one tag different meanings, so there all definitions must agree.
func soleDefinition(definitions iter.Seq[Entry]) (found *Type, disputed bool) {
	for e := range definitions {
		t := e.AsType()
		if t.Language() != LanguageC {
			return t, false
		}
		if found != nil && !sameShape(found.Unaliased(), t.Unaliased()) {
			return nil, true
		}
		found = t
	}
	return found, false
}

func isLocal(e Entry) bool {
	for e = e.Parent(); e.Exists(); e = e.Parent() {
		if e.Tag() == TagSubprogram {
			return true
		}
	}
	return false
}

func sameShape(a, b *Type) bool {
	sizeA, _ := a.Entry.Uint(AttrByteSize)
	sizeB, _ := b.Entry.Uint(AttrByteSize)
	return sizeA == sizeB && slices.EqualFunc(a.Members(), b.Members(), func(x, y Member) bool {
		return x.Name == y.Name && x.BitOffset == y.BitOffset && x.BitSize == y.BitSize && x.Type.Name() == y.Type.Name()
	})
}
