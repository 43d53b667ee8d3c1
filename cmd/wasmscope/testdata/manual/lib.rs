#[no_mangle]
pub extern "C" fn total(count: u32) -> u32 {
    (1..=count).sum()
}
