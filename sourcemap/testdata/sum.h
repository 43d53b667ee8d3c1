template <class T> __attribute__((noinline)) T sum(T *p, int n) {
  T s = 0;
  for (int i = 0; i < n; i++)
    s += p[i];
  return s;
}
