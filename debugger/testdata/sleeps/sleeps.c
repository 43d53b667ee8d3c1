#include <emscripten.h>
#include <stdio.h>

int odd, even;

__attribute__((noinline)) int nap(int turn, int base) {
  int before = turn * 10 + base; // @before
  emscripten_sleep(1);           // @sleep
  int after = before + 1;        // @after
  return after;                  // @nap-return
}

__attribute__((noinline)) int nest(int depth) {
  if (depth == 0) return nap(0, 0); // @bottom
  int inner = nest(depth - 1); // @nest
  return inner + depth;        // @nest-return
}

int main(void) {
  int total = 0;                // @main
  for (int i = 0; i < 3; i++) { // @for
    total += nap(i, 100);       // @call
    if (i % 2) {                // @if
      odd += nap(0, 0);         // @odd
    } else {
      even++; // @even
    }
  }
  emscripten_sleep(1);   // @last-sleep
  total += nest(2);      // @nested
  printf("%d\n", total); // @print
  return 0;
}
