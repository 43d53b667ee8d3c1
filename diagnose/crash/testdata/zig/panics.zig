const std = @import("std");

var shelf = [_]u32{ 5, 6, 7 };

fn fetch(n: usize) !u32 {
    return if (n > 3) error.Stale else 1;
}

export fn fail(how: u32, n: usize) u32 {
    const jars: []u32 = &shelf;
    switch (how) {
        0 => return jars[n], // index
        1 => return fetch(n) catch unreachable, // unwrap
        2 => @panic("the shelf is bare"), // literal
        3 => std.debug.panic("{d} jars of {s} are left", .{ n, "jam" }), // formats
        4 => return @as(u8, @intCast(n)) + 250, // overflow
        5 => std.debug.assert(n < 3), // assert
        6 => @panic("the lid is stuck"), // second
        else => @trap(), // bare
    }
    return 0;
}
