// The types of libc++ that are not containers, and iterators that the program never dereferences.
#include <chrono>
#include <compare>
#include <coroutine>
#include <expected>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <ranges>
#include <set>
#include <string>
#include <unordered_map>
#include <valarray>
#include <vector>

using namespace std::chrono;

int twice(int n) { return 2 * n; }

struct Task {
  struct promise_type {
    int last = 0;
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int n) { last = n; return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

Task produce(int n) { co_yield n; }

int main() {
  milliseconds wait{250};
  duration<double> lap{1.5};
  duration<int, std::ratio<1, 30>> frames{-3};
  hours shift{8};
  year_month_day date{year{2020}, March, day{4}};
  sys_time<milliseconds> stamp = sys_days{date} + shift + wait;
  steady_clock::time_point tick{nanoseconds{77}};

  int small = 3;
  std::string large = "too large to be kept in place";
  std::function<int(int)> plain = twice, none, near = [small](int n) { return n + small; };
  std::function<int(int)> bare = [](int n) { return n; };
  std::function<int(int)> far = [large, small](int n) { return n + small + (int)large.size(); };

  std::valarray<int> numbers{4, 5, 6};
  auto less = 1 <=> 2, same = 2 <=> 2;
  auto unordered = 1.0 <=> __builtin_nan("");
  std::vector<int> all{7, 8, 9};
  std::ranges::ref_view view{all};
  std::ranges::subrange rest{all.begin() + 1, all.end()};
  std::expected<int, std::string> good = 5, bad = std::unexpected("no");
  std::pair<int, std::less<int>> compared{1, {}};

  std::coroutine_handle<> idle = std::noop_coroutine(), unset;
  auto waiting = produce(41).handle, finished = produce(42).handle;
  finished.resume();

  auto shared = std::make_shared<int>(3), second = shared;
  std::shared_ptr<int> empty;
  std::weak_ptr<int> weak = shared, gone = std::make_shared<int>(4);

  std::map<std::string, int> ages{{"ann", 31}};
  std::map<int *, char> marks{{&small, 'm'}};
  std::unordered_map<int, double> weights{{2, 0.5}};
  std::set<short> primes{5};
  std::list<int> chain{6};
  auto age = ages.begin();
  auto mark = marks.cbegin();
  auto weight = weights.begin();
  auto prime = primes.begin();
  auto link = chain.begin();
  auto backwards = all.rbegin();
  std::filesystem::path folder = "/a/b";
  return 0; // built
}
