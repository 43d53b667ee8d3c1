static inline __attribute__((always_inline)) int doubled(int points) {
  int twice = points * 2;
  return twice; // DOUBLED
}
