#include "sum.h"
int first(int *, int), after(int);
int main(int n, char **) {
  int x[3] = {n, 2, 3};
  return sum(x, n) + first(x, 2) + after(n);
}
