// A stand-in for the vector of libc++ 23, which keeps its bounds in a member, in one of two forms.
namespace std {
inline namespace __2 {
template <class T> struct allocator {};
template <class T> struct ends { T *__begin_, *__end_, *__capacity_; };
template <class T> struct sizes { T *__begin_; unsigned long __size_, __capacity_; };
template <class T, class A = allocator<T>> struct vector { ends<T> __layout_; };
template <class A> struct vector<short, A> { sizes<short> __layout_; };
template <class A> struct vector<bool, A> { unsigned long *__begin_, __size_; };
} // namespace __2
} // namespace std

int main() {
  int ints[] = {3, 1, 4, 0};
  short shorts[] = {5, 9, 0};
  unsigned long bits = 5;
  std::vector<int> by_end{{ints, ints + 3, ints + 4}};
  std::vector<short> by_size{{shorts, 2, 3}};
  std::vector<bool> flags{&bits, 3};
  return 0; // built
}
