package objfile

import (
	"strings"
	"sync"
)

// operandShape says how an instruction's immediates are laid out.
type operandShape uint8

const (
	shapeUnknown operandShape = iota
	shapeNone
	shapeList // the kinds in opcodeInfo.operands, in order
	shapeMemory
	shapeMemoryLane
	shapeBrTable
	shapeTypeList
	shapeTryTable
)

// varies stands for a stack effect that the opcode alone does not settle.
const varies = -1

type opcodeInfo struct {
	name         string
	operands     []ImmediateKind
	shape        operandShape
	pops, pushes int8
	access       uint8
	writes       bool
}

// opcodes holds every known instruction: one page for those of one byte and
// one for each prefix.
type opcodes struct {
	plain    [256]opcodeInfo
	prefixed [4][]opcodeInfo
	unknown  opcodeInfo
	rare     sync.Once // SIMD and atomics are most of the table, and most modules have neither
}

var opcodeTable = sync.OnceValue(func() *opcodes {
	t := new(opcodes)
	t.addControl()
	t.addNumeric()
	t.addMemory()
	t.addReferences()
	return t
})

func (t *opcodes) lookup(op Opcode) *opcodeInfo {
	if op <= 0xff {
		return &t.plain[op]
	}
	return t.lookupPrefixed(op)
}

func (t *opcodes) lookupPrefixed(op Opcode) *opcodeInfo {
	if op >= simd {
		t.rare.Do(func() {
			t.addSIMD()
			t.addAtomics()
		})
	}
	page, index := op>>16-prefixGC, int(op&0xffff)
	if page >= Opcode(len(t.prefixed)) || index >= len(t.prefixed[page]) {
		return &t.unknown
	}
	return &t.prefixed[page][index]
}

func (t *opcodes) set(op Opcode, info opcodeInfo) {
	if op <= 0xff {
		t.plain[op] = info
		return
	}
	page := &t.prefixed[op>>16-prefixGC]
	for len(*page) <= int(op&0xffff) {
		*page = append(*page, opcodeInfo{})
	}
	(*page)[op&0xffff] = info
}

// add defines consecutive opcodes that share a stack effect and operands.
func (t *opcodes) add(first Opcode, pops, pushes int8, names string, operands ...ImmediateKind) {
	shape := shapeList
	if len(operands) == 0 {
		shape = shapeNone
	}
	for name := range strings.FieldsSeq(names) {
		t.set(first, opcodeInfo{name: name, operands: operands, shape: shape, pops: pops, pushes: pushes})
		first++
	}
}

// addAll defines consecutive opcodes whose mnemonics share a type prefix.
func (t *opcodes) addAll(first Opcode, pops int8, prefix, names string) {
	for name := range strings.FieldsSeq(names) {
		t.add(first, pops, 1, prefix+"."+name)
		first++
	}
}

// addAccess defines consecutive memory instructions, one for each size.
func (t *opcodes) addAccess(first Opcode, like opcodeInfo, names string, sizes ...uint8) {
	for i, name := range strings.Fields(names) {
		like.name, like.access = name, sizes[i]
		t.set(first+Opcode(i), like)
	}
}

func (t *opcodes) addControl() {
	t.add(OpUnreachable, 0, 0, "unreachable nop")
	t.add(OpBlock, varies, 0, "block loop if", ImmBlockType)
	t.add(OpElse, varies, 0, "else")
	t.add(OpTry, varies, 0, "try", ImmBlockType)
	t.add(OpCatch, varies, 0, "catch throw", ImmTag)
	t.add(OpRethrow, varies, 0, "rethrow", ImmLabel)
	t.add(OpThrowRef, varies, 0, "throw_ref end")
	t.add(OpBr, varies, 0, "br br_if", ImmLabel)
	t.set(OpBrTable, opcodeInfo{name: "br_table", shape: shapeBrTable, pops: varies})
	t.add(OpReturn, varies, 0, "return")
	t.add(OpCall, varies, 0, "call", ImmFunction)
	t.add(OpCallIndirect, varies, 0, "call_indirect", ImmType, ImmTable)
	t.add(OpReturnCall, varies, 0, "return_call", ImmFunction)
	t.add(OpReturnCallIndirect, varies, 0, "return_call_indirect", ImmType, ImmTable)
	t.add(OpCallRef, varies, 0, "call_ref return_call_ref", ImmType)
	t.add(OpDelegate, varies, 0, "delegate", ImmLabel)
	t.add(OpCatchAll, varies, 0, "catch_all")
	t.add(OpDrop, 1, 0, "drop")
	t.add(OpSelect, 3, 1, "select")
	t.set(0x1c, opcodeInfo{name: "select", shape: shapeTypeList, pops: 3, pushes: 1})
	t.set(OpTryTable, opcodeInfo{name: "try_table", shape: shapeTryTable, pops: varies})
	t.add(OpLocalGet, 0, 1, "local.get", ImmLocal)
	t.add(OpLocalSet, 1, 0, "local.set", ImmLocal)
	t.add(OpLocalTee, 1, 1, "local.tee", ImmLocal)
	t.add(OpGlobalGet, 0, 1, "global.get", ImmGlobal)
	t.add(OpGlobalSet, 1, 0, "global.set", ImmGlobal)
}

