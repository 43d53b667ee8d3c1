struct Left { int l = 1; };
struct Right { int r = 2; int same = 20; };
struct Both : Left, Right { int own = 3; int same = 30; };

struct Root { int root = 4; };
struct A : virtual Root { int a = 5; };
struct B : virtual Root { int b = 6; };
struct Diamond : A, B { int d = 7; };

namespace shapes {
struct Shape { virtual int sides() const { return 0; } int id = 1; };
struct Named { virtual char initial() const { return 'n'; } char tag = 't'; };
struct Square : Shape, Named { int sides() const override { return 4; } double side = 2.5; };
template <class T, unsigned N> struct Polygon : Shape { int sides() const override { return N; } T length = 9; };
enum class Colour : unsigned char { Red, Green };
enum Plain { First, Second };
int made = 12;
namespace detail { int hidden = 13; }
}
namespace {
struct Private : shapes::Shape { int sides() const override { return 1; } int mine = 8; };
int unnamed = 14;
}

struct Counter {
  static int instances;
  static constexpr int limit = 64;
  static constexpr double ratio = 0.5;
  int count = 15;
  int get(int extra) const {
    return count + extra + instances + limit * ratio; // method
  }
};
int Counter::instances = 16;

struct Copied {
  int n;
  Copied(int n) : n(n) {}
  Copied(const Copied &other) : n(other.n) {}
};

Copied pass(Copied copied, Both both) {
  Copied result(copied.n + both.own);
  return result; // pass
}

namespace shapes {
int classes() {
  Both both;
  Diamond diamond;
  B &as_b = diamond;
  Square square;
  Shape plain, *shape = &square, *just_shape = &plain, *wild = (Shape *)&both;
  Named *named = &square;
  const Shape &reference = square;
  Polygon<long, 5> pentagon;
  Private secret;
  Shape *polygon = &pentagon, *anonymous = &secret;
  int number = 17, &alias = number, &&moved = 18;
  Colour colour = Colour::Green;
  Plain second = Second;
  Counter counter;
  int Right::*member = &Right::same, Right::*no_member = nullptr;
  int (Counter::*method)(int) const = &Counter::get;
  decltype(nullptr) null = nullptr;
  char16_t unit = u'é';
  char32_t point = U'𝄞';
  const char16_t *utf16 = u"𝄞 clef";
  auto lambda = [number, &both](int x) {
    return x + number + both.own; // lambda
  };
  return counter.get(lambda(1)) + made + detail::hidden + unnamed + pass(19, both).n; // classes
}
}

int main() { return shapes::classes() == 0; }
