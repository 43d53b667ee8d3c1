#define KEPT __attribute__((noinline))
void use(long long), mark(void);
int next(void);

struct Pair { int a, b; };
struct Big { char tag; double amount; short count; };

KEPT double by_value(struct Big big) {
  return big.amount * big.count + big.tag; // by value
}

KEPT int reused(int x) {
  use(x); // still there
  int y = x * next();
  use(y);
  mark(); // reused by a variable
  return y;
}

KEPT int temporary(int x) {
  use(x);
  return next() * (
    mark(), // reused by a temporary
    7) + next();
}

KEPT void derived(long long x) {
  use(x);
  use(x * 3);
  mark(); // reused by a temporary made from it
  use(x * 3);
}

KEPT void branches(long long x) {
  use(x);
  if (next()) {
    x += next();
    mark(); // perhaps its own update
  }
  use(x);
}

KEPT int computed(int x) {
  use(x);
  int after = x + 1;
  mark(); // computed
  return x;
}

KEPT int hoisted(void) {
  signed char small = next();
  mark(); // assignment hoisted
  small += 75;
  mark();
  return small % 5;
}

KEPT long long sunk(long long total) {
  total += 845;
  mark(); // assignment sunk
  return total * total + next() * total;
}

KEPT void dropped(int x) {
  int flags = 0;
  use(x);
  if (next()) x = 5, flags = 8;
  mark(); // assignments dropped
}

KEPT int cancelled(int x, int y) {
  mark();
  x += y;
  mark(); // assignment cancelled
  return x - y;
}

static inline int inner(int doubled) {
  const int answer = 42;
  mark(); // inlined
  return doubled + answer;
}

KEPT int pieces(void) {
  struct Pair whole = {next(), next()}, half = {next(), next()};
  mark(); // pieces
  use(whole.a), use(whole.b), use(half.b);
  return inner(half.b) + whole.a;
}

KEPT void wide(__int128 integer, long double real) {
  use(integer >> 70 ^ integer ^ (long long)real); // wide
}

int main(void) {
  volatile int one = 1;
  use(by_value((struct Big){'A', 2.5 * one, -7}));
  use(reused(3 * one));
  use(temporary(4 * one));
  derived(5 * one);
  branches(5 * one);
  use(computed(6 * one));
  use(hoisted());
  use(sunk(50 * one));
  dropped(4 * one);
  use(cancelled(4 * one, 3 * one));
  use(pieces());
  wide(-((__int128)one << 100), 0.1L * one);
}
