var seed: u8 = 7;

noinline fn low(n: u8) u3 { return @truncate(n + 6); }
noinline fn odd(n: u8) bool { return n & 1 == 1; }
noinline fn ratio(n: u8) f64 { return @as(f64, @floatFromInt(n)) / 2; }
noinline fn word(n: u8) []const u8 { return "potions"[0 .. n - 4]; }

export fn run() void {
    _ = low(seed); // @first
    _ = odd(seed);
    _ = ratio(seed);
    _ = word(seed);
    seed += 1; // @end
}
