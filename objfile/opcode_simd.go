package objfile

import "strings"

const simd = prefixSIMD << 16

func (t *opcodes) addSIMD() {
	t.addSIMDMemory()
	t.addSIMDLanes()
	t.addSIMDIntegers()
	t.addSIMDFloats()
	t.addSIMDRelaxed()
}

func (t *opcodes) addSIMDMemory() {
	t.addAccess(simd, loadLike(), "v128.load v128.load8x8_s v128.load8x8_u v128.load16x4_s v128.load16x4_u "+
		"v128.load32x2_s v128.load32x2_u", 16, 8, 8, 8, 8, 8, 8)
	t.addAccess(simd|0x07, loadLike(), "v128.load8_splat v128.load16_splat v128.load32_splat v128.load64_splat", 1, 2, 4, 8)
	t.addAccess(simd|0x0b, storeLike(), "v128.store", 16)
	t.addAccess(simd|0x54, opcodeInfo{shape: shapeMemoryLane, pops: 2, pushes: 1},
		"v128.load8_lane v128.load16_lane v128.load32_lane v128.load64_lane", 1, 2, 4, 8)
	t.addAccess(simd|0x58, opcodeInfo{shape: shapeMemoryLane, pops: 2, writes: true},
		"v128.store8_lane v128.store16_lane v128.store32_lane v128.store64_lane", 1, 2, 4, 8)
	t.addAccess(simd|0x5c, loadLike(), "v128.load32_zero v128.load64_zero", 4, 8)
}

func (t *opcodes) addSIMDLanes() {
	t.add(simd|0x0c, 0, 1, "v128.const", ImmVectorHalf, ImmVectorHalf)
	t.add(simd|0x0d, 2, 1, "i8x16.shuffle", ImmVectorHalf, ImmVectorHalf)
	t.add(simd|0x0e, 2, 1, "i8x16.swizzle")
	t.add(simd|0x0f, 1, 1, "i8x16.splat i16x8.splat i32x4.splat i64x2.splat f32x4.splat f64x2.splat")
	t.add(simd|0x15, 1, 1, "i8x16.extract_lane_s i8x16.extract_lane_u", ImmLane)
	t.add(simd|0x17, 2, 1, "i8x16.replace_lane", ImmLane)
	t.add(simd|0x18, 1, 1, "i16x8.extract_lane_s i16x8.extract_lane_u", ImmLane)
	t.add(simd|0x1a, 2, 1, "i16x8.replace_lane", ImmLane)
	for i, shape := range strings.Fields("i32x4 i64x2 f32x4 f64x2") {
		t.add(simd+Opcode(0x1b+2*i), 1, 1, shape+".extract_lane", ImmLane)
		t.add(simd+Opcode(0x1c+2*i), 2, 1, shape+".replace_lane", ImmLane)
	}
	t.addAll(simd|0x4d, 1, "v128", "not")
	t.addAll(simd|0x4e, 2, "v128", "and andnot or xor")
	t.addAll(simd|0x52, 3, "v128", "bitselect")
	t.addAll(simd|0x53, 1, "v128", "any_true")
}

func (t *opcodes) addSIMDIntegers() {
	const (
		saturating = "shl shr_s shr_u add add_sat_s add_sat_u sub sub_sat_s sub_sat_u"
		extremes   = "min_s min_u max_s max_u"
	)
	widening := func(verb, from string) string {
		return strings.NewReplacer("V", verb, "F", from).Replace("V_low_F_s V_high_F_s V_low_F_u V_high_F_u")
	}
	t.addAll(simd|0x23, 2, "i8x16", intComparisons)
	t.addAll(simd|0x2d, 2, "i16x8", intComparisons)
	t.addAll(simd|0x37, 2, "i32x4", intComparisons)

	t.addAll(simd|0x60, 1, "i8x16", "abs neg popcnt all_true bitmask")
	t.addAll(simd|0x65, 2, "i8x16", "narrow_i16x8_s narrow_i16x8_u")
	t.addAll(simd|0x6b, 2, "i8x16", saturating)
	t.addAll(simd|0x76, 2, "i8x16", extremes)
	t.addAll(simd|0x7b, 2, "i8x16", "avgr_u")
	t.addAll(simd|0x7c, 1, "i16x8", "extadd_pairwise_i8x16_s extadd_pairwise_i8x16_u")
	t.addAll(simd|0x7e, 1, "i32x4", "extadd_pairwise_i16x8_s extadd_pairwise_i16x8_u")

	for i, shape := range strings.Fields("i16x8 i32x4 i64x2") {
		row, from := simd+Opcode(0x80+0x20*i), strings.Fields("i8x16 i16x8 i32x4")[i]
		t.addAll(row, 1, shape, "abs neg")
		t.addAll(row+0x03, 1, shape, "all_true bitmask")
		t.addAll(row+0x07, 1, shape, widening("extend", from))
		t.addAll(row+0x0b, 2, shape, "shl shr_s shr_u add")
		t.addAll(row+0x11, 2, shape, "sub")
		t.addAll(row+0x15, 2, shape, "mul")
		t.addAll(row+0x1c, 2, shape, widening("extmul", from))
	}
	t.addAll(simd|0x82, 2, "i16x8", "q15mulr_sat_s")
	t.addAll(simd|0x85, 2, "i16x8", "narrow_i32x4_s narrow_i32x4_u")
	t.addAll(simd|0x8b, 2, "i16x8", saturating)
	t.addAll(simd|0x96, 2, "i16x8", extremes)
	t.addAll(simd|0x9b, 2, "i16x8", "avgr_u")
	t.addAll(simd|0xb6, 2, "i32x4", extremes+" dot_i16x8_s")
	t.addAll(simd|0xd6, 2, "i64x2", "eq ne lt_s gt_s le_s ge_s")
}

