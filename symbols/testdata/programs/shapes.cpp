#include "shapes.h"

static __attribute__((noinline)) int total(int count) {
  int sum = 0;

  // a comment above the loop
  for (int i = 0; i < count; i++) { // the loop
    geo::note(i);
    sum += geo::sink; sum ^= geo::sink; // two statements
  }
  return sum;
}

int main() {
  geo::Shape shape;
  int sum = total(geo::sink) + geo::twice(1.5 * geo::sink);
  return geo::measure(shape, {sum, 2});
}
