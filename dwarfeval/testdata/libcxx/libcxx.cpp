#include <array>
#include <atomic>
#include <bitset>
#include <cstring>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <span>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

struct Point { int x, y; };
struct Shape { virtual ~Shape() = default; int id = 1; };
struct Circle : Shape { double radius = 2.5; };
struct Ring { std::shared_ptr<Ring> next; int n; };
struct alignas(16) Wide { char c; };
struct Empty {};
struct Closer { int calls; void operator()(int *) const {} };

// clang leaves the definition to the unit that has the constructor, and there is none.
struct Undefined { Undefined(); int n; };

int containers() {
  std::string empty, brief = "héllo", lengthy = "a string that is too long for the buffer";
  std::string with_nul("a\0b", 3);
  std::wstring wide = L"wide ☃";
  std::u16string utf16 = u"𝄞 clef and more";
  std::u32string utf32 = U"é";
  std::string_view view = std::string_view(lengthy).substr(2, 6);
  const std::string &alias = brief;
  std::vector<int> numbers{3, 1, 4}, none;
  std::vector<int> million(1000000);
  for (int i = 0; i < 1000000; i++) million[i] = i;
  std::vector<bool> bits(70);
  bits[0] = bits[2] = bits[69] = true;
  std::vector<std::string> words{"one", "two"};
  std::vector<std::vector<Point>> grid{{{1, 2}}, {}};
  std::array<short, 3> fixed{7, 8, 9};
  std::array<int, 0> nothing{};
  std::span<int> span(numbers.data() + 1, 2);
  std::span<short, 3> fixed_span(fixed);
  std::deque<int> deque;
  for (int i = 0; i < 3000; i++) deque.push_back(i);
  deque.push_front(-1);
  std::list<int> list{5, 6, 7};
  std::list<Wide> aligned_list{{'w'}};
  std::forward_list<int> forward{1, 2};
  std::stack<int> stack;
  stack.push(4);
  std::queue<int> queue;
  queue.push(5);
  std::priority_queue<int> heap;
  heap.push(1), heap.push(8);
  std::initializer_list<int> listed = {2, 7};
  std::map<int, std::string> rooms{{2, "cellar"}, {1, "hall"}};
  std::map<std::string, Point> places{{"home", {1, 2}}};
  std::map<int, int> squares, no_squares;
  for (int i = 0; i < 500; i++) squares[i * 7 % 500] = i * 7 % 500 * (i * 7 % 500);
  std::multimap<char, double> repeats{{'a', 1.5}, {'a', 2.5}};
  std::set<int> set{9, 3, 6};
  std::multiset<long long> bag{2, 2};
  std::unordered_map<std::string, int> ages{{"ada", 36}};
  std::unordered_multimap<int, double> hashed_repeats{{1, 0.5}};
  std::unordered_set<int> hashed{42}, no_hashed;
  std::optional<int> some = 201, absent;
  std::optional<std::string> maybe = "yes";
  std::variant<int, std::string, Point> first = 5, second = "text", third = Point{3, 4};
  std::pair<int, std::string> pair{1, "uno"};
  std::tuple<int, char, double> tuple{1, 'b', 2.5};
  std::tuple<Empty, int> with_empty{{}, 3};
  std::tuple<> unit;
  auto unique = std::make_unique<Point>(Point{5, 6});
  std::unique_ptr<int> null;
  std::unique_ptr<int, Closer> custom(&numbers[0], Closer{3});
  std::unique_ptr<Shape> shape = std::make_unique<Circle>();
  auto shared = std::make_shared<Point>(Point{7, 8});
  std::weak_ptr<Point> weak = shared, expired = std::make_shared<Point>();
  auto ring = std::make_shared<Ring>();
  ring->next = ring;
  std::atomic<int> counter{12};
  std::atomic<bool> flag{true};
  std::reference_wrapper<int> wrapped = numbers[2];
  std::unique_ptr<short[]> owned(new short[3]{6, 7, 8});
  std::vector<Undefined> unsized;
  std::bitset<4> mask(5);
  std::list<double> chain{0.5};
  std::deque<char> letters{'q'};
  auto in_vector = numbers.cbegin() + 2;
  auto in_map = rooms.find(2);
  auto in_set = set.find(6);
  auto in_hashed_map = ages.cbegin(), past_hashed_map = ages.cend();
  auto in_hashed_set = hashed.begin();
  auto in_list = chain.begin();
  auto in_deque = letters.begin();
  return numbers[0]; // containers
}

struct Everything {
  std::string string;
  std::vector<int> vector;
  std::vector<bool> bits;
  std::deque<int> deque;
  std::list<std::string> list;
  std::forward_list<int> forward;
  std::map<int, std::string> map;
  std::unordered_map<int, int> hashed;
  std::variant<int, std::string> variant;
  std::shared_ptr<Everything> shared;
  std::optional<std::set<int>> optional;
};

int garbage() {
  Everything everything;
  return everything.vector.size(); // garbage
}

int main() { return containers() + garbage() - 3; }
