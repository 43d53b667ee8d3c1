package instrument

import (
	"hash/fnv"
	"math/rand/v2"

	"github.com/wasmscope/wasmscope/objfile"
)

// contexts keeps a hash of the call stack in a global. Capturing a stack takes V8 a hundred times as long as an
// allocation, so the agent does it only for a hash that it has not seen.
//
// Each call shifts the hash and mixes in a number for its own place, so the outermost calls drop out, and the agent
// keeps only as many frames as the hash tells apart. A function's direct calls of itself leave the hash alone, or
// a tree would have a new one for each node.
type contexts struct {
	global uint32
	random *rand.Rand
}

const bitsPerCall = 2

func newContexts(r *rewriter) contexts {
	// The seed differs between modules, whose hashes the agent combines.
	seed := fnv.New64a()
	seed.Write(r.code[:min(len(r.code), 1<<16)])
	return contexts{r.addGlobal("context", objfile.I64), rand.New(rand.NewPCG(seed.Sum64(), uint64(len(r.code))))}
}

func (c contexts) enter(b *bodyWriter) {
	b.getGlobal(c.global).set(b.local(objfile.I64, roleEntryContext))
}

func isRecursive(b *bodyWriter) bool { return b.in.Op == objfile.OpCall && b.in.Index() == b.function }

// beforeCall starts from the hash on entry, so an exception that skipped afterCall leaves no trace.
func (c contexts) beforeCall(b *bodyWriter) {
	b.get(b.local(objfile.I64, roleEntryContext))
	if !isRecursive(b) {
		b.integer(objfile.I64, bitsPerCall).op(opI64Shl).integer(objfile.I64, c.random.Uint64()).op(opI64Xor)
	}
	b.setGlobal(c.global)
}

func (c contexts) afterCall(b *bodyWriter) {
	b.get(b.local(objfile.I64, roleEntryContext)).setGlobal(c.global)
}

// push leaves the highest bits of the hash on the stack, as many as an f64 holds.
func (c contexts) push(code *assembler) *assembler {
	const spareBits = 64 - 53
	return code.getGlobal(c.global).integer(objfile.I64, spareBits).op(opI64ShrU).op(toNumber.wide)
}
