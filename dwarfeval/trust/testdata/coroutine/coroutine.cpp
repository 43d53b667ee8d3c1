#include <coroutine>
#include <string>

struct Job {
  struct promise_type {
    Job get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

int result;

Job count(int start, std::string name) {
  start += 1;
  int total = start * 2; // declaring
  for (int i = 0; i < 2; i++) {
    int passing = total + 1;
    total += passing; // before
    co_await std::suspend_always{};
    int bump = i + 5;
    total += bump + start; // resumed
  }
  result = total + name.size();
}

void soilTheStack() {
  volatile int junk[200];
  for (auto &n : junk) n = 0x7777;
}

int main() {
  Job job = count(10, "a name that is too long to be kept inline");
  while (!job.handle.done()) {
    soilTheStack();
    job.handle.resume();
  }
  job.handle.destroy();
}
