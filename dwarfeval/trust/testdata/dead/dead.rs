#![allow(unused)]
use std::hint::black_box;

#[derive(Clone, Copy)]
struct Big { a: u32, b: u32, c: u32, d: u32, e: u32 }

static mut SINK: u32 = 0;

#[inline(never)]
fn probe(x: u32) { unsafe { (&raw mut SINK).write_volatile(x) } }

#[inline(never)]
fn eat(mut b: Big) -> u32 {
    b.a = 999;
    probe(black_box(&mut b).a); // eating
    b.a
}

#[inline(never)]
fn look(b: &Big) -> u32 { b.a + b.b + b.c + b.d + b.e }

#[inline(never)]
fn fresh(n: u32) -> Big { Big { a: n, b: n, c: n, d: n, e: n } }

#[inline(never)]
fn given_away(n: u32) {
    let big = Big { a: n, b: 20, c: 30, d: 40, e: 50 };
    let r = eat(big);
    probe(r); // given away
}

#[inline(never)]
fn stored(n: u32) {
    let mut m = Big { a: n, b: 1, c: 1, d: 1, e: 1 };
    let s = look(&m);
    probe(s); // read again
    probe(look(&m) + 1);
    black_box(&m);
    m = Big { a: n, b: 1, c: 1, d: 1, e: 1 };
    let s = look(&m);
    m.a = 77;
    probe(s); // dead store
}

#[inline(never)]
fn replaced(n: u32) {
    let mut m = Big { a: n, b: 1, c: 1, d: 1, e: 1 };
    let s = look(&m);
    m.a = 77;
    probe(s); // to be replaced
    m = fresh(s);
    probe(look(&m));
}

#[inline(never)]
fn cleared(n: u32) {
    let mut v = vec![1, 2, 3];
    v.push(n);
    probe(v[3]);
    v.clear();
    probe(n); // cleared
}

#[no_mangle]
pub extern "C" fn run() {
    given_away(black_box(2));
    stored(black_box(2));
    replaced(black_box(2));
    cleared(black_box(2));
}
