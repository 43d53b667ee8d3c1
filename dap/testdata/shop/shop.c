#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Order {
  char grade;
  double weight;
  unsigned char count;
};

int till = 100;
int squares[1000];
volatile int spinning = 1;

static inline __attribute__((always_inline)) int doubled(int n) {
  return 2 * n; // @doubled
}

int sell(struct Order order, int price) {
  int cost = order.count * price; // @cost
  till += doubled(cost);          // @till
  return cost;                    // @return
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  for (int i = 0; i < 1000; i++) squares[i] = i * i;
  assert(strcmp(mode, "assert") != 0); // @assert
  if (!strcmp(mode, "spin")) {
    puts("spinning");
    while (spinning) {}
  }
  if (!strcmp(mode, "heap")) {
    int *freed = malloc(8); // @malloc
    free(freed);
    till = freed[1]; // @freed
    for (int i = 0; i < 2; i++) strdup("lost");
  }
  char line[32];
  if (fgets(line, sizeof line, stdin)) printf("%s read %s", getenv("WHO"), line);
  // @comment
  for (int i = 1; i <= 3; i++) {
    struct Order order = {'A', 2.5, i}, *last = &order;
    sell(*last, 10); // @sell
  }
  printf("till %d\n", till);
  return till == 220 ? 0 : 3;
}
