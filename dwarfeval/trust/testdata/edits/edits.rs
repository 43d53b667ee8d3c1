// The comments are as in edits.c.
#[link(wasm_import_module = "env")]
extern "C" {
    fn tick();
    #[link_name = "seen"]
    fn report(value: i32);
}
#[inline(never)]
fn stop() { unsafe { tick() } }
fn seen(value: i32) { unsafe { report(value) } }

#[derive(Clone, Copy)]
struct Pair { x: i32, y: i32 }
#[derive(Clone, Copy)]
struct Triple { a: i32, b: i32, c: i32 }
static LIMIT: i32 = 2;
static mut COUNTER: i32 = 1;

#[inline(never)]
fn arguments(unit: i32, mut count: i32, pair: Pair, triple: Triple, target: &mut i32) {
    count += 1;
    stop(); seen(unit); // may: unit
    stop(); seen(count); // must: count
    stop(); seen(pair.y); // may: pair.y
    stop(); seen(triple.b); // must: triple.b
    stop(); seen(*target); // must: *target
}

#[no_mangle]
pub extern "C" fn run(n: i32) {
    let fixed = n + 1;
    let mut total = n;
    total += 1;
    let pair = Pair { x: 10, y: 20 };
    let triple = Triple { a: n, b: 2, c: 3 };
    let copy = triple;
    let list = vec![1, 2, 3];
    let array = [4, 5, 6];
    stop(); seen(fixed); // may: fixed
    stop(); seen(fixed); // may: *&fixed
    stop(); seen(total); // must: total
    stop(); seen(pair.x); // may: pair.x
    stop(); seen(if triple.c == 3 { copy.c } else { -1 }); // may: copy.c
    stop(); seen(list[1]); // must: list[1]
    stop(); seen(array[n as usize]); // must: array[1]
    stop(); seen(LIMIT); // may: LIMIT
    stop(); seen(unsafe { COUNTER }); // must: COUNTER
    let mut cell = triple.a;
    arguments(n, n, Pair { x: n, y: n }, Triple { a: n, b: n, c: n }, &mut cell);
}
