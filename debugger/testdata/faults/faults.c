#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Cell {
  int id, weight;
};

int *kept, *volatile lost, statics[4];
volatile int sink, one = 1;

static int *make(int count) {
  return calloc(count, sizeof(int)); // @make
}

static void discard(void *block) {
  free(block); // @discard
}

static int dig(int depth) { // @dig
  volatile char room[4096];
  room[0] = depth;
  return dig(depth + 1) + room[0];
}

static void leak(int count) {
  for (int i = 0; i < count; i++) lost = make(6); // @leak
  lost = 0;
}

int main(int argc, char **argv) {
  if (argc > 1) return dig(0);
  struct Cell *missing = 0;
  sink = missing->weight; // @null

  int *box = make(4);
  box[4] = 1; // @overflow
  sink = box[-1]; // @underflow
  char *label = malloc(5);
  strcpy(label, one ? "hello" : ""); // @strcpy
  discard(box + 1);
  discard(box);
  sink = box[2]; // @dangling
  discard(box);
  discard(statics);

  int *grown = realloc(kept = make(2), 400);
  sink = *kept; // @moved
  void *aligned;
  if (posix_memalign(&aligned, 256, 10) || (uintptr_t)aligned % 256) puts("misaligned");
  memset(aligned, 0xf7, 10); // The program's own bytes may look like poison.
  memset(grown, 0xf7, 400);
  sink = grown[50] + ((char *)aligned)[9];
  free(aligned);
  free(label);
  kept = grown; // @before
  leak(3);
  return 0; // @after
}
