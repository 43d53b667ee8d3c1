pub fn main() u8 {
    var stock = [_]?i64{ 9007199254740993, null };
    stock[1] = null;
    return if (stock[0] != null) 0 else 1; // @stop
}
