#include <cerrno>
#include <coroutine>
#include <tuple>

struct Slot { int number; double weight; unsigned flag : 1; };

int bindings() {
  Slot slots[] = {{1, 2.5, 1}};
  auto [number, weight, flag] = slots[0];
  auto [first, second] = std::tuple(3, 'x');
  union { int whole; char low; };
  whole = 65;
  for (auto &[n, w, f] : slots) {
    whole += n - number + first - 3; // bindings
  }
  return whole;
}

struct Shelf {
  int size = 4;
  int count(int extra) {
    auto by_pointer = [this, extra](int x) {
      return size + extra + x; // this captured
    };
    auto by_copy = [*this] {
      return size; // object captured
    };
    return by_pointer(1) + by_copy();
  }
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

int result;

Task coroutine(int start) {
  int doubled = 2 * start;
  co_await std::suspend_always{};
  result = start + doubled; // resumed
}

template <class... T> int pack(T... items) {
  return (items + ...); // pack
}

struct Animal { virtual int legs() const { return 0; } };
enum class Coat : char { Fur = 'f' };
template <Coat, char> struct Cat : Animal { int legs() const override { return 4; } int lives = 9; };
struct Shifted { int inner; } __attribute__((packed));
struct Moved : virtual Shifted { char own[5]; };
struct Holder : Moved { Holder() { inner = 7; } };
int level = 1;

int unusual() {
  struct Bird : Animal { int legs() const override { return 2; } int wings = 2; } bird;
  Cat<Coat::Fur, 'c'> cat;
  Animal *local = &bird, *templated = &cat;
  Holder holder;
  errno = 28;
  int seen = level; // unusual
  int level = 2;
  return seen + level;
}

int main() {
  bindings();
  Shelf().count(5);
  coroutine(6).handle.resume();
  pack(7, 8);
  return unusual() == 0;
}
