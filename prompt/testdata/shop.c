#include <stdio.h>
#include <stdlib.h>

struct Item { char code; int cents; };
int total, squares[150];
const char *owner = "Zo\xc3\xab\x1b[31m";

int price(struct Item item, int count) {
  int sum = item.cents * count;
  return sum;
}

void sell(struct Item *item, int count) {
  total += price(*item, count);
  printf("sold %d\n", count);
}

int main(int argc, char **argv) {
  struct Item item = {'K', 250};
  for (int i = 0; i < 150; i++) squares[i] = i * i;
  for (int count = 1; count <= 3; count++)
    sell(&item, count);
  printf("total %d", total + !owner);
  if (argc > 1 && argv[1][0] == 'a') fflush(stdout), abort();
  if (argc > 1 && argv[1][0] == 's') for (volatile int spins = 0;;) spins++;
  if (argc > 1 && argv[1][0] == 'r') {
    char name[32];
    printf("\nname? ");
    fflush(stdout);
    while (scanf("%31s", name) == 1) printf("hello %s\n", name);
  }
  return 0;
}
