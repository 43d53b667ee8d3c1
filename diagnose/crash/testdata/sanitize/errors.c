#include <stdlib.h>
#include <string.h>

static int peek(int *box, int slot) {
  return box[slot]; // peek
}

int main(int argc, char **argv) {
  int slot = atoi(argv[2]), few[4] = {0};
  int *box = calloc(4, sizeof *box);
  switch (argv[1][0]) {
  case 'f': free(box); return peek(box, slot);
  case 'h': return peek(box, slot);
  case 's': few[slot] = 1; break; // stack
  case 'd': free(box); free(box); break; // double
  case 'o': return (0x7ffffffc + slot) & 0; // overflow
  case 'm': return *(int *)((char *)box + slot) & 0; // misaligned
  case 'l': box = 0; return 0;
  }
  free(box);
  return 0;
}
