#include <stdarg.h>
#define KEPT __attribute__((noinline))

volatile long long seen;
KEPT void use(long long x) { seen = x; }
KEPT int next(void) { return ++seen; }

struct Big { char tag; double amount; int unread; short count; };
struct Single { double only; };
struct Empty {};

KEPT int plain(int x, double y, signed char z) {
  return x * y + z; // plain
}

KEPT struct Big shifted(struct Empty empty, __int128 wide, struct Single single, int last) {
  return (struct Big){wide >> 64, single.only, last, wide}; // shifted
}

KEPT double members(struct Big big) {
  return big.amount * big.count + big.tag; // members
}

KEPT int variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  return va_arg(list, int) * count; // variadic
}

KEPT int ignores(int unused, int used) {
  return used * 3; // ignores
}

KEPT int forwards(int handed_on, int used) {
  return ignores(handed_on, used) + 1; // forwards
}

static KEPT int narrowed(int dropped, int kept) {
  return kept * 5; // narrowed
}

KEPT int overwritten(int x) {
  int y = x * next(); // not yet overwritten
  use(y);
  next(); // overwritten
  return y;
}

KEPT int halves(int n) {
  do {
    use(n); // loop
    n /= 2;
  } while (n > 2);
  return n;
}

int main(void) {
  volatile int one = 1;
  use(plain(7 * one, 2.5 * one, -5 * one));
  struct Big big = shifted((struct Empty){}, ((__int128)65 << 64) + 3 * one, (struct Single){1.5 * one}, 9 * one);
  use(members(big));
  use(variadic(2 * one, 8));
  use(forwards(next(), 4 * one));
  use(narrowed(next(), 6 * one));
  use(overwritten(3 * one));
  use(halves(4 * one));
}
