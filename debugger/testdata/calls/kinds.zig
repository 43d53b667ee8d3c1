const Color = enum { red, green };
const Point = struct {
    x: i32,
    y: i32,
    fn make(x: i32) Point {
        return .{ .x = x, .y = 1 };
    }
    fn sum(self: Point) i32 {
        return self.x + self.y;
    }
    fn shift(self: *Point, by: i8) void {
        self.x += by;
    }
    fn origin() i32 {
        return 9;
    }
};

fn count(text: []const u8, letter: u8) usize {
    var found: usize = 0;
    for (text) |c| found += @intFromBool(c == letter);
    return found;
}

fn isGreen(color: Color) bool {
    return color == .green;
}

export fn go() i32 {
    var point = Point.make(Point.origin());
    point.shift(1);
    const spare = count("a", 'a') + @intFromBool(isGreen(.red));
    _ = spare;
    return point.sum(); // @go
}
//? point.sum() => 11
//? Point.origin() => 9
//? Point.make(2) => !whose type Zig's debug info leaves out
//? count("banana", 'a') => 3
//? isGreen(.green) => true
//? point.shift(-5) => void
