namespace geo {

struct Point {
  int x, y;
};

// Its key function is in util.cpp, so other units only declare it.
class Shape {
public:
  virtual int area() const;
  int sides = 3;
};

template <class T> T twice(T value) {
  return value + value; // in every instantiation
}

extern volatile int sink;

__attribute__((always_inline)) inline void note(int value) {
  sink = value; // in every inlined copy
  sink = value + 1;
}

int measure(const Shape &shape, Point corner);

} // namespace geo
