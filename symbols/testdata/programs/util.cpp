#include "shapes.h"

namespace geo {

volatile int sink;
int never_used = 7;

int Shape::area() const { return sides * sink; }

int removed(int n) { // the linker drops this
  return n * never_used;
}

int measure(const Shape &shape, Point corner) { // opens measure
  note(corner.x); // only calls an inlined function
  return shape.area() + twice(corner.y);
}

} // namespace geo
