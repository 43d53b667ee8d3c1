namespace shop {
struct Till {
  [[gnu::noinline]] int share(int total, int people) const { return total / people; } // divides
};

[[gnu::always_inline]] inline int split(const Till &till, int people) {
  return till.share(120, people) + 1; // calls share
}

template <class T> [[gnu::noinline]] T settle(T people) {
  return split(Till{}, people) * 2; // calls split
}
} // namespace shop

extern "C" [[clang::export_name("run")]] int run(int people) {
  return shop::settle(people) + 3; // calls settle
}
