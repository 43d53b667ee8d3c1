// Values of Zig's own types and of its standard library, alive at the call of `pause`.
const std = @import("std");

const Color = enum(u8) { red, green = 7, blue };
const Point = struct { x: i32, y: i32 };
const Shape = union(enum) { none, circle: f32, box: Point };
const Wide = union(enum) { big: u64, small: u8 };
// Optimised, LLVM keeps a scalar variable out of memory even if its address is taken.
const Held = struct { pointer: *Point, many: [*]i32, c_text: [*:0]const u8, some: ?*Point, none: ?*Point, color: Color, odd: i7 };
const Failure = error{ TooBig, Missing };

var buffer: [4096]u8 = undefined;
var sink: usize = 0;

// Takes each variable's address, so that an optimised build keeps it in memory.
noinline fn pause(variables: anytype) void {
    inline for (variables) |address| @as(*volatile usize, &sink).* = @intFromPtr(address);
}

export fn _start() void {
    var small: i8 = -5;
    var byte: u8 = 200;
    var odd: i7 = -3;
    var color: Color = .green;
    var point: Point = .{ .x = 3, .y = -4 };
    var array = [_]i32{ 3, 1, 4, 1, 5 };
    var slice: []i32 = array[1..4];
    var text: []const u8 = "héllo";
    var terminated: [:0]const u8 = "zero";
    var held: Held = .{ .pointer = &point, .many = &array, .c_text = "sea", .some = &point, .none = null, .color = .red, .odd = 1 };
    var some: ?u8 = 201;
    var none: ?u8 = null;
    var some_text: ?[]const u8 = "here";
    var none_text: ?[]const u8 = null;
    var some_point: ?Point = .{ .x = 1, .y = 2 };
    var ok: Failure!u32 = 4;
    var failed: Failure!u32 = error.Missing;
    var ok_void: Failure!void = {};
    var failed_void: Failure!void = error.TooBig;
    var failure: Failure = error.TooBig;
    var nothing: Shape = .none;
    var circle: Shape = .{ .circle = 1.5 };
    var box: Shape = .{ .box = .{ .x = 5, .y = 6 } };
    var wide: Wide = .{ .small = 9 };
    var tuple: struct { u8, f64 } = .{ 1, 2.5 };
    var vectors: struct { bits: @Vector(4, bool), narrow: @Vector(3, i5) } = .{ .bits = .{ true, false, true, true }, .narrow = .{ 1, -2, 9 } };
    var arena = std.heap.FixedBufferAllocator.init(&buffer);
    var list: std.ArrayList(u16) = .empty;
    list.appendSlice(arena.allocator(), &.{ 8, 9 }) catch unreachable;
    pause(.{ &small, &byte, &odd, &color, &point, &held, &array, &slice, &text, &terminated, &some, &none, &some_text, &none_text, &some_point, &ok, &failed, &ok_void, &failed_void, &failure, &nothing, &circle, &box, &wide, &tuple, &vectors, &list }); // values
}
