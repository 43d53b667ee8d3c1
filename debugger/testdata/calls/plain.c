// A comment that starts with "//?" is an expression and its value, or after "!" a part of its error.
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { float x, y; } Vec;
typedef struct { double metres; } Length;
struct node { int key; struct node *next; };
enum color { RED, GREEN };

int count = 3;
volatile int zero;

int add(int a, int b) { return a + b; }
long long mix(signed char a, unsigned short b, long long c, float d, double e) { return a + b + c + (long long)(d * e); }
__int128 square(__int128 n) { return n * n; }
int is_green(enum color c) { return c == GREEN; }
Vec vec(float x, float y) { return (Vec){x, y}; }
float dot(Vec a, Vec b) { a.x *= b.x; return a.x + a.y * b.y; }
Length twice(Length l) { return (Length){2 * l.metres}; }
int total(const struct node *n) { return n ? n->key + total(n->next) : 0; }
void dump(const struct node *n) { printf("node %d\n", n->key); }
int bump(void) { return ++count; }
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
char *shout(const char *text) { char *copy = strdup(text); copy[0] -= 32; return copy; }
int big(int size) { char *block = calloc(size, 1); block[size - 1] = 7; int last = block[size - 1]; free(block); return last; }
int apply(int (*f)(int, int), int n) { return f(n, n); }
int (*operation)(int, int) = add;

double sum(int n, ...) {
  va_list rest;
  va_start(rest, n);
  double all = 0;
  while (n--) all += n % 2 ? va_arg(rest, int) : va_arg(rest, double);
  va_end(rest);
  return all;
}

int divide(int by) { count = 99; return 12 / by; }
int noisy(int by) { count = 99; puts("noisy"); return 12 / by; }
int wild(int *p) { count = 99; return *p; }
int dive(int depth) { volatile char pad[64]; pad[0] = count = 99; return dive(depth + 1) + pad[0]; }
int check(int n) { count = 99; assert(n > 0); return n; }
int exists(const char *path) { return fopen(path, "r") != 0; }
void quit(void) { exit(4); }
void spin(void) { for (;;) count++; }
int unused(void) { return 1; }

int leaf(int seed) {
  struct node last = {seed, 0}, first = {2, &last};
  Vec v = {1.5f, -2};
  Length l = {0.25};
  return first.key + last.key + (int)(v.x * 2) + (int)(l.metres * 4); // @leaf
}
//? add(seed, 2) * 2 => 84
//? mix(-1, 65535, 1LL << 40, 1.5f, 2) => 1099511693313
//? square(1LL << 40) => 1208925819614629174706176
//? is_green(GREEN) => 1
//? vec(1, 2) => {x: 1, y: 2}
//? dot(v, vec(2, 3)) + dot(vec(1, 1), vec(4, 5)) => 6
//? v => {x: 1.5, y: -2}
//? twice(twice(l)).metres => 1
//? total(&first) => 42
//? dump(first.next) => void
//? shout("hello") => "Hello"
//? big(3000000) => 7
//? sum(2, 3, 0.5f) => 3.5
//? operation(1, 2) + (*operation)(3, 4) => 10
//? apply(add, 4) + apply(operation, 1) => 10
//? fib(20) => 6765
//? 0 && bump() || (seed ? 1 : bump()) || bump() => true
//? sizeof(bump()) => 4
//? count => 3
//? bump() == 4 && count == 4 => true
//? divide(0) => !it trapped (divide by zero); its writes
//? noisy(0) => !it trapped (divide by zero); its writes
//? wild((int *)0x7ffffff0) => !it trapped (memory access out of bounds)
//? add(1) => !add(int, int) does not take 1 arguments
//? total(v) => !does not fit parameter 1
//? unused() => !the module has no code for it
//? nothing() => !no function named nothing

int main(void) {
  void *volatile kept[] = {mix, square, is_green, vec, dot, twice, total, dump, bump, fib, shout, big, apply, sum, divide, noisy, wild, dive, check, exists, quit, spin};
  int result = leaf(40) + operation(zero, zero) + exists("/a");
  printf("result %d, then %d\n", result, fib(10)); // @after
  return kept[zero] == 0;
}
