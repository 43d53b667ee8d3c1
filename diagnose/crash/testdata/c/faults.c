#include <alloca.h>
#include <assert.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

static volatile int sink;
static void *volatile escape;

APART static int twice(int n) { return 2 * n + sink; }
static int (*volatile table[])(int, int) = {0, (int (*)(int, int))twice, (int (*)(int, int))0x7777};
APART int call(int which) {
  return table[which](3, 4) + 1; // call
}

struct crate { int id; short weights[4]; };
APART int load(struct crate *wild) {
  return wild->weights[2]; // load
}
APART void store(double *wild, int slot) {
  wild[slot] = sink; // store
}

APART int dig(int depth) {
  char pad[4096];
  escape = pad;
  pad[0] = (char)depth;
  return dig(depth + 1) + pad[sink];
}
APART int grab(int size) {
  char *room = alloca(size);
  escape = room;
  room[sink] = 1;
  return twice(room[1]);
}

APART void check(int level) {
  assert(level < 3 && "too high"); // assert
}
extern int absent(int) __attribute__((weak));

__attribute__((export_name("fail"))) int fail(int how, int n) {
  switch (how) {
  case 0: case 1: case 2: return call(how);
  case 3: return load((struct crate *)(0x7ffffff0 + sink));
  case 4: store((double *)(0x40000000 + sink), n); break;
  case 5: return dig(0);
  case 6: return grab(n * 1000000);
  case 7: check(n); break;
  case 8: abort(); // abort
  case 9: return 70 / (n - 9); // divide
  case 10: __builtin_verbose_trap("pantry", "the lid is stuck"); // verbose
  case 11: return absent(n);
  }
  return 0;
}
