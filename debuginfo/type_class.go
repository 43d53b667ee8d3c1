package debuginfo

// IsReference reports whether the type is a C++ reference of either kind, under any alias.
func (t *Type) IsReference() bool {
	kind := t.Unaliased().Kind
	return kind == KindReference || kind == KindRValueReference
}

// IsInteger reports whether the type's bits are one integer, as are those of an enum and a pointer.
func (t *Type) IsInteger() bool {
	switch t = t.Underlying(); t.Kind {
	case KindBase:
		return t.Encoding() != EncodingFloat && t.Encoding() != EncodingComplexFloat
	case KindEnum, KindPointer, KindMemberPointer, KindUnspecified, KindReference, KindRValueReference:
		return true
	}
	return false
}
