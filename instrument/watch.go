package instrument

import (
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// watchSlots is how many ranges the added code tells apart. The agent joins neighbours when there are more.
const watchSlots = 16

// watcher adds the code for watchpoints. It filters a write three times, each dearer and more exact than the last:
// in line against one hull around all ranges, in an added function against each range, and in the agent, which
// compares the bytes.
type watcher struct {
	*rewriter
	hullStart, hullSize uint32 // globals; the size is 0 while nothing is watched
	newTask             uint32 // a global that is set until the first crossing of each task
	before, after       uint32 // functions
	crossed             uint32
	stores              map[storeKind]store
	inTable             map[uint32]bool
}

type storeKind struct {
	op   objfile.Opcode
	lane uint64
}

// store is an added function that makes a write between the two hooks, and the type of the block that calls it.
type store struct{ function, blockType uint32 }

func newWatcher(r *rewriter) *watcher {
	w := &watcher{rewriter: r, stores: map[storeKind]store{}, inTable: map[uint32]bool{}}
	w.hullStart, w.hullSize = r.addGlobal("hullStart", r.address), r.addGlobal("hullSize", r.address)
	w.newTask = r.addGlobal("newTask", objfile.I32)
	w.before, w.after, w.crossed = w.addBefore(), r.addRelay(hookAfterWrite, 0), r.addRelay(hookCrossed, 0)
	for function := range r.wasm.TableFunctions() {
		w.inTable[function] = true
	}
	return w
}

// addBefore adds a function of an address and a size. If they touch a range, it tells the agent and returns 1.
func (w *watcher) addBefore() uint32 {
	const address, size = 0, 1
	tell := w.addRelay(hookBeforeWrite, 2)
	code := w.newCode()
	for slot := range watchSlots {
		start := w.addGlobal(fmt.Sprint("start", slot), w.address)
		last := w.addGlobal(fmt.Sprint("last", slot), w.address)
		// The slots are in order of address, and unused ones start at the very end.
		code.get(address).get(size).math(add).getGlobal(start).math(notAbove)
		code.when().i32(0).op(objfile.OpReturn).end()
		code.get(address).getGlobal(last).math(notAbove)
		code.when().get(address).get(size).call(tell).i32(1).op(objfile.OpReturn).end()
	}
	return w.addFunction(types{w.address, w.address}, types{objfile.I32}, nil, code.i32(0))
}

// store writes the current instruction, whose operands are on the stack and whose address is in a local too.
func (w *watcher) store(b *bodyWriter, a *access, address uint32, offset uint64) {
	lane, _ := b.in.Immediate(objfile.ImmLane)
	kind := storeKind{b.in.Op, lane}
	slow, known := w.stores[kind]
	if !known {
		slow = store{w.addStore(b, a), w.addType(a.operands, a.results)}
		w.stores[kind] = slow
	}
	b.get(address)
	if offset != 0 {
		b.size(offset).math(add)
	}
	b.getGlobal(w.hullStart).math(subtract).getGlobal(w.hullSize).math(notBelow).op(objfile.OpIf)
	b.bytes = objfile.AppendSLEB(b.bytes, int64(slow.blockType))
	// The common case comes first, since V8's baseline compiler makes the second arm match the registers of the first.
	b.instruction().op(objfile.OpElse).size(offset).callAndLand(slow.function).end()
}

// addStore adds a function that takes the current instruction's operands and then its offset.
func (w *watcher) addStore(b *bodyWriter, a *access) uint32 {
	offset := uint32(len(a.operands))
	address, touched := offset+1, offset+2
	code := w.newCode()
	// The instruction's own sum does not wrap around: it traps.
	code.get(0).get(offset).math(add).tee(address).get(offset).math(below)
	code.when().size(code.maxAddress()).loadByte(1).op(objfile.OpDrop).end()
	code.get(address).size(a.size).call(w.before).set(touched)
	code.get(address)
	for operand := uint32(1); operand < offset; operand++ {
		code.get(operand)
	}
	code.op(b.in.Op)
	for _, immediate := range b.in.Immediates {
		if immediate.Kind == objfile.ImmOffset {
			code.number(0)
		} else {
			code.raw(b.original[immediate.Offset:][:immediate.Width])
		}
	}
	code.get(touched).when().call(w.after).end()
	return w.addFunction(append(a.operands[:offset:offset], w.address), a.results, types{w.address, objfile.I32}, code)
}

// bulkWrite writes the current instruction, whose operands are in locals and whose range is on the stack.
func (w *watcher) bulkWrite(b *bodyWriter, operands []uint32) {
	touched := b.local(objfile.I32, roleTouched)
	b.call(w.before).set(touched).getAll(operands)
	b.instruction().get(touched).when().callAndLand(w.after).end()
}

// enter looks for changes by JavaScript where JavaScript can call in. Most calls through the table come from the
// module itself, so such a function looks only once in each task.
func (w *watcher) enter(b *bodyWriter) {
	if _, exported := w.exportedFunctions[b.function]; exported {
		w.crossing(b)
	} else if w.inTable[b.function] {
		b.getGlobal(w.newTask).when().callAndLand(w.crossed).end()
	}
}

func (w *watcher) crossing(b *bodyWriter) {
	b.getGlobal(w.hullSize).math(isZero).op(opI32Eqz).when().callAndLand(w.crossed).end()
}

// isLinkers reports whether a start function is the one that the linker writes to put static data in place.
func isLinkers(name string) bool { return name == "" || strings.HasPrefix(name, "__wasm_") }
