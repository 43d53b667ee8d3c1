#include <emscripten.h>

struct Span { int from, to; };

static int nap(int turn, struct Span used, struct Span done) {
  int before = turn * 10 + done.to;
  emscripten_sleep(1);
  int after = before + used.from; // woken
  return after;
}

int main(void) {
  int total = 0;
  for (int i = 0; i < 2; i++) {
    int got = nap(i, (struct Span){1, 2}, (struct Span){3, 100});
    total += got;
  }
  return total - 212;
}
