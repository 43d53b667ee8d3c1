#include <algorithm>
#include <vector>

volatile int sink;

template <class T> T larger(T a, T b) {
  return a > b ? a : b; // @template
}

static inline __attribute__((always_inline)) void note(int n) {
  sink = n; // @inline
}

int main() {
  std::vector<int> numbers{3, 1};  // @vector
  numbers.push_back(larger(1, 2)); // @push
  sink = larger(2.5, 0.5);         // @double
  std::sort(numbers.begin(), numbers.end(), [](int a, int b) { // @sort
    return a < b;                  // @lambda
  });
  note(7);                         // @note
  note(8);                         // @again
}
