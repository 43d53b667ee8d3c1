fn apply<T: Copy>(value: T, change: impl Fn(T) -> T) -> T {
    change(value) // @apply
}

#[no_mangle]
pub extern "C" fn closures(step: i32) -> i32 {
    let add = |n: i32| {
        n + step // @closure
    };
    let small = apply(1u8, |n| n + 1); // @first
    let sum: i32 = [10, 20].into_iter().map(add).sum(); // @sum
    apply(sum, add) + small as i32 // @last
}

#[no_mangle]
pub extern "C" fn pick(index: usize) -> i32 {
    let primes = [2, 3, 5];
    primes[index] // @pick
}
