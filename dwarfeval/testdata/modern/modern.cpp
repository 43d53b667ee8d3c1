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

int main() {
  bindings();
  Shelf().count(5);
  coroutine(6).handle.resume();
  return pack(7, 8) == 0;
}
