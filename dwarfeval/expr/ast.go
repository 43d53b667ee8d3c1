package expr

import "math/big"

// syntax is a node of a parsed expression, before names and types are known.
type syntax interface {
	// source is the text that the node was parsed from, for messages.
	source() string
}

// span is the source text of a node.
type span string

func (s span) source() string { return string(s) }

type (
	// nameSyntax is an identifier, possibly qualified: a, ns::b, Color::Red.
	nameSyntax struct {
		span
		name string
	}
	// intSyntax is an integer literal. C picks its type by value, base and suffix.
	intSyntax struct {
		span
		value   *big.Int
		decimal bool
		suffix  string
	}
	// floatSyntax is a floating-point literal, exact until its type is known.
	floatSyntax struct {
		span
		value  *big.Float
		suffix string
	}
	// charSyntax is a character literal with its prefix, as in L'x' or b'x'.
	charSyntax struct {
		span
		value  rune
		prefix string
	}
	stringSyntax struct {
		span
		value string
	}
	// tagSyntax is Zig's enum literal, .red, whose type comes from the other operand.
	tagSyntax struct {
		span
		name string
	}
	// unarySyntax is a prefix operator. Zig's p.* is parsed as *p, and x.? has op "?".
	unarySyntax struct {
		span
		op string
		x  syntax
	}
	binarySyntax struct {
		span
		op   string
		x, y syntax
	}
	// assignSyntax is target = value; op is the operator of a compound assignment.
	assignSyntax struct {
		span
		op            string
		target, value syntax
	}
	conditionalSyntax struct {
		span
		test, then, otherwise syntax
	}
	// memberSyntax is x.name or x->name: a debugger has no need to tell them apart.
	memberSyntax struct {
		span
		x    syntax
		name string
	}
	indexSyntax struct {
		span
		x, index syntax
	}
	// rangeSyntax is x[from..to]. Either bound may be nil.
	rangeSyntax struct {
		span
		x, from, to syntax
		inclusive   bool
	}
	// callSyntax is name(args), receiver.name(args) or callee(args).
	callSyntax struct {
		span
		receiver, callee syntax
		arrow            bool // the receiver is followed by ->
		name             string
		args             []syntax
	}
	// castSyntax converts x. A reinterpreting cast never adjusts a pointer to a base class.
	castSyntax struct {
		span
		to          *typeSyntax
		x           syntax
		reinterpret bool
	}
	// offsetSyntax is offsetof(of, path).
	offsetSyntax struct {
		span
		of   *typeSyntax
		path []string
	}
	// measureSyntax is sizeof or alignof, of a type if there is one and else of x.
	measureSyntax struct {
		span
		align bool
		of    *typeSyntax
		x     syntax
	}
)

// typeSyntax is a written type: a name, or a pointer, reference or array of elem.
type typeSyntax struct {
	form   typeForm
	name   string
	elem   *typeSyntax
	length int64
}

type typeForm int

const (
	namedForm typeForm = iota
	pointerForm
	referenceForm
	arrayForm
)
