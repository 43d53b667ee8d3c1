#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wasm_simd128.h>

struct Player {
  char name[8];
  int health;
};
struct Flags {
  char tag;
  unsigned low : 3, high : 5;
  int count;
};

struct Player player = {"ada", 100};
struct Flags flags;
int counter, table[600], slots[40];
_Atomic long long total;
float lanes[4];
unsigned noise;

static void rename_player(const char *name) {
  memcpy(player.name, name, strlen(name) + 1); // @memcpy
}

static void bump(int *target) {
  *target += 1; // @bump
}

static int tally(int rounds) {
  int sum = 0;
  for (int i = 0; i < rounds; i++) bump(&sum); // @tally
  return sum;
}

static int reuse(int rounds) {
  int other = 50;
  for (int i = 0; i < rounds; i++) other += 2;
  return other;
}

int main(void) {
  counter = 0; // no change
  for (int i = 0; i < 6; i++) counter += 10; // @counter
  rename_player("ada lovelace");
  flags.low = 5;
  flags.high = 9; // @high
  memset(&flags.tag, 1, 3); // @dirty
  table[517] = 7; // @table
  for (int i = 0; i < 40; i += 2) slots[i] = i + 1; // @slots
  atomic_fetch_add(&total, 1LL << 40); // @atomic
  wasm_v128_store(lanes, wasm_f32x4_splat(0.5f)); // @vector
  while (!noise) getentropy(&noise, sizeof noise); // @entropy
  int *cell = calloc(1, sizeof *cell);
  bump(cell); // @heap
  bump(cell);
  free(cell);
  printf("%d %d %d\n", tally(2), reuse(3), tally(3));
  return 0;
}
