// For wasm64, where there is no C library: it brings an allocator of its own.
typedef unsigned long size_t;

static _Alignas(16) char arena[1 << 16];
static size_t used;
long long counts[4];

void *malloc(size_t size) { // @make
  used += (size + 15) & ~15ul;
  return arena + used - ((size + 15) & ~15ul);
}

void free(void *block) {} // @drop

__attribute__((export_name("go"))) int go(void) {
  counts[2] = 1ll << 40; // @store
  __builtin_memset(counts, 1, sizeof counts / 2 + used + 1); // @fill
  long *cell = malloc(sizeof *cell);
  free(cell);
  return *cell == 7; // @read
}
