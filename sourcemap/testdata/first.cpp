#include "sum.h"
int first(int *p, int n) { return sum(p, n); }
int after(int n) { return n * 3; }
