// Package seeded makes random programs whose every variable and stack is known in advance.
//
// One model of a program is printed as C, C++, Rust or Zig, and also interpreted. The compiled
// program calls probe between statements, and the interpreter says what a debugger should find
// there. The two must arrive at the same checksum, which keeps the interpreter honest.
// The tests make the same comparison on real programs, with their unoptimised build for a model.
package seeded

import "fmt"

// scalar is an integer type.
type scalar struct {
	bits   int
	signed bool
}

var (
	u32     = scalar{32, false}
	u64     = scalar{64, false}
	scalars = []scalar{u32, u32, u32, u64, u64, {8, false}, {16, false}, {8, true}, {16, true}, {32, true}, {64, true}}
)

// String gives the name that the type has in Rust and Zig, and by a typedef in C.
func (s scalar) String() string {
	if s.signed {
		return fmt.Sprint("i", s.bits)
	}
	return fmt.Sprint("u", s.bits)
}

// wrap converts a number to the type. Negative numbers are held sign-extended.
func (s scalar) wrap(n uint64) uint64 {
	unused := 64 - s.bits
	if s.signed {
		return uint64(int64(n<<unused) >> unused)
	}
	return n << unused >> unused
}

// dataType is a scalar or a struct. A value of it is a flat list of numbers, one for each leaf.
type dataType struct {
	name    string
	members []member // none for a scalar
	leaves  []leaf
}

// member is an array if its length is not 0.
type member struct {
	name string
	*dataType
	length int
}

// leaf is a scalar within a type. Its path, such as ".m1[2]", is the same in every language.
type leaf struct {
	path string
	scalar
}

func scalarType(s scalar) *dataType { return &dataType{name: s.String(), leaves: []leaf{{"", s}}} }

type variable struct {
	name string
	*dataType
	fixed bool // it may not be assigned to
	// Zig insists that a declaration says what is done with the variable.
	read, assigned bool
}

// place is one leaf of a variable.
type place struct {
	*variable
	index int
}

func (p place) leaf() leaf { return p.leaves[p.index] }

// expression computes in an unsigned type, and has no side effect. It is an operation if it has
// an operator, or else a place, or else a constant.
type expression struct {
	scalar
	operator    string
	left, right *expression
	place       place
	constant    uint64
}

// source is where a value comes from. Exactly one of its fields is set.
type source struct {
	leaves []*expression // a literal, or for a scalar an expression
	copyOf *variable
	call   *call
	probe  int  // the number of a probe, whose result is the next input
	input  bool // the next input
}

type call struct {
	callee    *function
	arguments []source
	awaited   bool // the caller is asynchronous too
	multiline bool
}

type statementKind int

const (
	declare     statementKind = iota // target = value, as a new variable
	assign                           // target = value, for one leaf
	assignWhole                      // target = value, for a whole variable
	probe                            // the value is a probe, and is not used
	sink                             // the value goes into the checksum
	bump                             // the host changes the target, through its address
	peek                             // the host gets the target's address, and changes nothing
	branch                           // the body if the value is odd, and otherwise the other block
	loop                             // the body twice, with the target as its counter
	block                            // the body
	closure                          // the body, as a closure that is called at once
	suspend                          // an asynchronous function lets other work run
	leave                            // return the value
)

type statement struct {
	kind        statementKind
	target      place
	value       source
	body, other []*statement
	opaque      bool // the compiler does not know a loop's bound
	// Printing sets the lines. A closure is called on its first line or on its last.
	line, otherLine int
}

type function struct {
	name       string
	parameters []*variable
	result     *dataType
	body       []*statement
	async      bool
	noInline   bool
	exported   bool
}

// unit is what one seed gives. Its last function is exported, and calls all others.
type unit struct {
	seed      int
	records   []*dataType
	functions []*function
}
