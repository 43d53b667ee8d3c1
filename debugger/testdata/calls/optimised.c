#include <stdio.h>
#include <wasm_simd128.h>
#define KEPT __attribute__((noinline))

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
KEPT void nap(void) { emscripten_sleep(1); }
#else
void nap(void) {}
#endif

typedef struct { int a, b, c; } Triple;
volatile int base = 6;

KEPT Triple triple(int a) { return (Triple){a, a + 1, base}; }
KEPT int sum(Triple t) { return t.a + t.b + t.c; }
KEPT static int small(int n) { return n + base; }
KEPT static int scaled(int n, int by) { return n * by + base; }
KEPT void report(int total) { printf("total %d\n", total); }

KEPT int lanes(int n) {
  volatile v128_t all = wasm_i32x4_splat(n);
  return wasm_i32x4_extract_lane(wasm_i32x4_add(all, all), 1);
}

int main(int argc, char **argv) {
  nap();
  report(lanes(argc) + sum(triple(argc)) + small(argc & 3) + scaled(argc, 3));
}
//? sum(triple(2)) => 11
//? small(2) => 8 (uncertain: small may be optimised for the calls that the program makes)
//? scaled(2, 5) => !does not fit its prototype
