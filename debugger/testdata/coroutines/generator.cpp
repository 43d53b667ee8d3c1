#include <coroutine>
#include <cstdio>

// A lazy generator that can also be awaited, and then hands control back by symmetric transfer.
struct Numbers {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct Finish : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle task) noexcept { return task.promise().waiter; }
  };
  struct promise_type {
    int value;
    std::coroutine_handle<> waiter = std::noop_coroutine();
    Numbers get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Finish final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int n) { return value = n, std::suspend_always{}; }
    void return_value(int n) { value = n; }
    void unhandled_exception() {}
  };
  Handle handle;
  bool await_ready() { return false; }
  Handle await_suspend(std::coroutine_handle<> task) { return handle.promise().waiter = task, handle; }
  int await_resume() { return handle.promise().value; }
};

Numbers twice(int n) {
  co_return n * 2;
}

Numbers evens(int count) {
  for (int i = 0; i < count; i++) { // @for
    int even = co_await twice(i);   // @await
    co_yield even;                  // @yield
    std::printf("%d\n", even);      // @print
  }
  co_return 0; // @return
}

int main() {
  Numbers all = evens(3);
  while (!all.handle.done()) all.handle.resume(); // @drive
  Numbers abandoned = evens(2);
  abandoned.handle.resume();
  abandoned.handle.destroy();
}
