// Optimised, this has no prologue: its line starts at the first instruction that the module runs.
__attribute__((export_name("run"))) int run(int rounds) {
  return rounds * 7; // only line
}
