#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace geo {
struct Vec {
  float x, y;
  float dot(const Vec &other) const { return x * other.x + y * other.y; }
  Vec scaled(float by) const { return {x * by, y * by}; }
  static Vec unit() { return {1, 0}; }
};
int pick(int) { return 1; }
int pick(double) { return 2; }
int pick(const char *) { return 3; }
int pick(const Vec &) { return 4; }
int pick(long long) { return 5; }
} // namespace geo

struct Named {
  int id = 7;
  virtual std::string name() const { return "thing"; }
  int tag() const { return id; }
};
struct Shape {
  virtual float area() const = 0;
  virtual ~Shape() = default;
};
struct Box : Named, Shape {
  geo::Vec corner{3, 4};
  std::string name() const override { return "a box with a name that is too long to be short"; }
  float area() const override {
    return corner.x * corner.y; // @area
  }
  const geo::Vec &position() const { return corner; }
  geo::Vec &position() { return corner; }
  int size() const { return 11; }
  void grow(float by) { corner.x += by; }
};

template <class T> T doubled(T value) { return value + value; }
void reset(int &n) { n = 0; }
int length(std::string text) { return text.size(); }
float measure(const Shape *shape) { return shape->area(); }
std::map<int, int> table() { return {{1, 2}, {3, 4}}; }
#if __cpp_exceptions
int risky(int n) { if (n) throw n; return 0; }
int careful(int n) { try { return risky(n); } catch (int caught) { return -caught; } }
#endif

int main() {
  auto box = std::make_unique<Box>();
  Shape *shape = box.get();
  const Box &view = *box;
  geo::Vec v = geo::Vec::unit().scaled(2);
  std::string text = view.name();
  std::vector<int> list{1, 2};
  int n = geo::pick(1) + geo::pick(1.0) + geo::pick("") + geo::pick(v) + doubled(1) + doubled(1.0) + v.dot(v);
  auto plus = [&](int more) { return n + more; };
  n += 0 * (view.position().x + view.size() + view.tag() + length("") + table().size() + plus(0));
  list.push_back(3);
  box->grow(0);
  int spare;
  reset(spare);
#if __cpp_exceptions
  careful(0);
#endif
  float area = measure(shape); // @main
  std::printf("area %g, n %d\n", area, n);
}
//? box->position() => {x: 3, y: 4}
//? box->position().scaled(2).dot(v) => 12
//? geo::Vec::unit().x => 1
//? shape->area() => 12
//? measure(&view) => 12
//? box->name() => "a box with a name that is too long to be short"
//? box->Named::name() => "thing"
//? view.name().size() => 46
//? shape->tag() => 7
//? box->size() + list.size() => 14
//? table() => {1: 2, 3: 4}
//? geo::pick('a') * 1000 + geo::pick(1.5f) * 100 + geo::pick("x") * 10 + pick(v) => 1234
//? geo::pick(1LL) => !the module has no code for it
//? geo::pick(1u) => !ambiguous
//? doubled(4) + doubled(0.25) + doubled<int>(1.5) => 10.5
//? doubled(1.5f) => !fit none of
//? plus(1) => 19
//? length(text) => !may own memory
//? length(view.name()) => 46
//? reset(1) => !does not fit
//? reset(n) => void
//? list.push_back(9) => void
//? list => [1, 2, 3, 9]
//? box->grow(1) => void
//? box->fly() => !has no method fly
