// Classes, namespaces and libc++ containers for C++'s expressions to reach.
#include <atomic>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace geo {
enum class Axis : unsigned char { X, Y = 4 };
enum Plain { One = 1 };
struct Point { int x, y; };
int origin = 11;
template <class T> struct Box { T item; static inline int made = 2; };
} // namespace geo

struct Named { const char *name = "base"; virtual ~Named() {} };
struct Sized { int size = 6; virtual int kind() { return 0; } };

struct Room : Named, Sized {
  int floor = 3;
  int &alias = floor;
  static constexpr int limit = 40;
  std::vector<int> doors{3, 1, 4};

  int visit(const geo::Point &where) {
    using namespace geo;
    Axis axis = Axis::Y;
    Plain plain = One;
    Box<Box<int>> nested{{5}};
    Box<int>::made += origin;
    Sized *sized = this, *no_sized = nullptr;
    std::string word = "a string too long to be kept inline", same = word;
    std::vector<Point> points{{1, 2}, {3, 4}};
    std::vector<int> none;
    std::vector<bool> flags{true, false};
    std::deque<int> queue{7, 8, 9};
    std::list<int> chain{4, 5, 6};
    std::map<int, std::string> names{{2, "cellar"}};
    std::map<Axis, int> along{{Axis::Y, 12}};
    std::unordered_map<std::string, Point> places{{"home", {8, 9}}};
    std::set<int> primes{2, 3, 5};
    auto owned = std::make_unique<Point>(5, 6);
    auto zero = std::make_shared<int>(0), copy = zero, other = std::make_shared<int>(0);
    std::unique_ptr<std::string[]> pair(new std::string[2]{"left", "right"});
    std::unique_ptr<Point> empty;
    std::optional<int> maybe = 0, absent;
    std::atomic<int> hits = 0;
    return floor + where.x; // visit
  }
};

int main() {
  Room room;
  return room.visit({1, 2}) == 0;
}
