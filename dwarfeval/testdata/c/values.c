#include <complex.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum State { Idle, Busy, Done = 7, Failed = -1 };
enum Access { Read = 1, Write = 2, Execute = 4 };
struct Bits { unsigned a : 3; int b : 4; unsigned c : 1; unsigned d : 12; };
struct __attribute__((packed)) Packed { char tag; long long wide : 61; enum State state : 4; bool on : 1; };
struct Padded { char tag; double amount; short count; };
struct Single { float only; };
struct Nothing {};
union Either { int whole; unsigned char bytes[4]; };
struct Twice { union { int a; float b; }; union { short c; char d; }; struct { int e; }; };
struct Node { int value; struct Node *next; };
struct Message { int length; short body[]; };
struct Deep { struct { struct { struct { int x; } c; } b; } a; };
struct Opaque;
typedef float Floats __attribute__((vector_size(16)));
typedef int (*Operation)(int, int);

struct Opaque *make_opaque(void);
int total = 100;
static const char *greeting = "héllo";
_Thread_local int mine = 11;
int unused_global = 5;
extern int elsewhere;

static int add(int a, int b) { return a + b; }

int scalars(void) {
  signed char small = -5;
  unsigned char byte = 200;
  char letter = 'K', newline = '\n';
  int8_t tiny = -5;
  bool yes = true;
  short negative = -41;
  unsigned long long huge = 18446744073709551615ull;
  __int128 wide = -((__int128)1 << 100);
  unsigned __int128 widest = ~(unsigned __int128)0;
  _BitInt(37) odd = -3;
  float fraction = 0.15625f, tenth = 0.1f;
  double whole = 1e6, large = 1e300, minus_zero = -0.0, nan = __builtin_nan(""), infinite = -__builtin_inf();
  long double precise = 0.1L, third = 1.0L / 3, vast = 1e4000L;
  __fp16 half = 0.1f;
  double complex z = 1.5 - 2.0 * I;
  Floats lanes = {1, 2.5f, 3, 4};
  enum State state = Busy, failed = Failed, stray = 3;
  enum Access access = Read | Execute, unknown_bit = Write | 16;
  wchar_t snowman = L'☃';
  Operation operation = add, no_operation = 0;
  return operation(total, mine) + *greeting + elsewhere; // scalars
}

int aggregates(int rows, int columns) {
  static int calls = 3;
  struct Bits bits = {5, -3, 1, 1000};
  struct Packed packed = {'p', -1234567890123, Failed, true};
  union Either either = {0x04030201};
  struct Twice twice = {.a = 1065353216, .c = 66, .e = 9};
  int matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int many[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  char name[8] = "ab\"\t", full[2] = {'o', 'k'};
  unsigned char raw[3] = {0, 255, 65};
  const char *text = "a\xff" "b", *no_text = 0, *wild = (char *)0xfffffff0;
  const wchar_t *wide_text = L"wide ☃";
  char *endless = memset(calloc(100001, 1), 'x', 100000);
  struct Node last = {2, 0}, first = {1, &last}, cycle = {3, &cycle};
  struct Message *message = malloc(sizeof *message + 4);
  message->length = 2, message->body[0] = 7, message->body[1] = 8;
  struct Deep deep = {{{{1}}}};
  struct Opaque *opaque = make_opaque();
  int line[columns], table[rows][columns];
  for (int c = 0; c < columns; c++) {
    line[c] = c;
    for (int r = 0; r < rows; r++) table[r][c] = 10 * r + c;
  }
  int total = 1;
  {
    int total = 2;
    return total + calls; // aggregates
  }
}

int by_value(struct Padded padded, union Either either, struct Single single, struct Nothing nothing, bool flag) {
  int sum = padded.count + either.whole; // by value
  return sum + single.only + flag;
}

int main(void) {
  struct Padded padded = {'A', 2.5, -7};
  scalars();
  aggregates(2, 3);
  by_value(padded, (union Either){9}, (struct Single){0.5f}, (struct Nothing){}, true);
  return 0;
}
