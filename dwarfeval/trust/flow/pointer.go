package flow

import (
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// AccessKind says what an instruction does with a pointer.
type AccessKind uint8

// The kinds of access. After any but Load and Store, the memory may be read or written in ways that are not seen.
const (
	Load    AccessKind = iota
	Store              // which includes copying to the memory, and filling it
	Pass               // it is an argument of a call
	Publish            // the pointer itself is stored
	Index              // an unknown number is added to it
	Other              // it is compared, returned, or mixed with other values in a local
)

// Access is an instruction that takes a pointer.
type Access struct {
	Kind   AccessKind
	Offset objfile.CodeOffset
	// Start is where the pointer points, relative to the object that was asked about.
	Start int64
	// Size is how many bytes a Load or Store touches, and 0 for the other kinds.
	Size int64

	at       node
	position uint16
}

// Touches reports whether the access is of any of size bytes from start, or points among them.
func (a Access) Touches(start int64, size uint64) bool {
	return a.Start < start+int64(size) && start < a.Start+max(a.Size, 1)
}

// Accesses lists, in the order of the code, what the function does with the size bytes at an address.
func (f *Function) Accesses(address Value, size uint64) (accesses []Access) {
	for _, access := range f.accessesFrom(address.origin) {
		if access.Start -= address.offset; access.Touches(0, size) {
			accesses = append(accesses, access)
		}
	}
	return accesses
}

// accessesFrom lists the instructions that take a value of some origin, other than to copy it or add a constant.
func (f *Function) accessesFrom(origin node) []Access {
	if known, ok := f.accesses.Load(origin); ok {
		return known.([]Access)
	}
	var accesses []Access
	if origin <= firstParameter && f.getsMixed(uint32(firstParameter-origin), 0) {
		accesses = append(accesses, Access{Kind: Other, Offset: f.Entry()})
	}
	values := f.values()
	for at, v := range values {
		maker := &f.code[at]
		if v.origin != origin || !f.reachable[at] {
			continue
		}
		access := Access{Kind: Other, Start: v.offset, at: maker.user, position: maker.position}
		if isWrite(maker.op) && origin != zero && f.getsMixed(uint32(maker.immediate), node(at)+1) {
			accesses = append(accesses, Access{Kind: Other, Offset: f.offsetOf(node(at)), Start: v.offset, at: node(at)})
		}
		switch {
		case maker.op == objfile.OpLocalSet:
		case maker.user == unknown:
			access.at, access.Offset = node(at), f.offsetOf(node(at))
			accesses = append(accesses, access)
		case values[maker.user].origin != origin:
			access.Offset = f.offsetOf(maker.user)
			accesses = f.appendAccess(accesses, access)
		}
	}
	sortByOffset(accesses)
	f.accesses.Store(origin, accesses)
	return accesses
}

// appendAccess says what kind of access an instruction is.
func (f *Function) appendAccess(accesses []Access, a Access) []Access {
	user := &f.code[a.at]
	size, writes := user.op.Access()
	_, isDecided := f.graph.Selects(a.at)
	switch op := user.op; {
	case op == objfile.OpDrop, op == objfile.OpGlobalSet && !f.isArgument(f.operand(a.at, 0)), isDecided:
		return accesses // A prologue and an epilogue set the stack pointer from the frame base.
	case size > 0 && a.position == 0:
		a.Kind, a.Start, a.Size = Load, a.Start+int64(user.immediate), int64(size)
		if writes && strings.Contains(op.String(), "rmw") {
			accesses = append(accesses, a)
		}
		if writes {
			a.Kind = Store
		}
	case size > 0:
		a.Kind = Publish
	case op == objfile.OpMemoryCopy && a.position <= 1, op == objfile.OpMemoryFill && a.position == 0:
		if length, known := f.constant(a.at, 2); known && length > 0 {
			a.Kind, a.Size = [...]AccessKind{Store, Load}[a.position], length
		}
	case op.IsCall():
		a.Kind = Pass
	case isAdd(op), isSub(op) && a.position == 0 && f.addedLater(a.at) > 0:
		a.Kind, a.Start = Index, a.Start+f.addedLater(a.at)
	}
	return append(accesses, a)
}

// addedLater sums the constants that are added to a pointer on its way to a load, a store or
// a call. The optimiser often adds an index first, and the array's own offset afterwards.
func (f *Function) addedLater(at node) (sum int64) {
	for f.code[at].user != unknown {
		position, user := int(f.code[at].position), f.code[at].user
		op := f.code[user].op
		if size, _ := op.Access(); size > 0 && position == 0 {
			return sum + int64(f.code[user].immediate)
		}
		if !isAdd(op) && (!isSub(op) || position != 0) {
			break
		}
		if f.values()[user].origin == f.values()[at].origin {
			sum += f.values()[user].offset - f.values()[at].offset
		}
		at = user
	}
	return sum
}

// getsMixed reports whether what a local holds at an instruction can be read where the local's value is not known.
func (f *Function) getsMixed(local uint32, start node) (found bool) {
	if !f.mixedLocals()[local] {
		return false
	}
	f.graph.Walk(start, func(at node) bool {
		if !f.graph.IsInstruction(at) {
			return true
		}
		found = found || f.reads(at, local) && f.values()[at].origin == at
		return !found && !f.writesTo(at, local)
	})
	return found
}

func (f *Function) findMixedLocals() map[uint32]bool {
	locals := map[uint32]bool{}
	for at, v := range f.values() {
		if f.code[at].op == objfile.OpLocalGet && v.origin == node(at) && f.reachable[at] {
			locals[uint32(f.code[at].immediate)] = true
		}
	}
	return locals
}

// Saved returns the pointer that is kept at an address, if the function stores no other there.
func (f *Function) Saved(address Value) (saved Value, found bool) {
	for _, access := range f.Accesses(address, 1) {
		if access.Kind == Load {
			continue
		}
		stored := f.operand(access.at, 1)
		if access.Kind != Store || access.Start != 0 || !f.isStore(access.at) || stored.origin == mixed || found && stored != saved {
			return Value{}, false
		}
		saved, found = stored, true
	}
	return saved, found
}

// StoresConstant reports whether a Store writes what is known at compile time.
func (f *Function) StoresConstant(store Access) bool {
	v := f.operand(store.at, 1)
	return v.origin == zero || v.origin >= 0 && strings.HasSuffix(f.code[v.origin].op.String(), ".const")
}

// IsKeptInLocal reports whether what a Load reads goes into a local, perhaps after some arithmetic.
func (f *Function) IsKeptInLocal(load Access) bool {
	for at := load.at; at != unknown && !f.code[at].op.IsCall(); at = f.code[at].user {
		if isWrite(f.code[at].op) {
			return true
		}
	}
	return false
}

// Pointers lists the values that the function loads or stores through, without their constants.
// The first is the constant 0, from which the addresses of globals count.
func (f *Function) Pointers() []Value {
	pointers, seen := []Value{Constant(0)}, map[node]bool{zero: true, mixed: true}
	for at := range node(len(f.code)) {
		if size, _ := f.code[at].op.Access(); size > 0 && !seen[f.operand(at, 0).origin] {
			origin := f.operand(at, 0).origin
			pointers, seen[origin] = append(pointers, Value{origin: origin}), true
		}
	}
	return pointers
}

// StoresKept reports whether a Store writes what has been waiting in a local, as does one
// that was moved out of a loop.
func (f *Function) StoresKept(store Access) bool {
	v := f.operand(store.at, 1)
	return v.origin >= 0 && f.code[v.origin].op == objfile.OpLocalGet || v.origin >= 0 && f.offsetOf(v.origin) < f.offsetOf(f.code[store.at].first)
}
