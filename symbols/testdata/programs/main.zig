const std = @import("std");

fn total(count: u32) u32 {
    var sum: u32 = 0;
    for (0..count) |i| {
        sum += @intCast(i); // in the loop
    }
    return sum;
}

pub fn main() void {
    std.process.exit(@intCast(total(4)));
}
