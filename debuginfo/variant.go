package debuginfo

import (
	"bytes"
	"slices"
)

// VariantPart is the part of a record that takes one of several forms, as in a Rust enum.
type VariantPart struct {
	Discriminant *Member // nil when there is only one form
	Variants     []Variant
}

// Variant is one form of a VariantPart.
type Variant struct {
	// Value is the discriminant's bytes, little-endian, that select the variant. It is nil
	// for the default variant. Compare no more bytes than the discriminant has.
	Value   *[16]byte
	Members []Member
}

func readVariantPart(e Entry) *VariantPart {
	part := &VariantPart{}
	if discriminant := e.Ref(AttrDiscr); discriminant.Exists() {
		part.Discriminant = new(readMember(discriminant))
	}
	for child := range e.Children() {
		if child.Tag() != TagVariant {
			continue
		}
		if child.Attr(AttrDiscrList).Exists() {
			// Ranges of tags are not read. Having no variants is better than taking the wrong one.
			return &VariantPart{Discriminant: part.Discriminant}
		}
		var variant Variant
		if value := child.Attr(AttrDiscrValue); value.Exists() {
			signed := part.Discriminant != nil && part.Discriminant.Type.Encoding() == EncodingSigned
			variant.Value = new(value.wide(signed))
		}
		for member := range child.Children() {
			if member.Tag() == TagMember {
				variant.Members = append(variant.Members, readMember(member))
			}
		}
		part.Variants = append(part.Variants, variant)
	}
	return part
}

// Select returns the variant that the discriminant's bytes stand for, or nil if there is none.
func (p *VariantPart) Select(tag []byte) (found *Variant) {
	for i := range p.Variants {
		switch variant := &p.Variants[i]; {
		case p.Discriminant == nil:
			// rustc also lists the variants that cannot exist, as Ok of a Result<Infallible, E>.
			if budget := maxEmptinessSteps; !hasNoValues(variant.Members, &budget) {
				return variant
			}
		case variant.Value == nil:
			found = variant
		case bytes.HasPrefix(variant.Value[:], tag):
			return variant
		}
	}
	return found
}

// maxEmptinessSteps bounds the types that are searched for one that has no values.
const maxEmptinessSteps = 512

// hasNoValues reports whether one of some members is of a type like Rust's ! or an empty enum.
func hasNoValues(members []Member, budget *int) bool {
	return slices.ContainsFunc(members, func(m Member) bool {
		if *budget--; *budget < 0 || m.IsStatic {
			return false
		}
		t := m.Type.Unaliased()
		if length, _ := t.Length(); length > 0 {
			return hasNoValues([]Member{{Type: t.Elem()}}, budget)
		}
		if part := t.Variants(); part != nil {
			return !slices.ContainsFunc(part.Variants, func(v Variant) bool { return !hasNoValues(v.Members, budget) })
		}
		return t.Kind == KindBase && t.Entry.Name() == "!" || hasNoValues(t.Members(), budget)
	})
}
