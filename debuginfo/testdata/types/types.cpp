#define USED __attribute__((used))

namespace outer {
inline namespace v1 {
template <class T, int N> struct Box {
  T items[N];
};
} // namespace v1
enum Plain { Below = -2, Above = 200 };
enum class Scoped : unsigned long long { Top = ~0ull };
struct Holder {
  int field;
  int method(char);
  static int shared;
};
int Holder::shared USED;
} // namespace outer

struct __attribute__((packed)) Packed {
  char first;
  unsigned straddles : 30, last : 7;
};
struct alignas(32) Aligned {
  char only;
};

USED const char *const *pointers;
USED int grid[2][3];
USED int (*row)[3];
USED int (*callback)(const char *, ...);
USED void (*handlers[4])(int);
USED int outer::Holder::*to_field;
USED int (outer::Holder::*to_method)(char);
USED outer::Box<short, 3> box;
USED volatile outer::Plain plain;
USED outer::Scoped scoped;
USED Packed packed;
USED Aligned aligned;
USED long double extended;
USED _Complex float complex_number;
int unused_global = 1;

extern "C" int keep(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += callback("", i * sum);
  return sum;
}
