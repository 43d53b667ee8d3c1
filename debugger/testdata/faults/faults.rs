use std::collections::{BTreeMap, HashMap};

static mut SEEN: u32 = 0;

#[no_mangle]
pub extern "C" fn clean() -> usize {
    let mut counts: HashMap<String, Vec<u64>> = HashMap::new();
    for n in 0..3000u64 {
        counts.entry(format!("key {}", n * 7919 % 211)).or_default().push(n);
    }
    let sorted: BTreeMap<_, _> = counts.into_iter().collect();
    let text = sorted.keys().cloned().collect::<Vec<_>>().join(", ").replace("key", "k");
    text.split(',').count() + Box::new([0u128; 5]).len()
}

#[no_mangle]
pub extern "C" fn dangle() -> u32 {
    let numbers = std::hint::black_box(vec![1u32, 2, 3]); // @vec
    let first = numbers.as_ptr();
    drop(numbers); // @drop
    unsafe {
        SEEN = std::hint::black_box(9); // @seen
        *std::hint::black_box(first) + std::ptr::read_volatile(&raw const SEEN) // @read
    }
}

#[no_mangle]
pub extern "C" fn forget() -> *mut [u8; 24] {
    std::hint::black_box(Box::leak(vec![1u8; 40].into_boxed_slice())); // @forget
    Box::into_raw(Box::new([2; 24]))
}

#[cfg(own_allocator)]
mod own {
    use std::alloc::{GlobalAlloc, Layout};

    static mut ARENA: [u64; 1 << 19] = [0; 1 << 19];
    static mut USED: usize = 0;

    struct Bump;

    unsafe impl GlobalAlloc for Bump {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            let start = (&raw mut ARENA as usize + USED).next_multiple_of(layout.align());
            USED = start + layout.size() - &raw mut ARENA as usize;
            start as *mut u8
        }

        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }

    #[global_allocator]
    static BUMP: Bump = Bump;
}
