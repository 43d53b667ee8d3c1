#include <stdio.h>

__attribute__((noinline)) int share(int a, int b) {
  int q = a / b;
  printf("q=%d\n", q);
  return q + 1;
}

int main(int argc, char **argv) {
  int total = 0;
  for (int i = 2; i >= 0; i--)
    total += share(argc + 10, i);
  return total;
}
