// Objects of each kind that C's expressions can reach.
#include <stdint.h>

enum Color { RED, GREEN = 7, BLUE };
typedef struct { short x, y; } Point;
struct Node { int value; struct Node *next; };
struct Shape { unsigned sides : 3; int tilt : 5; union { int id; float scale; }; Point corners[2]; char name[8]; };
struct Twice { int tag; };
typedef double Twice;

int counter = 3;
static struct Node tail = {2, 0}, head = {1, &tail};

__attribute__((noinline)) void mark(void *object) { __asm__ volatile("" : : "r"(object) : "memory"); }

int objects(Point by_value, int n) {
  enum Color color = GREEN;
  int numbers[6] = {0, 10, 20, 30, 40, 50}, grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, *p = numbers;
  int sized[n];
  sized[0] = sized[1] = sized[2] = 9;
  struct Shape shape = {5, -3, {42}, {{1, 2}, {3, 4}}, "box"};
  struct Node *list = &head;
  void *opaque = list;
  const char *greeting = "héllo", *nothing = 0;
  uint8_t bytes[4] = {'a', 'b', 0, 200};
  struct Twice tagged = {8};
  Twice aliased = 1.5;
  long double third = 1.0L / 3;
  int größe = 4, or = 1;
  void (*callback)(void *) = mark;
  {
    int n = 100;
    mark(&n); // objects
  }
  return by_value.x + shape.sides + numbers[1]; // assigned
}

int main(void) { return objects((Point){7, -7}, counter) == 0; }
