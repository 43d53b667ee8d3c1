#include <coroutine>
#include <cstdio>

template <class Start> struct Job {
  struct promise_type {
    Job get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Start initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

Job<std::suspend_never> count(int start) {
  int total = start * 2;            // @total
  for (int i = 0; i < 2; i++) {     // @for
    co_await std::suspend_always{}; // @await
    total += i + 5;                 // @add
  }
  std::printf("%d\n", total); // @print
}

Job<std::suspend_always> lazy(int rounds) {
  co_await std::suspend_always{};        // @lazy-first
  for (int a = 0; a < rounds; a++) {     // @outer
    for (int b = 0; b < 2; b++) {        // @inner
      co_await std::suspend_always{};    // @lazy-await
    }
  }
  co_await std::suspend_never{}; // @ready
}

int main() {
  auto one = count(10), two = count(100);
  while (!one.handle.done()) {
    one.handle.resume();
    two.handle.resume();
  }
  one.handle.destroy();
  two.handle.destroy();
  auto late = lazy(2);
  while (!late.handle.done()) late.handle.resume();
  late.handle.destroy();
}
