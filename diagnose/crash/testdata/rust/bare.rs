#![no_std]

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

static SHELF: [u32; 3] = [5, 6, 7];

#[no_mangle]
pub extern "C" fn fail(how: u32, n: usize) -> u32 {
    match how {
        0 => SHELF[n], // index
        2 => panic!("the shelf is bare"), // literal
        _ => panic!("{:>5}|{:#06x}|{:.2}|{:?}", n, n * 30, n as f32 / 7.0, SHELF), // formats
    }
}
