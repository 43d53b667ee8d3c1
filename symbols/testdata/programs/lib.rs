#[no_mangle]
pub extern "C" fn total(count: u32) -> u32 {
    let squares: Vec<u32> = (0..count)
        .map(|n| {
            n.wrapping_mul(n) // in the closure
        })
        .collect();
    squares.iter().sum()
}
