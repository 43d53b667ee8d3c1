#include <string>

#define CALLED __attribute__((noinline))

struct Point { int x; double y; };
struct Metres { float value; };
struct Shape {
  virtual int sides() const { return 0; }
  virtual Point corner() const { return {}; }
};
struct Square : Shape {
  int sides() const override { return 4; }
  Point corner() const override { return {9, 0.5}; }
};

volatile int seed = 3;
int counter = 41;
Square square;
Shape *volatile shape = &square;

CALLED signed char narrow(int n) { return -n; }
CALLED long long wide(int n) { return -(1LL << 40) * n; }
CALLED __int128 huge(int n) { return (__int128)n << 64; }
CALLED Metres length(int n) { return {n * 0.25f}; }
CALLED Point point(int n) { return {n, n * 1.5}; }
CALLED int &shared() { return counter; }
CALLED void nothing() { seed = seed; }
CALLED std::string label(int n) { return std::string(n * 10, 'a'); }
CALLED int measure(std::string text) { return text.replace(0, 4, "zzzz").size(); }
CALLED int down(int n) { return n ? down(n - 1) * seed + 1 : 0; }

int main() {
  long long sum = narrow(seed) + wide(seed);              // @scalars
  sum += huge(seed) >> 64;                                // @huge
  sum += length(seed).value + point(seed).y;              // @structs
  shared() += 1, nothing();                               // @reference
  sum += shape->sides() + shape->corner().x;              // @virtual
  sum += measure(label(seed));                            // @string
  sum += seed > 5 ? narrow(seed) : down(seed);            // @branch
  for (int i = 0; i < seed * 100; i++) sum += narrow(i);  // @loop
  return sum == 0;                                        // @end
}