const (
	intComparisons   = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
	floatComparisons = "eq ne lt gt le ge"
)

func (t *opcodes) addNumeric() {
	const (
		intUnary    = "clz ctz popcnt"
		intBinary   = "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr"
		floatUnary  = "abs neg ceil floor trunc nearest sqrt"
		floatBinary = "add sub mul div min max copysign"
		truncations = " trunc_f32_s trunc_f32_u trunc_f64_s trunc_f64_u"
		conversions = "convert_i32_s convert_i32_u convert_i64_s convert_i64_u "
		saturations = "trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u"
	)
	t.add(OpI32Const, 0, 1, "i32.const", ImmI32)
	t.add(OpI64Const, 0, 1, "i64.const", ImmI64)
	t.add(OpF32Const, 0, 1, "f32.const", ImmF32)
	t.add(OpF64Const, 0, 1, "f64.const", ImmF64)
	t.addAll(0x45, 1, "i32", "eqz")
	t.addAll(0x46, 2, "i32", intComparisons)
	t.addAll(0x50, 1, "i64", "eqz")
	t.addAll(0x51, 2, "i64", intComparisons)
	t.addAll(0x5b, 2, "f32", floatComparisons)
	t.addAll(0x61, 2, "f64", floatComparisons)
	t.addAll(0x67, 1, "i32", intUnary)
	t.addAll(0x6a, 2, "i32", intBinary)
	t.addAll(0x79, 1, "i64", intUnary)
	t.addAll(0x7c, 2, "i64", intBinary)
	t.addAll(0x8b, 1, "f32", floatUnary)
	t.addAll(0x92, 2, "f32", floatBinary)
	t.addAll(0x99, 1, "f64", floatUnary)
	t.addAll(0xa0, 2, "f64", floatBinary)
	t.addAll(0xa7, 1, "i32", "wrap_i64"+truncations)
	t.addAll(0xac, 1, "i64", "extend_i32_s extend_i32_u"+truncations)
	t.addAll(0xb2, 1, "f32", conversions+"demote_f64")
	t.addAll(0xb7, 1, "f64", conversions+"promote_f32")
	t.add(0xbc, 1, 1, "i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64")
	t.add(0xc0, 1, 1, "i32.extend8_s i32.extend16_s i64.extend8_s i64.extend16_s i64.extend32_s")
	t.addAll(prefixMisc<<16, 1, "i32", saturations)
	t.addAll(prefixMisc<<16|4, 1, "i64", saturations)
	t.add(prefixMisc<<16|19, 4, 2, "i64.add128 i64.sub128")
	t.add(prefixMisc<<16|21, 2, 2, "i64.mul_wide_s i64.mul_wide_u")
}

func loadLike() opcodeInfo  { return opcodeInfo{shape: shapeMemory, pops: 1, pushes: 1} }
func storeLike() opcodeInfo { return opcodeInfo{shape: shapeMemory, pops: 2, writes: true} }

func (t *opcodes) addMemory() {
	const misc = prefixMisc << 16
	t.addAccess(0x28, loadLike(), "i32.load i64.load f32.load f64.load", 4, 8, 4, 8)
	t.addAccess(0x2c, loadLike(), "i32.load8_s i32.load8_u i32.load16_s i32.load16_u", 1, 1, 2, 2)
	t.addAccess(0x30, loadLike(), "i64.load8_s i64.load8_u i64.load16_s i64.load16_u i64.load32_s i64.load32_u", 1, 1, 2, 2, 4, 4)
	t.addAccess(0x36, storeLike(), "i32.store i64.store f32.store f64.store", 4, 8, 4, 8)
	t.addAccess(0x3a, storeLike(), "i32.store8 i32.store16 i64.store8 i64.store16 i64.store32", 1, 2, 1, 2, 4)
	t.addAccess(misc|0x30, loadLike(), "f32.load_f16", 2)
	t.addAccess(misc|0x31, storeLike(), "f32.store_f16", 2)
	t.add(0x3f, 0, 1, "memory.size", ImmMemory)
	t.add(0x40, 1, 1, "memory.grow", ImmMemory)
	t.add(misc|8, 3, 0, "memory.init", ImmSegment, ImmMemory)
	t.add(misc|9, 0, 0, "data.drop", ImmSegment)
	t.add(OpMemoryCopy, 3, 0, "memory.copy", ImmMemory, ImmMemory)
	t.add(OpMemoryFill, 3, 0, "memory.fill", ImmMemory)
}

