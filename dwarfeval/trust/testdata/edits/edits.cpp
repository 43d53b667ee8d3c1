// The comments are as in edits.c.
extern "C" void tick();
extern "C" void seen(int);
__attribute__((noinline)) void stop() { tick(); }

struct Pair { int first, second; };
struct Counter {
  static constexpr int step = 3;
  int count = 1;
  __attribute__((noinline)) void show() const {
    stop(); seen(count); // must: count
    stop(); seen(step); // may: step
  }
};

__attribute__((export_name("run"))) void run(int n) {
  constexpr int size = 4;
  const int twice = size * 2;
  int plain = n, captured = n;
  int &alias = plain;
  const int &view = twice;
  auto [left, right] = Pair{n, n + 1};
  stop(); seen(size); // may: size
  stop(); seen(twice); // may: view
  stop(); seen(plain); // must: alias
  stop(); seen(right); // must: right
  [captured] {
    stop(); seen(captured); // must: captured
  }();
  Counter().show();
}
