// The comments are as in edits.c.
extern fn tick() void;
extern fn seen(value: i32) void;
noinline fn stop() void { tick(); }

const Point = struct { x: i32, y: i32, z: i32 };
var counter: i32 = 1;

noinline fn arguments(unit: i32, p: Point, target: *i32) void {
    stop(); seen(unit); // may: unit
    stop(); seen(p.y); // may: p.y
    stop(); seen(target.*); // must: target.*
}

export fn run(n: i32) void {
    const fixed = n +% 1;
    const known: i32 = 7;
    var total = n;
    total +%= 1;
    const corner = Point{ .x = 1, .y = 2, .z = 3 };
    const mixed = Point{ .x = n, .y = 2, .z = 3 };
    var moving = mixed;
    moving.x = 5;
    stop(); seen(fixed); // may: fixed
    stop(); seen(known); // may: known
    stop(); seen(total); // must: total
    stop(); seen(corner.y); // may: corner.y
    stop(); seen(mixed.y); // may: mixed.y
    stop(); seen(moving.z); // must: moving.z
    stop(); seen(counter); // must: counter
    counter +%= 1;
    var cell = n;
    arguments(n, .{ .x = n, .y = n, .z = n }, &cell);
}
