package flow

import "github.com/wasmscope/wasmscope/objfile"

// maxExpression bounds how far back an assigned expression is searched.
const maxExpression = 512

// Untouched reports whether the local still holds what it held on entry
// whenever the instruction at offset is about to run.
func (f *Function) Untouched(local uint32, offset objfile.CodeOffset) bool {
	untouched := f.survivesSuspension(local, f.nodeAt(offset)) && (!f.IsAsyncified() || f.IsReachable(offset))
	if len(f.writes[local]) == 0 {
		return untouched
	}
	f.walkBack(f.nodeAt(offset), func(before node) bool {
		untouched = untouched && !f.writesTo(before, local)
		return untouched
	})
	return untouched
}

// Follows reports whether an instruction for which earlier is true can have run
// when the one at offset is about to.
func (f *Function) Follows(offset objfile.CodeOffset, earlier func(objfile.CodeOffset) bool) bool {
	found := false
	f.walkBack(f.nodeAt(offset), func(before node) bool {
		found = found || earlier(f.offsetOf(before))
		return !found
	})
	return found
}

// Latest lists the instructions that pass a test and can have been the last such to run, when the
// one at offset is about to. It reports false if some way from the function's entry has none.
func (f *Function) Latest(offset objfile.CodeOffset, test func(objfile.CodeOffset) bool) (latest []objfile.CodeOffset, complete bool) {
	now := f.nodeAt(offset)
	complete = now > 0
	f.walkBack(now, func(at node) bool {
		if !f.code[at].op.IsMarker() && test(f.offsetOf(at)) {
			latest = append(latest, f.offsetOf(at))
			return false
		}
		complete = complete && at > 0
		return complete
	})
	return latest, complete
}

// Readers lists the instructions that can take what a local holds when the one
// at offset is about to run, starting with those that feed that instruction.
func (f *Function) Readers(local uint32, offset objfile.CodeOffset) (readers []objfile.CodeOffset) {
	now := f.nodeAt(offset)
	start := max(f.code[now].first, f.lastWrite(local, now)+1)
	for at, reached := range f.reachedUnwritten(start, local)[:len(f.code)] {
		if reached && f.reads(node(at), local) {
			readers = append(readers, f.offsetOf(max(node(at), f.code[at].user)))
		}
	}
	return readers
}

// LastWrites lists the writes that can have been the last to a local when the
// instruction at offset is about to run.
func (f *Function) LastWrites(local uint32, offset objfile.CodeOffset) (writes []Write) {
	f.walkBack(f.nodeAt(offset), func(at node) bool {
		if f.writesTo(at, local) {
			writes = append(writes, f.write(at, local))
		}
		return !f.writesTo(at, local)
	})
	return writes
}

// HasOneValue reports whether a local gets its content in one place only, be that the call.
func (f *Function) HasOneValue(local uint32) bool {
	return len(f.writes[local]) == 0 || len(f.writes[local]) == 1 && int(local) >= len(f.Signature.Params)
}

// Write is a local.set or local.tee.
type Write struct {
	// Offset and End delimit the instruction.
	Offset, End objfile.CodeOffset
	// Maker is the instruction that made the value, or else the write itself.
	Maker objfile.CodeOffset
	// FromItself says that the new value is computed from the local's old one.
	FromItself bool
	// IsTee says that the value also stays on the operand stack.
	IsTee bool
}

// FirstWrite returns the write to a local that comes first in the code.
func (f *Function) FirstWrite(local uint32) (Write, bool) {
	if len(f.writes[local]) == 0 {
		return Write{}, false
	}
	return f.write(f.writes[local][0], local), true
}

// Overwrites lists the writes to a local that can have run since a variable
// came to live there, when the instruction at offset is about to run. The
// function bound says whether DWARF puts the variable there at an instruction.
func (f *Function) Overwrites(local uint32, offset objfile.CodeOffset, bound func(objfile.CodeOffset) bool) []Write {
	if len(f.writes[local]) == 0 {
		return nil
	}
	var writes []Write
	f.walkBack(f.nodeAt(offset), func(at node) bool {
		// Ranges may have gaps at the markers between basic blocks.
		if !f.code[at].op.IsMarker() && !bound(f.offsetOf(at)) {
			return false
		}
		if f.writesTo(at, local) {
			writes = append(writes, f.write(at, local))
		}
		return true
	})
	return writes
}

func (f *Function) write(at node, local uint32) Write {
	maker := f.code[at].operands[0]
	if maker == unknown {
		maker = at
	}
	return Write{
		Offset: f.offsetOf(at), End: f.offsetOf(at + 1), Maker: f.offsetOf(maker),
		FromItself: f.dependsOn(at, local, true), IsTee: f.code[at].op == objfile.OpLocalTee,
	}
}

// dependsOn reports whether the expression that ends at an instruction reads a
// local. With throughCopy it also looks behind a plain copy of another local,
// which is how a loop's next value comes back to the loop's variable.
func (f *Function) dependsOn(at node, local uint32, throughCopy bool) bool {
	for i := max(f.code[at].first, at-maxExpression); i < at; i++ {
		if f.reads(i, local) {
			return true
		}
	}
	if from := f.code[at].operands[0]; throughCopy && from != unknown && f.code[from].op == objfile.OpLocalGet {
		write := f.lastWrite(uint32(f.code[from].immediate), from)
		return write != unknown && f.dependsOn(write, local, false)
	}
	return false
}
