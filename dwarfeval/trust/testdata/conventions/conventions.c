struct Flexible { int n; int rest[]; };
struct Wrapped { struct Flexible inner; };
struct Ended { int n; int none[0]; };
typedef struct { int a, b; } Pair;
union Either { int *pointer; long number; };

volatile int sink;
__attribute__((noinline)) void use(int x) { sink = x; }

#ifdef FLEXIBLE
__attribute__((noinline)) void flexible(struct Flexible v, struct Wrapped w, struct Ended e) {
  use(1);
  use(v.n + w.inner.n * e.n);
}
#endif

__attribute__((noinline)) Pair two(int k, Pair p) {
  use(k);
  use(p.a);
  use(p.b);
  return (Pair){sink, sink};
}

__attribute__((noinline)) void either(int k, union Either u) {
  use(k);
  use(*u.pointer);
}

int target = 5;

__attribute__((export_name("run"))) int run(void) {
#ifdef FLEXIBLE
  flexible((struct Flexible){sink + 42}, (struct Wrapped){{sink + 43}}, (struct Ended){sink + 44});
#endif
  sink = 0;
  Pair r = two(sink + 111, (Pair){sink + 222, sink + 333});
  either(sink, (union Either){&target});
  return r.a + r.b;
}
