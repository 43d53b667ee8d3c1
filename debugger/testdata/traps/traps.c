#include <assert.h>
#include <stdlib.h>
#include <string.h>

int divide(int top, int bottom) {
  return top / bottom; // @divide
}

int load(int *wild) {
  return *wild; // @load
}

void check(int level) {
  assert(level < 3); // @assert
}

void quit(int why) {
  abort(); // @abort
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "divide")) return divide(12, argc - 2);
  if (!strcmp(argv[1], "load")) return load((int *)0xfffffff0);
  if (!strcmp(argv[1], "assert")) check(5);
  if (!strcmp(argv[1], "abort")) quit(6);
  return 0;
}