func (t *opcodes) addSIMDFloats() {
	const binary = "add sub mul div min max pmin pmax"
	t.addAll(simd|0x41, 2, "f32x4", floatComparisons)
	t.addAll(simd|0x47, 2, "f64x2", floatComparisons)
	t.add(simd|0x5e, 1, 1, "f32x4.demote_f64x2_zero f64x2.promote_low_f32x4")
	t.addAll(simd|0x67, 1, "f32x4", "ceil floor trunc nearest")
	t.addAll(simd|0x74, 1, "f64x2", "ceil floor")
	t.addAll(simd|0x7a, 1, "f64x2", "trunc")
	t.addAll(simd|0x94, 1, "f64x2", "nearest")
	for i, shape := range strings.Fields("f32x4 f64x2") {
		row := simd + Opcode(0xe0+12*i)
		t.addAll(row, 1, shape, "abs neg")
		t.addAll(row+3, 1, shape, "sqrt")
		t.addAll(row+4, 2, shape, binary)
	}
	t.addAll(simd|0xf8, 1, "i32x4", "trunc_sat_f32x4_s trunc_sat_f32x4_u")
	t.addAll(simd|0xfa, 1, "f32x4", "convert_i32x4_s convert_i32x4_u")
	t.addAll(simd|0xfc, 1, "i32x4", "trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero")
	t.addAll(simd|0xfe, 1, "f64x2", "convert_low_i32x4_s convert_low_i32x4_u")

	t.addAll(simd|0x120, 1, "f16x8", "splat")
	t.add(simd|0x121, 1, 1, "f16x8.extract_lane", ImmLane)
	t.add(simd|0x122, 2, 1, "f16x8.replace_lane", ImmLane)
	t.addAll(simd|0x130, 1, "f16x8", "abs neg sqrt ceil floor trunc nearest")
	t.addAll(simd|0x137, 2, "f16x8", floatComparisons+" "+binary)
	t.addAll(simd|0x145, 1, "i16x8", "trunc_sat_f16x8_s trunc_sat_f16x8_u")
	t.addAll(simd|0x147, 1, "f16x8", "convert_i16x8_s convert_i16x8_u demote_f32x4_zero demote_f64x2_zero")
	t.addAll(simd|0x14b, 1, "f32x4", "promote_low_f16x8")
	t.addAll(simd|0x14e, 3, "f16x8", "madd nmadd")
}

func (t *opcodes) addSIMDRelaxed() {
	t.add(simd|0x100, 2, 1, "i8x16.relaxed_swizzle")
	t.addAll(simd|0x101, 1, "i32x4", "relaxed_trunc_f32x4_s relaxed_trunc_f32x4_u relaxed_trunc_f64x2_s_zero relaxed_trunc_f64x2_u_zero")
	t.add(simd|0x105, 3, 1, "f32x4.relaxed_madd f32x4.relaxed_nmadd f64x2.relaxed_madd f64x2.relaxed_nmadd "+
		"i8x16.relaxed_laneselect i16x8.relaxed_laneselect i32x4.relaxed_laneselect i64x2.relaxed_laneselect")
	t.add(simd|0x10d, 2, 1, "f32x4.relaxed_min f32x4.relaxed_max f64x2.relaxed_min f64x2.relaxed_max "+
		"i16x8.relaxed_q15mulr_s i16x8.relaxed_dot_i8x16_i7x16_s")
	t.add(simd|0x113, 3, 1, "i32x4.relaxed_dot_i8x16_i7x16_add_s")
}
