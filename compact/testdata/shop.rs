static mut SOLD: [u32; 8] = [0; 8];

#[no_mangle]
pub extern "C" fn sell(rounds: u32) -> usize {
    let names: Vec<String> = (0..rounds).map(|i| format!("item {i}")).collect();
    unsafe { SOLD[names.len() % 8] += 1 };
    names.iter().map(|name| name.len()).sum()
}
