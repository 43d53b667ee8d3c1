#include <stdio.h>
#include <stdlib.h>

volatile int seed = 3;
int numbers[] = {2, 1};
unsigned char field[1 << 22];

static inline __attribute__((always_inline)) int twice(int n) {
  int doubled = n * seed; // @twice
  return doubled - n;     // @twice-return
}

__attribute__((noinline)) int add(int a, int b) {
  int sum = a + b; // @add
  return sum;      // @add-return
}

__attribute__((noinline)) int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); } // @factorial

__attribute__((noinline)) int descend(int depth) {
  int below = 0;                // @descend
  if (depth > 0)                // @descend-if
    below = descend(depth - 1); // @descend-call
  return below + 1;             // @descend-return
}

static int compare(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b; // @compare
}

int main(void) {
  int total = add(seed, 4);                // @main-add
  total += twice(total);                   // @main-twice
  printf("total %d\n", total);             // @main-printf
  total += factorial(4);                   // @main-factorial
  total += descend(3);                     // @main-descend
  qsort(numbers, 2, sizeof(int), compare); // @main-qsort
  for (unsigned i = 0; i < sizeof field; i++) field[i] = i * seed; // @main-loop
  total += field[5];                       // @main-after
  return total == 64 ? 0 : 9;              // @main-return
}
