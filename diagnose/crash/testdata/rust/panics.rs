use std::hint::black_box;

#[derive(Debug)]
#[allow(dead_code)]
enum Refusal {
    Stale { age: f64, by: String },
}

fn fetch(n: usize) -> Result<u32, Refusal> {
    if n > 3 { Err(Refusal::Stale { age: n as f64 / 4.0, by: "né".repeat(2) }) } else { Ok(1) }
}

#[no_mangle]
pub extern "C" fn fail(how: u32, n: usize) -> u32 {
    let shelf = black_box(vec![5u32, 6, 7]);
    match how {
        0 => shelf[n], // index
        1 => fetch(n).unwrap(), // unwrap
        2 => panic!("the shelf is bare"), // literal
        3 => panic!("{:>5}|{:#06x}|{:.2}|{:?}", n, n * 30, n as f32 / 7.0, shelf), // formats
        4 => { assert_eq!(shelf.len(), n, "of {}", "jars"); 0 } // assert
        5 => 70 / black_box(n as u32 - 9), // divide
        6 => std::panic::panic_any(n as u64), // any
        7 => {
            std::panic::set_hook(Box::new(|info| drop(black_box(info.to_string()))));
            shelf.get(n).copied().expect("a jar") // hooked
        }
        8 => std::process::abort(), // abort
        _ => core::arch::wasm32::unreachable(), // bare
    }
}
