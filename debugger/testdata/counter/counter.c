#include <stdio.h>
#include <stdlib.h>

struct Node {
  int key;
  struct Node *next;
};

struct Node last = {7, 0};
int total;

__attribute__((constructor)) static void prepare(void) {
  total = 0; // @prepare
}

void visit(int i, struct Node *node) {
  // @comment
  total += i; // @visit
  total += 0; total -= 0; // @two
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 10; // @main
  for (int i = 0; rounds < 0 || i < rounds; i++) // @loop
    visit(i, &last); // @call
  printf("total %d\n", total);
  return 0;
}

int scalars(int a, long long b, float c, double d) {
  int e = a + 1, f = a + 2, g = a + 3, h = a + 4, i = a + 5, j = a + 6, k = a + 7, l = a + 8;
  short m = 9, n = 10, o = 11, p = 12;
  double q = d * 2, r = -0.0, s = 1.0 / 0.0;
  long long t = b * 2;
  return e + f + g + h + i + j + k + l + m + n + o + p + (q + r > s) + (t > c); // @scalars
}
