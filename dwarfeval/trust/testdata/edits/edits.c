// At each stop the test assigns 77 to the expression in the comment, and the program then
// reports that object. An edit marked "must" has to be accepted in an unoptimised build.
void tick(void);
void seen(int);
__attribute__((noinline)) void stop(void) { tick(); }

struct Point { int x, y, z; };
int counter = 1;
const int limit = 2;
const struct Point origin = {1, 2, 3};

__attribute__((noinline)) void arguments(int n, const int fixed, struct Point p, int *target) {
  stop(); seen(n); // must: n
  stop(); seen(fixed); // must: fixed
  stop(); seen(p.y); // must: p.y
  int before = *target;
  stop(); seen(*target); // must: *target
  counter = before;
}

__attribute__((export_name("run"))) void run(int n) {
  int plain = n + 1, list[3] = {1, 2, 3};
  volatile int port = 4;
  const int folded = 5, again = 6, computed = n * 3;
  const struct Point corner = {1, 2, 3};
  const int *alias = &again;
  static const int table = 8;
  stop(); seen(plain); // must: plain
  stop(); seen(list[n]); // must: list[1]
  stop(); seen(port); // must: port
  stop(); seen(folded); // may: folded
  stop(); seen(again); // may: *alias
  stop(); seen(again); // may: *(int *)&again
  stop(); seen(computed); // must: computed
  stop(); seen(corner.x ? corner.y : 0); // may: corner.y
  stop(); seen(table); // may: table
  stop(); seen(counter); // must: counter
  stop(); seen(limit); // may: limit
  stop(); seen(origin.z); // may: origin.z
  int cell = n;
  arguments(n, n + 1, (struct Point){n, n, n}, &cell);
}
