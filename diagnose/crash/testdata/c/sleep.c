#include <emscripten.h>

static int descend(int depth) {
  if (depth == 0) emscripten_sleep(1);
  return depth == 0 ? 0 : depth + descend(depth - 1);
}

int main(void) { return descend(20); }
