volatile int sink;
int total, untouched = 9;
static int scale = 3;

__attribute__((export_name("run"))) int run(int n) {
  for (int i = 0; i < n; i++) {
    total += i + 5;
    sink = i; // in the loop
  }
  scale = scale * (n + 3);
  sink = 2; // after
  return total + scale + untouched;
}
