extern fn seen(x: u32) void;
const Shape = union(enum) { none, big: u32 };
const Other = struct {
    var wide: u32 = 8;
};
var total: u32 = 40;

noinline fn draw(shape: *Shape) void {
    seen(@intFromPtr(shape));
}

export fn run(n: u32) void {
    const big: u100 = @as(u100, n) << 90;
    var shape = Shape{ .big = n };
    total += n;
    Other.wide += n;
    draw(&shape);
    seen(@intCast(big >> 90)); // stop
}
