// Traps of two kinds, chosen by the argument of run.

int divide(int a, int b) {
  return a / b; // divides
}

int peek(int *p) {
  return *p; // peeks
}

__attribute__((export_name("run"))) int run(int rounds) {
  if (rounds == 2)
    return divide(1, 0);
  if (rounds == 3)
    return peek((int *)0x7ffffff0);
  if (rounds == 4)
    return -1; // never
  return divide(6, 2);
}