func (t *opcodes) addReferences() {
	const misc, gc = prefixMisc << 16, prefixGC << 16
	t.add(0x25, 1, 1, "table.get", ImmTable)
	t.add(0x26, 2, 0, "table.set", ImmTable)
	t.add(misc|12, 3, 0, "table.init", ImmSegment, ImmTable)
	t.add(misc|13, 0, 0, "elem.drop", ImmSegment)
	t.add(misc|14, 3, 0, "table.copy", ImmTable, ImmTable)
	t.add(misc|15, 2, 1, "table.grow", ImmTable)
	t.add(misc|16, 0, 1, "table.size", ImmTable)
	t.add(misc|17, 3, 0, "table.fill", ImmTable)
	t.add(0xd0, 0, 1, "ref.null", ImmHeapType)
	t.add(0xd1, 1, 1, "ref.is_null")
	t.add(0xd2, 0, 1, "ref.func", ImmFunction)
	t.add(0xd3, 2, 1, "ref.eq")
	t.add(0xd4, 1, 1, "ref.as_non_null")
	t.add(0xd5, varies, 0, "br_on_null br_on_non_null", ImmLabel)
	t.add(gc, varies, 0, "struct.new", ImmType)
	t.add(gc|1, 0, 1, "struct.new_default", ImmType)
	t.add(gc|2, 1, 1, "struct.get struct.get_s struct.get_u", ImmType, ImmField)
	t.add(gc|5, 2, 0, "struct.set", ImmType, ImmField)
	t.add(gc|6, 2, 1, "array.new", ImmType)
	t.add(gc|7, 1, 1, "array.new_default", ImmType)
	t.add(gc|8, varies, 0, "array.new_fixed", ImmType, ImmField)
	t.add(gc|9, 2, 1, "array.new_data array.new_elem", ImmType, ImmSegment)
	t.add(gc|11, 2, 1, "array.get array.get_s array.get_u", ImmType)
	t.add(gc|14, 3, 0, "array.set", ImmType)
	t.add(gc|15, 1, 1, "array.len")
	t.add(gc|16, 4, 0, "array.fill", ImmType)
	t.add(gc|17, 5, 0, "array.copy", ImmType, ImmType)
	t.add(gc|18, 4, 0, "array.init_data array.init_elem", ImmType, ImmSegment)
	t.add(gc|20, 1, 1, "ref.test ref.test ref.cast ref.cast", ImmHeapType)
	t.add(gc|24, varies, 0, "br_on_cast br_on_cast_fail", ImmFlags, ImmLabel, ImmHeapType, ImmHeapType)
	t.add(gc|26, 1, 1, "any.convert_extern extern.convert_any ref.i31 i31.get_s i31.get_u")
}

func (t *opcodes) addAtomics() {
	const atomic = prefixAtomic << 16
	sizes := []uint8{4, 8, 1, 2, 1, 2, 4}
	t.addAccess(atomic, opcodeInfo{shape: shapeMemory, pops: 2, pushes: 1}, "memory.atomic.notify", 4)
	t.addAccess(atomic|1, opcodeInfo{shape: shapeMemory, pops: 3, pushes: 1}, "memory.atomic.wait32 memory.atomic.wait64", 4, 8)
	t.add(atomic|3, 0, 0, "atomic.fence", ImmFlags)
	t.add(atomic|4, 0, 0, "pause")
	t.addAccess(atomic|0x10, loadLike(), "i32.atomic.load i64.atomic.load i32.atomic.load8_u i32.atomic.load16_u "+
		"i64.atomic.load8_u i64.atomic.load16_u i64.atomic.load32_u", sizes...)
	t.addAccess(atomic|0x17, storeLike(), "i32.atomic.store i64.atomic.store i32.atomic.store8 i32.atomic.store16 "+
		"i64.atomic.store8 i64.atomic.store16 i64.atomic.store32", sizes...)
	const updates = "i32.atomic.rmw.* i64.atomic.rmw.* i32.atomic.rmw8.*_u i32.atomic.rmw16.*_u " +
		"i64.atomic.rmw8.*_u i64.atomic.rmw16.*_u i64.atomic.rmw32.*_u"
	for i, operation := range []string{"add", "sub", "and", "or", "xor", "xchg", "cmpxchg"} {
		like := opcodeInfo{shape: shapeMemory, pops: 2, pushes: 1, writes: true}
		if operation == "cmpxchg" {
			like.pops = 3
		}
		t.addAccess(atomic+Opcode(0x1e+i*len(sizes)), like, strings.ReplaceAll(updates, "*", operation), sizes...)
	}
}
