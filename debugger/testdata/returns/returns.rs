use std::hint::black_box;

#[inline(never)]
fn odd(n: u8) -> bool { n % 2 == 1 }
#[inline(never)]
fn half(n: i32) -> Option<i32> { (n % 2 == 0).then_some(n / 2) }
#[inline(never)]
fn bytes(n: u8) -> [u8; 3] { [n, n + 1, n + 2] }
#[inline(never)]
fn pair(n: u8) -> (u8, bool) { (n + 1, n > 1) }
#[inline(never)]
fn word(n: usize) -> &'static str { &"potions"[..n] }
#[inline(never)]
fn list(n: u16) -> Vec<u16> { vec![n, 2 * n] }

#[no_mangle]
pub extern "C" fn run() {
    black_box(odd(black_box(3))); // @first
    black_box((half(black_box(-8)), half(black_box(7))));
    black_box(bytes(black_box(5)));
    black_box(pair(black_box(2)));
    black_box(word(black_box(3)));
    black_box(list(black_box(4)));
    black_box(0); // @end
}
