// A coroutine, a lambda, inlined calls and nested blocks, in as few bytes as will do. The compiler needs only this
// much of <coroutine>, whose own DWARF would be most of the module.
namespace std {
template <class R, class...> struct coroutine_traits { using promise_type = R::promise_type; };
template <class = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
};
} // namespace std

extern "C" int next(int);

struct Wait {
  bool await_ready() noexcept { return false; }
  void await_suspend(auto) noexcept {}
  void await_resume() noexcept {}
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    Wait initial_suspend() { return {}; }
    Wait final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

static int twice(int n) {
  int once = next(n);
  return once + next(once);
}

Task count(int limit) {
  for (int i = 0; i < limit; i++) {
    next(twice(i));
    co_await Wait{};
  }
}

__attribute__((export_name("go"))) int go(int n) {
  count(n);
  auto add = [&](int more) {
    int sum = twice(more);
    return n + sum;
  };
  return next(1) ? add(2) : add(twice(3));
}
